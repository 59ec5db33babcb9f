//! Rewriting the repository's config file under git's own lock.

use std::path::PathBuf;
use std::{fs, io};

use super::content::{Content, changed_meanwhile};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::files::{self, LockMarker};

const MARKER: &str = "config.ultragit";

/// Writes `new`, if the file still holds `old`.
pub fn swap(repo: &Repo, old: &[u8], new: &[u8]) -> Result<()> {
    let path = path(repo);
    let failure = |cause: io::Error| Error::io("write to", repo.relative(&path), &cause);
    if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
        return Err(failure(io::ErrorKind::PermissionDenied.into()));
    }
    let turn = take_turn(repo);
    let _marker = (turn.as_ref()).map(|_| LockMarker::create(repo.common_dir().join(MARKER)));
    let lock = path.with_added_extension("lock");
    let mut file = fs::File::create_new(&lock).map_err(|cause| match cause.kind() {
        io::ErrorKind::AlreadyExists => {
            let lock = repo.relative(&lock).display();
            Error::new(format!("cannot lock git's config ({lock} exists)"))
                .hint("try again; if no git is running, delete that file")
        }
        _ => failure(cause),
    })?;
    let swapped = Content::of(&path).and_then(|current| {
        if current.bytes() != old {
            return Err(changed_meanwhile(repo, &path));
        }
        if let Content::File(_, Some(permissions)) = current {
            file.set_permissions(permissions).map_err(failure)?;
        }
        files::write_through(&mut file, new).map_err(failure)?;
        fs::rename(&lock, &path).map_err(failure)
    });
    swapped.inspect_err(|_| drop(fs::remove_file(&lock)))
}

/// Removes the lock that a killed [`swap`] has left, which stops every `git config`.
pub fn unlock(repo: &Repo) -> Result<()> {
    let lock = path(repo).with_added_extension("lock");
    match take_turn(repo) {
        Some(_turn) => LockMarker::recover(&repo.common_dir().join(MARKER), &lock),
        None => Ok(()),
    }
}

fn path(repo: &Repo) -> PathBuf {
    let path = repo.common_dir().join("config");
    path.canonicalize().unwrap_or(path)
}

/// Locks the git folder itself, which leaves no file for uninstall to remove.
fn take_turn(repo: &Repo) -> Option<fs::File> {
    let folder = fs::File::open(repo.common_dir()).ok()?;
    folder.try_lock().is_ok().then_some(folder)
}
