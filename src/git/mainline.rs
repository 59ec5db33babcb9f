//! Says which commits on a tip's line of first parents changed each file.
//!
//! A walk through one file's history looks at every commit on that line. For all files of a
//! revision, that would be files times commits. This table compares each commit with its parent
//! once, and a walk then goes straight from one change of its file to the next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{CommitId, ObjectId, Repo};
use crate::error::Result;

/// A thread takes this many commits in a row, since neighbours share most of their trees.
const STRETCH_COMMITS: usize = 500;

#[derive(Default)]
pub struct Mainline {
    /// The tip is first. The last is a root, or the boundary of a shallow clone.
    commits: Vec<CommitId>,
    positions: HashMap<CommitId, usize>,
    /// For each path, the positions of the commits that changed it, in ascending order.
    changes: HashMap<PathBuf, Vec<usize>>,
}

impl Repo {
    pub fn mainline(&self, tip: CommitId) -> Result<Mainline> {
        let (mut line, mut next) = (Mainline::default(), Some(tip));
        while let Some(commit) = next.filter(|it| !line.positions.contains_key(it)) {
            line.positions.insert(commit, line.commits.len());
            line.commits.push(commit);
            let first_parent = self.raw.find_commit(commit.0)?.parent_ids().next();
            next = first_parent.map(ObjectId).filter(|it| self.has_commit(*it));
        }
        let steps = Vec::from_iter(line.commits.array_windows().copied().enumerate());
        let stretches = Vec::from_iter(steps.chunks(STRETCH_COMMITS));
        let compare = |repo: &Repo, stretch: &&[(usize, [CommitId; 2])]| {
            let mut changes = Vec::new();
            for &(position, [commit, parent]) in *stretch {
                let files = repo.files_changed_between(parent, commit)?;
                changes.extend(files.into_iter().map(|file| (file.path, position)));
            }
            Result::Ok(changes)
        };
        for changes in self.map_in_threads((&stretches, 1), compare)? {
            for (path, position) in changes? {
                line.changes.entry(path).or_default().push(position);
            }
        }
        Ok(line)
    }
}

impl Mainline {
    /// The oldest commit down the line that still has the file as `commit` has it, and how many
    /// steps away it is. `None` if that is `commit` itself, or if `commit` is not on the line.
    pub fn skip_unchanged(&self, commit: CommitId, path: &Path) -> Option<(CommitId, usize)> {
        let from = *self.positions.get(&commit)?;
        let changes = self.changes.get(path).map_or(&[][..], Vec::as_slice);
        let next_change = changes.get(changes.partition_point(|position| *position < from));
        let to = next_change.copied().unwrap_or(self.commits.len() - 1);
        Some((*self.commits.get(to)?, to - from)).filter(|_| to > from)
    }
}
