//! A sample of a change, by which it is recognised after a stash or on another branch.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::git::{CommitId, Repo, Sides};
use crate::note::short_hash;

/// A pending file keeps at most this many hashes.
const MAX_HASHES: usize = 500;

/// A hash for each changed line with its path, and one for each new file.
/// A change that git cannot show is empty, and so is no evidence.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Work(BTreeSet<String>);

impl Work {
    pub fn of(repo: &Repo, sides: Sides) -> Self {
        Self::parse(&repo.patch_text(sides).unwrap_or_default())
    }

    /// Samples everything that is not committed, new files included.
    pub fn in_progress(repo: &Repo) -> Self {
        let mut work = Self::default();
        work.add(Self::of(repo, Sides::Uncommitted));
        let untracked = repo.untracked_files().unwrap_or_default();
        work.add(Self(untracked.lines().map(short_hash).collect()));
        work
    }

    /// Samples what the next commit is likely to hold.
    pub fn about_to_commit(repo: &Repo) -> Self {
        let staged = Self::of(repo, Sides::Staged);
        match staged.is_empty() {
            true => Self::of(repo, Sides::Uncommitted),
            false => staged,
        }
    }

    /// Samples a stash. Its parents are its base, its index, and its untracked files if it has any.
    pub fn stashed(repo: &Repo, stash: CommitId) -> Self {
        let parents = repo.commit(stash).map(|stash| stash.parents);
        let parents = parents.unwrap_or_default();
        let mut work = Self::default();
        if let Some(base) = parents.first() {
            work.add(Self::of(repo, Sides::Between(*base, stash)));
        }
        if let Some(untracked) = parents.get(2) {
            work.add(Self::of(repo, Sides::Commit(*untracked)));
        }
        work
    }

    /// Adds as many of the other's hashes as there is room for.
    pub fn add(&mut self, other: Self) {
        let room = MAX_HASHES.saturating_sub(self.0.len());
        self.0.extend(other.0.into_iter().take(room));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Tells whether half of the smaller sample is in the larger. An exact match would be too
    /// strict, because work grows and is committed in parts.
    pub fn resembles(&self, other: &Self) -> bool {
        let shared = self.0.iter().filter(|hash| other.0.contains(*hash)).count();
        shared > 0 && 2 * shared >= self.0.len().min(other.0.len())
    }

    fn parse(patch: &str) -> Self {
        let mut hashes = BTreeSet::new();
        let (mut path, mut is_header) = ("", true);
        for line in patch.lines() {
            if line.starts_with("diff ") || line.starts_with("@@") {
                is_header = line.starts_with("diff ");
            } else if is_header {
                if let Some(old) = line.strip_prefix("--- ") {
                    path = old.trim_end();
                } else if let Some(new) = line.strip_prefix("+++ ")
                    && path == "/dev/null"
                {
                    hashes.insert(short_hash(new.trim_end()));
                }
            } else if path != "/dev/null"
                && line.starts_with(['+', '-'])
                && line.contains(char::is_alphanumeric)
            {
                hashes.insert(short_hash(&format!("{path}\n{line}")));
            }
        }
        Self(hashes)
    }
}
