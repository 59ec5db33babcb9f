//! The answer to `read`, as plain data. Its serialized form is `read --json`.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use super::assumptions::Dependent;
use super::history::Role;
use super::pull_request::PullRequest;
use super::span::Span;
use crate::git::CommitId;
use crate::note::message::Message;
use crate::note::{ContextLevel, Reason, Region, Retired};

/// What is known about a file, some of its lines, or a folder.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Reading {
    pub file: String,
    /// What explains the most comes first.
    pub entries: Vec<Entry>,
    pub dependents: Vec<Dependent>,
    /// How many lines have no note.
    pub unannotated: usize,
    /// How many more commits are behind the lines, with nothing but a subject.
    pub subject_only: usize,
    /// What a token budget left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    #[serde(skip)]
    pub scope: Scope,
}

/// What was asked about.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Scope {
    #[default]
    File,
    /// Some lines, and the definition that they were picked by, if any.
    Lines(Option<String>, Vec<Span>),
    Folder,
}

/// One commit's part in the code as it stands.
#[derive(Debug, Clone, Serialize)]
pub struct Entry {
    pub commit: CommitId,
    pub summary: String,
    /// The day on which it was written.
    pub date: String,
    pub author: String,
    #[serde(serialize_with = "as_body")]
    pub message: Message,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pull_request: Option<PullRequest>,
    /// Whether later commits have overwritten or removed all that it wrote here.
    pub earlier: bool,
    pub context_level: ContextLevel,
    pub lines: Vec<Span>,
    /// The definitions around those lines.
    pub anchors: Vec<String>,
    /// In a folder, the files that it changed there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    pub contexts: Vec<Reason>,
    /// For each reason of a squash, by its id, those of `lines` that it was written for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reason_lines: BTreeMap<String, Vec<Span>>,
    /// Where retired reasons were asked for, who retired them and why.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub retirements: Vec<Retired>,
    pub regions: Vec<Region>,
    #[serde(skip)]
    pub standing: Standing,
}

/// How an entry bears on the code, which decides its rank and its share of a budget.
#[derive(Debug, Clone, Default)]
pub struct Standing {
    /// Its greatest part in any line; `None` when none of its lines is left.
    pub role: Option<Role>,
    /// Its lines, each counted by how much its part in it says.
    pub weight: f64,
    /// How many files the commit changed. Counting stops soon after it is known to be a sweep.
    pub files_changed: usize,
    pub time: i64,
    pub has_note: bool,
    /// Whether it is a reason that was added to the code, and not the commit's own.
    pub is_added: bool,
    /// Whether a budget has cut it down to one line.
    pub is_brief: bool,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Omitted {
    pub entries: usize,
    pub dependents: usize,
    /// Whether anything was cut from the entries that are shown.
    pub details: bool,
}

impl Omitted {
    pub fn is_any(&self) -> bool {
        self.entries > 0 || self.dependents > 0 || self.details
    }
}

impl Entry {
    /// Whether it says more than the commit's subject.
    pub fn has_reasons(&self) -> bool {
        !self.contexts.is_empty() || self.message.is_reason() || self.has_inferred_text()
    }

    pub fn has_inferred_text(&self) -> bool {
        self.regions.iter().any(|region| region.intent.is_some())
    }
}

impl Reading {
    /// Whether anything explains the code or relies on it, even if a budget has left that out.
    pub fn has_reasons(&self) -> bool {
        self.entries.iter().any(Entry::has_reasons)
            || !self.dependents.is_empty()
            || self.omitted.is_some_and(|omitted| omitted.is_any())
    }
}

fn as_body<S: Serializer>(message: &Message, serializer: S) -> Result<S::Ok, S::Error> {
    message.body().serialize(serializer)
}
