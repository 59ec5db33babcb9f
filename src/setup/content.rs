//! What a path holds, as a value that a plan can compare and put back.

use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::files;

/// This leaves room for a compiled hook.
const MAX_FILE_BYTES: u64 = 256 * files::MIB;

/// What a path holds.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Content {
    Absent,
    /// A file. If no permissions are given, the umask decides.
    File(Vec<u8>, Option<Permissions>),
    Link(PathBuf),
    /// A folder, which can be removed only if it is empty.
    Folder,
}

impl Content {
    pub fn of(path: &Path) -> Result<Self> {
        let Ok(metadata) = fs::symlink_metadata(path) else {
            return Ok(Self::Absent);
        };
        if let Ok(target) = fs::read_link(path) {
            Ok(Self::Link(target))
        } else if metadata.is_dir() {
            Ok(Self::Folder)
        } else if metadata.is_file() {
            let bytes = files::read(path, MAX_FILE_BYTES)?.unwrap_or_default();
            Ok(Self::File(bytes, Some(metadata.permissions())))
        } else {
            Err(Error::new("it is not a regular file").hint("move it away, then try again"))
        }
    }

    pub fn executable(bytes: Vec<u8>) -> Self {
        Self::File(bytes, files::executable_permissions())
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::File(bytes, _) => bytes,
            _ => &[],
        }
    }

    /// Returns the same file with other bytes.
    pub fn with(&self, bytes: Vec<u8>) -> Self {
        match self {
            Self::File(_, permissions) => Self::File(bytes, permissions.clone()),
            _ => Self::File(bytes, None),
        }
    }
}

/// Returns what a folder holds, but for our temporary files, in order of name. A missing folder
/// holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| !files::is_temporary(path));
    paths.sort();
    paths
}

pub fn changed_meanwhile(repo: &Repo, path: &Path) -> Error {
    let path = repo.relative(path).display();
    Error::new(format!("another process has just changed {path}")).hint("try again")
}
