//! What a commit says for itself, in its message and its note.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::pull_request::{self, Links};
use super::rank::SWEEP_FILES;
use super::reader::Reader;
use super::reading::{Entry, Standing};
use super::records::Records;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::message::Message;
use crate::note::{ContextLevel, Note};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommitFacts {
    author: String,
    time: i64,
    message: Message,
    files_changed: usize,
    pull_request: Option<u64>,
    /// The merge in which that number was looked for.
    pub merge: Option<CommitId>,
    /// Whether this clone lacks its parent. All older lines then look like its own.
    pub is_shallow_boundary: bool,
    pub note: Option<Note>,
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
        Ok(CommitFacts {
            files_changed: match is_shallow_boundary {
                true => 1,
                false => repo.changed_files(id, SWEEP_FILES)?.len(),
            },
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
}

impl CommitFacts {
    /// An entry with all that the commit says, and no lines yet.
    pub fn into_entry(self, commit: CommitId, links: &Links) -> Entry {
        let has_note = self.note.is_some();
        let note = self.note.unwrap_or_else(|| Note::empty(commit));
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
            regions: note.regions,
            standing: Standing {
                files_changed: self.files_changed,
                time: self.time,
                has_note,
                ..Standing::default()
            },
        }
    }
}
