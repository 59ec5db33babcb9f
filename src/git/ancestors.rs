//! Reads the commits behind some tips, newest first. Unlike a `git rev-list`, it can stop at any
//! commit and go on from there in a later process.

use std::collections::{BinaryHeap, HashSet};
use std::sync::LazyLock;

use bstr::{ByteSlice, Finder};

use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};

/// A commit as it is stored. libgit2 would parse and copy both of its signatures, which a walk
/// through a whole history has no use for. Commits are ordered by their dates.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct StoredCommit {
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub id: CommitId,
    pub(super) tree: ObjectId,
    /// At a shallow boundary, these are not in the repository.
    pub(super) parents: Vec<CommitId>,
    /// In the commit's own encoding, after a blank line.
    pub message: Vec<u8>,
}

/// Reads commits as they are stored. Unlike a [`Repo`] it can be lent to another thread, and the
/// two then share what either has unpacked.
pub struct StoredCommits<'r>(git2::Odb<'r>);

pub struct Ancestors {
    waiting: BinaryHeap<StoredCommit>,
    seen: HashSet<CommitId>,
    shallow_boundary: Vec<CommitId>,
}

impl Repo {
    pub fn stored_commits(&self) -> Result<StoredCommits<'_>> {
        Ok(StoredCommits(self.raw.odb()?))
    }
}

impl StoredCommits<'_> {
    pub fn get(&self, id: CommitId) -> Result<StoredCommit> {
        let stored = self.0.read(id.0).ok();
        let commit = stored.and_then(|it| StoredCommit::parse(id, it.data()));
        commit.ok_or_else(|| Error::new(format!("commit {id} is not in this repository")))
    }
}

impl StoredCommit {
    fn parse(id: CommitId, bytes: &[u8]) -> Option<Self> {
        static BLANK_LINE: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new("\n\n"));
        let (header, message) = bytes.split_at(BLANK_LINE.find(bytes).unwrap_or(bytes.len()));
        let object = |hex: &[u8]| ObjectId::parse(hex.to_str().ok()?);
        let seconds = |committer: &[u8]| {
            let date = committer.rsplit(|byte| *byte == b'>').next()?;
            date.to_str().ok()?.split_whitespace().next()?.parse().ok()
        };
        // Git writes the fields in this order. A long signature may follow them.
        let mut lines = header.lines().peekable();
        let tree = object(lines.next()?.strip_prefix(b"tree ")?)?;
        let mut parents = Vec::new();
        while let Some(line) = lines.next_if(|line| line.starts_with(b"parent ")) {
            parents.push(object(line.strip_prefix(b"parent ")?)?);
        }
        let committer = lines.find_map(|line| line.strip_prefix(b"committer "));
        Some(Self {
            time: committer.and_then(seconds).unwrap_or_default(),
            id,
            tree,
            parents,
            message: message.to_vec(),
        })
    }
}

impl Ancestors {
    pub fn of(repo: &Repo, tips: &[CommitId]) -> Result<Self> {
        let mut ancestors = Self {
            waiting: BinaryHeap::new(),
            seen: HashSet::new(),
            shallow_boundary: repo.shallow_boundary(),
        };
        ancestors.add(&repo.stored_commits()?, tips)?;
        Ok(ancestors)
    }

    /// The date of the commit that comes next.
    pub fn next_time(&self) -> Option<i64> {
        self.waiting.peek().map(|commit| commit.time)
    }

    pub fn take(&mut self, commits: &StoredCommits<'_>) -> Result<Option<StoredCommit>> {
        let Some(commit) = self.waiting.pop() else {
            return Ok(None);
        };
        if !self.shallow_boundary.contains(&commit.id) {
            self.add(commits, &commit.parents)?;
        }
        Ok(Some(commit))
    }

    /// The tips from which the commits that are left can be read.
    pub fn rest(self) -> Vec<CommitId> {
        self.waiting.into_iter().map(|commit| commit.id).collect()
    }

    fn add(&mut self, commits: &StoredCommits<'_>, ids: &[CommitId]) -> Result<()> {
        for &id in ids.iter().filter(|id| self.seen.insert(**id)) {
            self.waiting.push(commits.get(id)?);
        }
        Ok(())
    }
}
