//! The answer to `read`, as plain data. Its serialized form is `read --json`.

use serde::{Deserialize, Serialize};

use super::assumptions::Dependent;
use super::span::Span;
use crate::code::syntax::Definition;
use crate::git::CommitId;
use crate::note::{ContextLevel, Reason, Region};

/// The answer about one file.
#[derive(Debug, Clone, Serialize)]
pub struct Reading {
    pub file: String,
    pub entries: Vec<Entry>,
    pub dependents: Vec<Dependent>,
    /// Lines with no note.
    pub unannotated: usize,
    /// What a token budget left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub omitted: Option<Omitted>,
    #[serde(skip)]
    pub sections: Vec<Section>,
}

/// One commit's part in the lines as they stand.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub commit: CommitId,
    pub summary: String,
    /// The day it was written.
    pub date: String,
    pub context_level: ContextLevel,
    pub lines: Vec<Span>,
    pub anchors: Vec<String>,
    pub contexts: Vec<Reason>,
    pub regions: Vec<Region>,
}

impl Entry {
    /// Whether it says more than the commit's subject.
    pub fn has_reasons(&self) -> bool {
        !self.contexts.is_empty() || self.regions.iter().any(|region| region.intent.is_some())
    }
}

/// A definition of the file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    /// Whether it is a field or a variant.
    pub is_member: bool,
    pub span: Span,
}

pub fn is_member(definition: &Definition) -> bool {
    matches!(definition.kind, "field" | "variant")
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Omitted {
    pub entries: usize,
    pub dependents: usize,
    /// Whether regions or the ends of long texts were cut from what is shown.
    pub details: bool,
}

impl Omitted {
    pub fn is_any(&self) -> bool {
        self.entries > 0 || self.dependents > 0 || self.details
    }
}
