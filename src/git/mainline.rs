//! Says which commits on a tip's line of first parents changed each file.
//!
//! A walk through one file's history looks at every commit on that line. For all files of a
//! revision, that would be files times commits. This table compares each commit with its parent
//! once, and a walk then goes straight from one change of its file to the next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{CommitId, ObjectId, Repo};
use crate::error::Result;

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
            let position = line.commits.len();
            line.commits.push(commit);
            line.positions.insert(commit, position);
            let first_parent = self.raw.find_commit(commit.0)?.parent_ids().next();
            next = first_parent.map(ObjectId).filter(|it| self.has_commit(*it));
            if let Some(parent) = next {
                for file in self.files_changed_between(parent, commit)? {
                    line.changes.entry(file.path).or_default().push(position);
                }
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
