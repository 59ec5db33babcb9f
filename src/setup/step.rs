//! One change to a repository, which can be made and taken back.
//!
//! A step checks that its file still holds what the plan saw, so it never overwrites the work of
//! another process.

use std::fs;
use std::path::{Path, PathBuf};

use super::config_file;
use super::content::{Content, changed_meanwhile};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::notes::Store;
use crate::sys::files;

#[derive(Debug, Clone)]
pub enum Step {
    /// Makes, rewrites or removes what is at a path, which must still hold `old`.
    Replace {
        path: PathBuf,
        old: Content,
        new: Content,
    },
    Move {
        from: PathBuf,
        to: PathBuf,
    },
    /// Rewrites the repository's config file under git's own lock.
    Config {
        old: Vec<u8>,
        new: Vec<u8>,
    },
    /// Removes the temporary files that a killed run has left in this folder.
    Sweep(PathBuf),
    CreateNotesRef(String),
    /// Deletes these copies of remotes' notes.
    DeleteRefs(Vec<String>),
}

impl Step {
    pub fn take(&self, repo: &Repo) -> Result<()> {
        match self {
            Self::Replace { path, old, new } if Content::of(path)? == *old => put(repo, path, new),
            Self::Replace { path, .. } => Err(changed_meanwhile(repo, path)),
            Self::Move { from, to } => rename(repo, from, to),
            Self::Config { old, new } => config_file::swap(repo, old, new),
            Self::Sweep(folder) => {
                files::sweep(folder);
                Ok(())
            }
            Self::CreateNotesRef(name) => Store::new(repo, name).create(),
            Self::DeleteRefs(names) => repo.delete_all_refs(names),
        }
    }

    pub fn take_back(&self, repo: &Repo) -> Result<()> {
        match self {
            Self::Replace { path, old, .. } => put(repo, path, old),
            Self::Move { from, to } => rename(repo, to, from),
            Self::Config { old, new } => config_file::swap(repo, new, old),
            Self::Sweep(_) => Ok(()),
            // A note may have arrived already, so the ref stays. Plan it last.
            Self::CreateNotesRef(_) => Ok(()),
            // The next fetch brings them back.
            Self::DeleteRefs(_) => Ok(()),
        }
    }
}

fn put(repo: &Repo, path: &Path, content: &Content) -> Result<()> {
    let shown = repo.relative(path);
    let (action, outcome) = match content {
        Content::File(bytes, permissions) => {
            return files::replace(path, bytes, permissions.clone()).map_err(|error| Error {
                message: (error.message)
                    .replace(&path.display().to_string(), &shown.display().to_string()),
                ..error
            });
        }
        Content::Folder => (
            "write to",
            fs::create_dir(path).map(|()| _ = files::share(path)),
        ),
        #[cfg(unix)]
        Content::Link(target) => ("write to", std::os::unix::fs::symlink(target, path)),
        #[cfg(not(unix))]
        Content::Link(_) => return Ok(()),
        Content::Absent if path.is_dir() && !path.is_symlink() => ("remove", fs::remove_dir(path)),
        Content::Absent => ("remove", fs::remove_file(path)),
    };
    outcome.map_err(|cause| Error::io(action, shown, &cause))
}

fn rename(repo: &Repo, from: &Path, to: &Path) -> Result<()> {
    if fs::symlink_metadata(to).is_ok() {
        return Err(changed_meanwhile(repo, to));
    }
    fs::rename(from, to).map_err(|cause| Error::io("move", repo.relative(from), &cause))
}
