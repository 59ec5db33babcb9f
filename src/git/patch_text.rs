//! Gets patches as text from the git program, which alone can see the index and the working tree.

use super::{CommitId, Repo};
use crate::error::Result;

/// What to compare.
#[derive(Debug, Clone, Copy)]
pub enum Sides {
    /// A commit and its parent, or nothing if it has none.
    Commit(CommitId),
    Between(CommitId, CommitId),
    /// `HEAD` and the index.
    Staged,
    /// `HEAD` and the tracked files.
    Uncommitted,
}

impl Repo {
    /// Returns a patch with no context lines, no renames and no prefix on its paths.
    pub fn patch_text(&self, sides: Sides) -> Result<String> {
        let git = match sides {
            Sides::Commit(id) => self.git(["diff-tree", "--root", &id.to_string()]),
            Sides::Between(old, new) => self.git(["diff-tree", &old.to_string(), &new.to_string()]),
            Sides::Staged => self.git(["diff-index", "--cached", "HEAD"]),
            Sides::Uncommitted => self.git(["diff-index", "HEAD"]),
        };
        git.args(["-U0", "--no-prefix", "--"]).text()
    }

    /// Returns the files that are neither tracked nor ignored, one a line and quoted as in a patch.
    pub fn untracked_files(&self) -> Result<String> {
        self.git(["ls-files", "--others", "--exclude-standard"])
            .text()
    }
}
