//! A repository's working trees, and which files git tracks in them.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::Repo;
use crate::error::Result;
use crate::sys::files;

impl Repo {
    /// Returns the paths that `git worktree list` gives.
    pub fn listed_work_trees(&self) -> Result<Vec<PathBuf>> {
        let list = self.git(["worktree", "list", "--porcelain", "-z"]).run()?;
        Ok(list
            .split_str("\0")
            .filter_map(|line| line.strip_prefix(b"worktree "))
            .map(files::path_from_bytes)
            .collect())
    }

    /// Returns the tracked files at or below `path`, in the working tree whose top is `top`.
    pub fn tracked_files_under(&self, top: &Path, path: &Path) -> Result<Vec<PathBuf>> {
        let list = self
            .git(["--literal-pathspecs", "-C"])
            .arg(top)
            .env("GIT_DIR", top.join(".git"))
            .env("GIT_WORK_TREE", top)
            .args(["ls-files", "-z", "--"])
            .arg(path)
            .run()?;
        Ok(list
            .split_str("\0")
            .filter(|name| !name.is_empty())
            .map(|name| top.join(files::path_from_bytes(name)))
            .collect())
    }

    /// Tells whether this worktree's index holds the file.
    pub fn tracks_file(&self, path: &Path) -> Result<bool> {
        Ok(!self.git(["ls-files", "--"]).arg(path).run()?.is_empty())
    }
}
