//! Handing the reasons back: why code is as it is, and what relies on it.

mod ancestry;
pub mod budget;
pub mod changes;
mod dependents;
mod entries;
mod history;
mod reliance;
mod subject;
mod trace;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::error::{Error, Result, near_misses};
use crate::git::{CommitId, Repo};
use crate::index::Index;
use crate::note::{Context, ContextLevel, Note, Region};
use crate::notes::{Snapshot, Store};
use crate::regions::outline::is_named;
use crate::syntax::short_name;
use ancestry::Ancestry;
pub use dependents::Dependent;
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
    pub contexts: Vec<Context>,
    pub regions: Vec<Region>,
}

/// Counted from 1, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A definition of the file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section {
    pub name: String,
    pub is_member: bool,
    pub span: Span,
}

/// Which part of the file is asked about.
#[derive(Default)]
pub struct Focus {
    pub anchor: Option<String>,
    pub lines: Vec<Span>,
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

impl Span {
    pub fn lines(self) -> std::ops::RangeInclusive<u32> {
        self.start..=self.end
    }

    pub fn contains(self, line: u32) -> bool {
        self.lines().contains(&line)
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        (start <= end).then_some(Self { start, end })
    }

    /// The runs in ascending line numbers.
    fn of(lines: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let mut spans: Vec<Self> = Vec::new();
        for line in lines {
            match spans.last_mut().filter(|last| last.end + 1 == line) {
                Some(last) => last.end = line,
                None => spans.push(Self {
                    start: line,
                    end: line,
                }),
            }
        }
        spans
    }
}

impl Entry {
    fn narrow(&mut self, wanted: &[Span], sections: &[Section]) {
        self.lines = self
            .lines
            .iter()
            .flat_map(|span| wanted.iter().filter_map(|wanted| span.overlap(*wanted)))
            .collect();
        let is_shown = |name: &String| {
            sections.iter().any(|section| {
                section.name == *name
                    && self
                        .lines
                        .iter()
                        .any(|span| span.overlap(section.span).is_some())
            })
        };
        let hidden: Vec<String> = self
            .anchors
            .extract_if(.., |name| !is_shown(name))
            .collect();
        self.regions
            .retain(|region| !hidden.contains(&region.ast_anchor.name));
    }
}

impl Focus {
    /// `None` for the whole file.
    fn spans(&self, subject: &Subject, sections: &[Section]) -> Result<Option<Vec<Span>>> {
        let (path, length) = (&subject.path, subject.length());
        if let Some(past) = self.lines.iter().find(|span| span.start > length) {
            return Err(Error::new(format!(
                "{path} has only {length} lines, so it has no line {}",
                past.start
            )));
        }
        let Some(anchor) = &self.anchor else {
            return Ok((!self.lines.is_empty()).then(|| self.lines.clone()));
        };
        let named: Vec<Span> = sections
            .iter()
            .filter(|section| is_named(&section.name, anchor))
            .map(|section| section.span)
            .collect();
        if named.is_empty() {
            let near = near_misses(
                anchor,
                sections
                    .iter()
                    .flat_map(|section| [section.name.as_str(), short_name(&section.name)]),
            );
            let hint = match (near.is_empty(), sections.is_empty()) {
                (false, _) => format!("did you mean: {}", near.join(", ")),
                (_, true) => {
                    "no definitions are known in this file; choose lines with -L A,B".to_owned()
                }
                _ => "leave the anchor out to read the whole file".to_owned(),
            };
            return Err(
                Error::new(format!("{path} has no definition named '{anchor}'")).hint(hint),
            );
        }
        let is_chosen = |line: &u32| {
            self.lines.is_empty() || self.lines.iter().any(|span| span.contains(*line))
        };
        Ok(Some(Span::of(
            named
                .into_iter()
                .flat_map(Span::lines)
                .filter(is_chosen)
                .collect::<BTreeSet<_>>(),
        )))
    }
}
