//! Reads the whole of one revision: each of its files, and each commit of its history.
//!
//! Everything is judged from that revision, whatever is checked out. A note or a retirement on
//! another branch has no part in it.

use std::path::Path;

use jiff::Timestamp;

use super::focus::Focus;
use super::pull_request::Links;
use super::rank;
use super::reader::Reader;
use super::reading::Entry;
use super::records::Records;
use super::source::SourceFile;
use super::view::View;
use crate::error::Result;
use crate::git::{CommitId, Mainline, ObjectId};
use crate::note::message::Message;
use crate::note::{Note, Reason, Region};

pub struct Survey<'v> {
    reader: Reader<'v>,
}

/// A commit, with only those of its words that still hold.
pub struct SurveyedCommit {
    pub id: CommitId,
    pub summary: String,
    pub author: String,
    pub time: Timestamp,
    pub is_merge: bool,
    pub message: Message,
    pub reasons: Vec<Reason>,
    pub regions: Vec<Region>,
}

impl View<'_> {
    /// `mainline` is that of `tip`. The surveys of several threads can share it.
    pub fn survey<'v>(&'v self, tip: CommitId, mainline: &'v Mainline) -> Result<Survey<'v>> {
        let mut reader = Reader::new(self, tip)?;
        // Whoever reads every file lists the assumptions once, and not again for each.
        reader.finds_dependents = false;
        reader.mainline = Some(mainline);
        Ok(Survey { reader })
    }

    pub fn links(&self) -> Links {
        Links::new(self.repo, &self.env)
    }
}

impl Survey<'_> {
    /// The entries that explain a file of the revision, best first. `text` is that of its blob.
    pub fn file(&self, path: &Path, blob: ObjectId, text: &[u8]) -> Result<Vec<Entry>> {
        let source = SourceFile {
            path: path.to_string_lossy().into_owned(),
            text: text.to_vec(),
            is_working: false,
            is_from_editor: false,
            committed: Some((path.to_owned(), blob)),
        };
        let reading = self.reader.read_file(&source, &Focus::default(), true)?;
        let mut entries = reading.entries;
        self.reader.apply_life_cycles(&mut entries)?;
        self.reader.apply_retirements(&mut entries, false)?;
        entries.retain(Entry::has_reasons);
        rank::sort(&mut entries);
        Ok(entries)
    }

    /// Visits these commits of the history in turn. An unreadable note gives a warning.
    pub fn commits(
        &self,
        ids: &[CommitId],
        mut visit: impl FnMut(SurveyedCommit) -> Result<()>,
    ) -> Result<()> {
        let (view, repo, tip) = (self.reader.view, self.reader.repo, self.reader.tip);
        let records = Records::new(repo, tip, view.env.now);
        let retirements = self.reader.retirements()?;
        for &id in ids {
            let commit = repo.commit(id)?;
            let stored = self.reader.notes.get(id).map_err(|error| view.warn(error));
            let mut note = stored.ok().flatten().unwrap_or_else(|| Note::empty(id));
            let mut message = Message::parse(&commit.message);
            records.drop_retired(id, &mut message)?;
            retirements.apply(commit.author_time, &mut note, &mut message);
            let summary = match note.title() {
                "" => message.subject.clone(),
                title => title.to_owned(),
            };
            let reasons = note.reasons().cloned().collect();
            visit(SurveyedCommit {
                id,
                summary,
                author: commit.author_name,
                time: Timestamp::from_second(commit.author_time).unwrap_or_default(),
                is_merge: commit.parents.len() > 1,
                message,
                reasons,
                regions: note.regions,
            })?;
        }
        Ok(())
    }
}
