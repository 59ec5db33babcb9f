//! The notes that count in one commit's history.
//!
//! The notes ref also holds the notes of other branches, and those that a rewrite left behind.
//! The index names all of them, so each is checked against the history before it is used.

use std::cell::OnceCell;

use super::ancestry::Ancestry;
use super::early_scan::EarlyScan;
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
    /// The commit whose history is being read.
    pub tip: CommitId,
    pub early_scan: EarlyScan,
    /// Whether a file's reading says what relies on it.
    pub finds_dependents: bool,
    /// It costs more than one file's walk, so only a reader of every file has it.
    pub mainline: Option<&'r Mainline>,
    index: OnceCell<Result<Index<'r>>>,
    ancestry: OnceCell<Ancestry>,
}

impl<'r> Reader<'r> {
    pub fn new(view: &'r View<'r>, tip: CommitId) -> Result<Self> {
        Ok(Self {
            view,
            repo: view.repo,
            notes: view.notes()?,
            tip,
            early_scan: EarlyScan::default(),
            finds_dependents: true,
            mainline: None,
            index: OnceCell::new(),
            ancestry: OnceCell::new(),
        })
    }

    pub fn index(&self) -> Result<&Index<'r>> {
        let open = || Index::open(self.repo, self.view.store(), &self.notes);
        self.index.get_or_init(open).as_ref().map_err(Clone::clone)
    }

    pub fn is_in_history(&self, commit: CommitId) -> bool {
        // A history that cannot be listed counts as empty.
        let load = || {
            let listed = Ancestry::of(self.view, self.tip, self.view.deadline);
            listed
                .map_err(|error| self.view.warn(error))
                .unwrap_or_default()
        };
        self.ancestry.get_or_init(load).contains(commit)
    }

    /// Whether [`Self::is_in_history`] may have denied an old commit, for lack of time.
    pub fn has_partial_ancestry(&self) -> bool {
        self.ancestry.get().is_some_and(|it| it.is_partial)
    }

    /// The note of a commit, unless the commit is outside this history.
    pub fn note_in_history(&self, commit: CommitId) -> Option<Note> {
        let note = self.is_in_history(commit).then(|| self.notes.get(commit));
        note?.ok().flatten()
    }

    pub fn retirements(&self) -> Result<Retirements> {
        retirements::load((&self.notes, self.index()?), |it| self.is_in_history(it))
    }
}
