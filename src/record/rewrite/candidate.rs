//! A commit that may be a source, and what is known about the commits around it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::git::{Change, Commit, CommitId, Repo};

/// A commit that may be a source.
pub struct Candidate {
    pub commit: Commit,
    changes: OnceCell<Vec<Change>>,
}

impl Candidate {
    pub fn new(commit: Commit) -> Self {
        Self {
            commit,
            changes: OnceCell::new(),
        }
    }

    pub fn changes(&self, repo: &Repo) -> &[Change] {
        let find = || (repo.changes(&self.commit).ok().flatten()).unwrap_or_default();
        self.changes.get_or_init(find)
    }
}

/// The commits near a candidate on its branch.
pub struct Neighbours {
    pub all: Vec<Rc<Candidate>>,
    /// The later ones that change one of its files.
    pub overwriters: Vec<Rc<Candidate>>,
}

/// Maps commits to their children.
#[derive(Default)]
pub struct Children {
    /// Those that have the commit as their first parent.
    pub direct: HashMap<CommitId, Vec<CommitId>>,
    /// The merges that bring the commit in.
    pub merges: HashMap<CommitId, Vec<CommitId>>,
}
