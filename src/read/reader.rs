//! The notes that count in one commit's history.
//!
//! The notes ref also holds the notes of other branches, and those that a rewrite left behind.
//! The index names all of them, so each is checked against the history before it is used.

use std::cell::OnceCell;

use super::ancestry::Ancestry;
use super::message_scan::MessageScan;
use super::view::View;
use crate::error::Result;
use crate::git::{CommitId, Mainline, Repo};
use crate::note::{Note, Retirements};
use crate::store::index::Index;
use crate::store::notes::Snapshot;
use crate::store::retirements;

pub struct Reader<'r> {
    pub view: &'r View<'r>,
    pub repo: &'r Repo,
    pub notes: Snapshot<'r>,
    pub index: Index<'r>,
    /// The commit whose history is being read.
    pub tip: CommitId,
    pub message_scan: MessageScan,
    /// Whether a file's reading says what relies on it.
    pub finds_dependents: bool,
    /// It costs more than one file's walk, so only a reader of every file has it.
    pub mainline: Option<&'r Mainline>,
    ancestry: OnceCell<Ancestry>,
}

impl<'r> Reader<'r> {
    pub fn new(view: &'r View<'r>, tip: CommitId) -> Result<Self> {
        let notes = view.notes()?;
        Ok(Self {
            view,
            repo: view.repo,
            index: Index::open(view.repo, view.store(), &notes)?,
            notes,
            tip,
            message_scan: MessageScan::default(),
            finds_dependents: true,
            mainline: None,
            ancestry: OnceCell::new(),
        })
    }

    pub fn is_in_history(&self, commit: CommitId) -> bool {
        let load = || Ancestry::of(self.repo, self.tip);
        self.ancestry.get_or_init(load).contains(commit)
    }

    /// The note of a commit, unless the commit is outside this history.
    pub fn note_in_history(&self, commit: CommitId) -> Option<Note> {
        let note = self.is_in_history(commit).then(|| self.notes.get(commit));
        note?.ok().flatten()
    }

    pub fn retirements(&self) -> Result<Retirements> {
        retirements::load((&self.notes, &self.index), |it| self.is_in_history(it))
    }
}
