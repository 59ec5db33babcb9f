//! Brings the index up to a history and its notes, at the cost of what has changed.

use std::collections::HashSet;
use std::sync::mpsc;

use serde::{Deserialize, Serialize};

use super::database::{Database, Writer};
use super::document::{Document, parse_message};
use crate::error::{Error, Result};
use crate::git::{CommitId, ListedMessage};
use crate::note::Reason;
use crate::read::view::View;
use crate::store::notes::Snapshot;

/// Raised whenever the tables or the terms of a text change, which has the index rebuilt.
const FORMAT: u32 = 2;
/// How far parsing may run ahead of indexing.
const QUEUED_DOCUMENTS: usize = 256;

/// What an index answers for.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// An index that was made under other conditions cannot be extended.
    conditions: String,
    tip: CommitId,
    notes_tip: Option<CommitId>,
}

/// The history and the notes that are being searched.
pub struct Corpus<'v> {
    view: &'v View<'v>,
    pub notes: Snapshot<'v>,
    pub coverage: Coverage,
}

impl<'v> Corpus<'v> {
    pub fn new(view: &'v View<'v>, tip: CommitId) -> Result<Self> {
        let notes = view.notes()?;
        // Deepening a shallow clone, or `git replace`, gives the same tip other ancestors.
        let (shallow, replaced) = (
            view.repo.history_version(),
            view.repo.tips("refs/replace/")?,
        );
        let replaced: String = replaced.into_iter().map(String::from).collect();
        let version = env!("CARGO_PKG_VERSION");
        let coverage = Coverage {
            conditions: format!("{FORMAT} {version} {shallow} {replaced}"),
            tip,
            notes_tip: notes.tip(),
        };
        Ok(Self {
            view,
            notes,
            coverage,
        })
    }

    /// The reasons in a commit's note. A note that cannot be read gives a warning.
    pub fn reasons(&self, commit: CommitId) -> Vec<Reason> {
        let note = self.notes.get(commit).map_err(|it| self.view.warn(it));
        let note = note.ok().flatten();
        note.iter().flat_map(|it| it.reasons()).cloned().collect()
    }

    /// Fills an empty database.
    pub fn build(&self, database: &Database) -> Result<()> {
        database.create_tables()?;
        database.write(|writer| self.add_commits(writer, None))
    }

    /// Updates an index that answers for `old`. After an error it must be built anew, as when
    /// `git gc` has pruned what it was made from.
    pub fn extend(&self, database: &Database, old: &Coverage) -> Result<()> {
        if old.conditions != self.coverage.conditions {
            return Err(Error::new("it was made for another version or history"));
        }
        database.write(|writer| {
            if old.notes_tip != self.coverage.notes_tip {
                self.update_notes(writer, &self.view.store().at(old.notes_tip)?)?;
            }
            if old.tip != self.coverage.tip {
                let left = format!("{}..{}", self.coverage.tip, old.tip);
                for commit in self.view.repo.range(&[left])? {
                    writer.mark(commit, false)?;
                }
                self.add_commits(writer, Some(old.tip))?;
            }
            Ok(())
        })
    }

    /// Git lists the messages, a thread parses them, and this one indexes them, all at once.
    fn add_commits(&self, writer: &mut Writer<'_>, known: Option<CommitId>) -> Result<()> {
        let messages = self.view.repo.messages(self.coverage.tip, known)?;
        let parse = |listed: ListedMessage| {
            let document = Document::of_message(&parse_message(&listed.text), listed.is_merge);
            (listed.commit, listed.time, document)
        };
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(QUEUED_DOCUMENTS);
            scope.spawn(move || {
                let mut parsed = messages.map(|listed| listed.map(parse));
                parsed.all(|document| sender.send(document).is_ok())
            });
            for parsed in receiver {
                let (commit, time, document) = parsed?;
                let is_indexed = known.is_some() && writer.mark(commit, true)?;
                if !is_indexed {
                    writer.add(commit, time, &self.with_reasons(commit, document))?;
                }
            }
            Ok(())
        })
    }

    fn update_notes(&self, writer: &mut Writer<'_>, old: &Snapshot<'_>) -> Result<()> {
        for id in self.notes.differences(old)? {
            let Some(row) = writer.row_of(id)? else {
                continue;
            };
            let before = old.get(id)?.map(|note| note.contexts);
            let (before, now) = (before.unwrap_or_default(), self.reasons(id));
            let kept: HashSet<&str> = now.iter().map(|reason| reason.id.as_str()).collect();
            if before.iter().any(|it| !kept.contains(it.id.as_str())) {
                // FTS5 would only hide the terms of a deleted row, and leave them in the file.
                return Err(Error::new("a reason was taken back"));
            }
            if before != now {
                let commit = self.view.repo.commit(id)?;
                let message = parse_message(&commit.message);
                let document = Document::of_message(&message, commit.parents.len() > 1);
                writer.replace(row, &self.with_reasons(id, document))?;
            }
        }
        Ok(())
    }

    fn with_reasons(&self, commit: CommitId, mut document: Document) -> Document {
        for reason in self.reasons(commit) {
            document.add_reason(&reason);
        }
        document
    }
}
