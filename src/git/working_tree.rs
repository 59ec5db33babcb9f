//! What the index and the working tree hold that `HEAD` does not.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{CommitId, DirtyFile, ObjectId, Repo};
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
    /// A rename is listed as its two files, and a file in conflict counts as unstaged.
    pub fn among(files: &[DirtyFile]) -> Vec<Self> {
        let mut found = Vec::new();
        for file in files.iter().filter(|it| !it.is_submodule) {
            let &[staged, unstaged] = file.status.as_bytes() else {
                continue;
            };
            let change = |path: &str, in_index, is_staged, is_unstaged| Self {
                path: path.to_owned(),
                in_index,
                is_staged,
                is_unstaged,
            };
            let (new, old, blob) = (&file.file, file.old_path(), file.in_index);
            match (staged, unstaged) {
                (b'?', _) => {}
                _ if file.is_conflicted() => found.push(change(new, None, false, true)),
                // After `git add -N`, git also finds renames that are not staged.
                (_, b'R' | b'C') => found.extend([
                    change(old, blob, staged != b' ', true),
                    change(new, None, false, true),
                ]),
                _ => {
                    found.extend((staged == b'R').then(|| change(old, None, true, false)));
                    found.push(change(new, blob, staged != b' ', unstaged != b' '));
                }
            }
        }
        found
    }
}

impl Repo {
    pub fn uncommitted_files(&self) -> Result<Vec<UncommittedFile>> {
        let options = [
            "--no-renames",
            "--untracked-files=no",
            "--ignore-submodules=all",
        ];
        Ok(UncommittedFile::among(&self.status(&options)?))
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
