//! Handing the reasons back: why code is as it is, and what relies on it.

mod ancestry;
pub mod assumptions;
pub mod budget;
mod entries;
pub mod filter;
mod focus;
mod history;
mod span;
mod subject;
mod trace;
mod written;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::code::outline::is_named;
use crate::code::syntax::Definition;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::{ContextLevel, Note, Reason, Region};
use crate::store::config::Config;
use crate::store::index::Index;
use crate::store::notes::{Snapshot, Store};
use ancestry::Ancestry;

pub use assumptions::dependents::Dependent;
pub use focus::Focus;
pub use span::Span;
pub use subject::{Subject, repository_path};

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
    pub omitted: Option<budget::Omitted>,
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

fn is_member(definition: &Definition) -> bool {
    matches!(definition.kind, "field" | "variant")
}

/// The notes, as one commit's history sees them.
pub struct Reader<'r> {
    repo: &'r Repo,
    notes: Snapshot<'r>,
    index: Index<'r>,
    tip: CommitId,
    ancestry: OnceCell<Ancestry>,
}

impl<'r> Reader<'r> {
    pub fn new(repo: &'r Repo, config: &'r Config, tip: CommitId) -> Result<Self> {
        let store = Store::new(repo, config.notes_ref());
        let notes = store.snapshot()?;
        Ok(Self {
            repo,
            index: Index::open(repo, store, &notes)?,
            notes,
            tip,
            ancestry: OnceCell::new(),
        })
    }

    pub fn has_notes_ref(&self) -> bool {
        self.notes.tip().is_some()
    }

    /// Also returns why any notes could not be read.
    pub fn read(&self, subject: &Subject, focus: &Focus) -> Result<(Reading, Vec<Error>)> {
        let whole = self.entries(subject)?;
        let wanted = focus.spans(subject, &whole.sections)?;
        let mut entries = whole.entries;
        if let Some(wanted) = &wanted {
            entries
                .iter_mut()
                .for_each(|entry| entry.narrow(wanted, &whole.sections));
            entries.retain(|entry| !entry.lines.is_empty());
        }
        let noted: BTreeSet<u32> = entries
            .iter()
            .flat_map(|entry| &entry.lines)
            .flat_map(|span| span.lines())
            .collect();
        let is_wanted = |line: &u32| {
            wanted
                .as_ref()
                .is_none_or(|wanted| wanted.iter().any(|span| span.contains(*line)))
        };
        let unannotated = (1..=subject.length())
            .filter(|line| is_wanted(line) && !noted.contains(line))
            .count();

        let mut dependents = self.dependents_of(subject, &whole.paths)?;
        let is_in_focus = |anchor: &String| {
            whole.sections.iter().any(|section| {
                is_named(&section.name, anchor) && section.span.lines().any(|line| is_wanted(&line))
            })
        };
        dependents.retain(|dependent| {
            wanted.is_none()
                || dependent.on.anchor.as_ref().is_none_or(is_in_focus)
                || dependent.is_set_in(subject, is_wanted)
        });
        let faults = whole.faults.into_iter().map(Error::new).collect();
        Ok((
            Reading {
                file: subject.path.clone(),
                entries,
                dependents,
                unannotated,
                omitted: None,
                sections: whole.sections,
            },
            faults,
        ))
    }

    /// The note of a commit in this history. Other branches' notes, and those that a rewrite left behind, do not count.
    fn note_in_history(&self, commit: CommitId) -> Option<Note> {
        let ancestry = self
            .ancestry
            .get_or_init(|| Ancestry::of(self.repo, self.tip));
        ancestry
            .contains(commit)
            .then(|| self.notes.get(commit).ok().flatten())
            .flatten()
    }
}
