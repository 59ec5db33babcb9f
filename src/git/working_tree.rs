//! What the index and the working tree hold that `HEAD` does not.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{CommitId, ObjectId, Repo};
use crate::error::Result;
use crate::sys::files;

/// A tracked file that differs from `HEAD` in the index, in the working tree, or in both.
#[derive(Debug, Clone)]
pub struct UncommittedFile {
    pub path: String,
    /// `None` when the index lacks it.
    pub in_index: Option<ObjectId>,
    pub is_staged: bool,
    pub is_unstaged: bool,
}

impl UncommittedFile {
    /// Reads a line of `git status --porcelain=v2`. A file in conflict counts as unstaged.
    fn parse(line: &str) -> Option<Self> {
        let is_unmerged = line.starts_with('u');
        let fields: Vec<&str> = line.splitn(if is_unmerged { 11 } else { 9 }, ' ').collect();
        // The third field is `N...` for anything but a submodule.
        let ["1" | "u", status, "N...", .., blob, path] = fields[..] else {
            return None;
        };
        Some(Self {
            path: path.to_owned(),
            in_index: ObjectId::parse(blob).filter(|id| !id.0.is_zero()),
            is_staged: !is_unmerged && !status.starts_with('.'),
            is_unstaged: !status.ends_with('.'),
        })
    }
}

impl Repo {
    /// A rename is listed as its two files.
    pub fn uncommitted_files(&self) -> Result<Vec<UncommittedFile>> {
        let status = self.git(["status", "--porcelain=v2", "-z", "--no-renames"]);
        let status = status.args(["--untracked-files=no", "--ignore-submodules=all"]);
        let output = status.run()?;
        let lines = output.to_str_lossy();
        Ok((lines.split('\0').filter_map(UncommittedFile::parse)).collect())
    }

    /// The paths of the files that are neither tracked nor ignored.
    pub fn untracked_paths(&self) -> Result<Vec<String>> {
        let list = self.git(["ls-files", "--others", "--exclude-standard", "-z"]);
        let output = list.run()?;
        let paths = output.to_str_lossy();
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn is_tracked(&self, path: &Path) -> Result<bool> {
        let list = self.git(["--literal-pathspecs", "ls-files", "--"]);
        Ok(!list.arg(path).run()?.is_empty())
    }

    /// Returns the name in `commit` of a file whose rename is staged.
    pub fn staged_rename_source(&self, commit: CommitId, path: &Path) -> Result<Option<PathBuf>> {
        let diff = self.git(["diff-index", "--cached", "-M", "--diff-filter=R"]);
        let output = diff
            .args(["--name-status", "-z", &commit.to_string()])
            .run()?;
        let fields: Vec<PathBuf> = output.split_str("\0").map(files::path_from_bytes).collect();
        let mut renames = fields.as_chunks().0.iter();
        Ok((renames.find(|[_, _, new]| new == path)).map(|[_, old, _]| old.clone()))
    }
}
