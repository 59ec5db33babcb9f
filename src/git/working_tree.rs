//! What the index and the working tree hold that `HEAD` does not.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{CommitId, Repo};
use crate::error::Result;
use crate::sys::files;

impl Repo {
    /// Returns the old and new name of each tracked file that differs from `HEAD`, staged or not.
    pub fn uncommitted_files(&self) -> Result<Vec<(String, String)>> {
        let diff = self.git(["diff-index", "-M", "--name-status", "-z"]);
        let output = diff.args(["--ignore-submodules", "HEAD", "--"]).run()?;
        let text = output.to_str_lossy();
        let (mut fields, mut files) = (text.split('\0'), Vec::new());
        while let (Some(status), Some(old)) = (fields.next(), fields.next()) {
            let new = match status.starts_with('R') {
                true => fields.next().unwrap_or(old),
                false => old,
            };
            files.push((old.to_owned(), new.to_owned()));
        }
        Ok(files)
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
