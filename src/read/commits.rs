//! What a commit says for itself, in its message and its note.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::pull_request::{self, Links};
use super::rank::SWEEP_FILES;
use super::reader::Reader;
use super::reading::{Entry, Standing};
use super::records::Records;
use super::squashed::OwnLines;
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::message::Message;
use crate::note::{ContextLevel, Note, Retirements, Speaker};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommitFacts {
    author: String,
    pub time: i64,
    message: Message,
    /// It is counted only once a reading has a use for it.
    files_changed: Option<usize>,
    pull_request: Option<u64>,
    /// The merge in which that number was looked for.
    pub merge: Option<CommitId>,
    /// Whether this clone lacks its parent. All older lines then look like its own.
    pub is_shallow_boundary: bool,
    pub note: Option<Note>,
    /// The lines of its squashed reasons, in the file that is being read.
    pub own_lines: OwnLines,
    /// Why its note could not be read.
    pub fault: Option<String>,
}

impl Reader<'_> {
    /// `merge` is the merge of a pull request that may have brought the commit.
    pub fn facts_of(&self, id: CommitId, merge: Option<CommitId>) -> Result<CommitFacts> {
        let (repo, commit) = (self.repo, self.repo.commit(id)?);
        let is_shallow_boundary = commit.parents.iter().any(|it| !repo.has_commit(*it));
        let mut message = Message::parse(&commit.message);
        if is_shallow_boundary {
            message.parts.clear();
        }
        let (note, fault) = match self.notes.get(id) {
            Ok(note) => (note, None),
            Err(error) => (None, Some(error.line())),
        };
        if let Some(note) = &note {
            message.drop_repeats(&note.contexts);
        }
        Ok(CommitFacts {
            own_lines: OwnLines::new(),
            files_changed: is_shallow_boundary.then_some(1),
            pull_request: pull_request::number_of(repo, &commit, merge),
            merge,
            author: commit.author_name,
            time: commit.author_time,
            message,
            is_shallow_boundary,
            note,
            fault,
        })
    }

    /// Takes out of the entries' messages the records that no longer hold. One that a later
    /// commit restates gets the later words, unless that commit is an entry itself.
    pub fn apply_life_cycles(&self, entries: &mut [Entry]) -> Result<()> {
        let records = Records::new(self.repo, self.tip, self.view.env.now);
        let mut shown: BTreeSet<CommitId> = entries.iter().map(|it| it.commit).collect();
        for entry in entries {
            let mut speaker = entry.commit;
            if let Some(update) = records.update_of(entry.commit, &entry.message)?
                && shown.insert(update)
            {
                entry.message = Message::parse(&self.repo.commit(update)?.message);
                speaker = update;
            }
            records.drop_retired(speaker, &mut entry.message)?;
        }
        Ok(())
    }

    /// Leaves in the entries the current version of each reason that holds. With `keeps_retired`
    /// the others stay too, and the entry says who retired them.
    pub fn apply_retirements(&self, entries: &mut Vec<Entry>, keeps_retired: bool) -> Result<()> {
        let (retirements, none) = (self.retirements()?, Retirements::default());
        let applied = if keeps_retired { &none } else { &retirements };
        for entry in entries.iter_mut() {
            let speaker = Speaker {
                commit: &entry.commit.to_string(),
                author_time: entry.standing.time,
            };
            applied.cut_message(speaker, &mut entry.message);
            applied.cut_note(&mut entry.contexts, &mut entry.regions);
            entry.context_level = ContextLevel::of(&entry.contexts);
            (entry.reason_lines).retain(|id, _| entry.contexts.iter().any(|it| it.id == *id));
            if keeps_retired {
                let note = (&entry.contexts[..], &entry.regions[..]);
                entry.retirements = retirements.of(speaker, note, &entry.message);
            }
        }
        entries.retain(|entry| !entry.standing.is_added || entry.has_reasons());
        Ok(())
    }
}

impl CommitFacts {
    /// Counts the commit's files, which bear on its rank.
    pub fn count_files(&mut self, repo: &Repo, commit: CommitId) -> Result<()> {
        if self.files_changed.is_none() {
            self.files_changed = Some(repo.changed_files(commit, SWEEP_FILES)?.len());
        }
        Ok(())
    }

    /// An entry with all that the commit says, and no lines yet.
    pub fn into_entry(self, commit: CommitId, links: &Links) -> Entry {
        let has_note = self.note.is_some();
        let mut note = self.note.unwrap_or_else(|| Note::empty(commit));
        // These say nothing of the commit's own change.
        (note.contexts).retain(|it| it.location.is_none() && it.retires.is_none());
        let summary = match note.title() {
            "" => &self.message.subject,
            title => title,
        };
        let time = jiff::Timestamp::from_second(self.time).unwrap_or_default();
        Entry {
            commit,
            summary: summary.to_owned(),
            date: time.strftime("%F").to_string(),
            author: self.author,
            message: self.message,
            pull_request: self.pull_request.map(|number| links.to(number)),
            earlier: false,
            context_level: ContextLevel::of(&note.contexts),
            lines: Vec::new(),
            anchors: Vec::new(),
            files: Vec::new(),
            contexts: note.contexts,
            reason_lines: Default::default(),
            retirements: Vec::new(),
            regions: note.regions,
            standing: Standing {
                files_changed: self.files_changed.unwrap_or(1),
                time: self.time,
                has_note,
                ..Standing::default()
            },
        }
    }
}
