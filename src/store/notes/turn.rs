//! Moves the notes ref, and cleans up after a writer that was killed while moving it.

use std::time::{Duration, Instant};

use crate::error::{Cause, Result};
use crate::git::{CommitId, Repo};
use crate::sys::files::{Lock, LockMarker};

/// How long a ref that will not move is tried again.
const TIMEOUT: Duration = Duration::from_secs(5);
const MARKER: &str = "notes.moving";

/// One writer's turn at the ref. Compare-and-swap alone is safe, so a writer that cannot get the
/// lock goes on without it. With the lock, writers never redo work and can recognise a dead
/// writer's ref lock.
pub struct Turn<'r> {
    repo: &'r Repo,
    name: &'r str,
    lock: Option<Lock>,
}

impl<'r> Turn<'r> {
    pub fn take(repo: &'r Repo, name: &'r str) -> Result<Self> {
        repo.share_earlier_writes();
        let lock = Lock::take(&repo.shared_state("notes.lock"), Duration::from_secs(30)).ok();
        if lock.is_some() {
            LockMarker::recover(&repo.shared_state(MARKER), &repo.ref_lock_file(name))?;
        }
        Ok(Self { repo, name, lock })
    }

    /// Tells whether a writer is moving the ref, or died doing so.
    pub fn is_unfinished(repo: &Repo) -> bool {
        repo.shared_state(MARKER).exists()
    }

    /// Moves the ref, or returns false when somebody else has moved it from `old`.
    pub fn swap(&self, old: Option<CommitId>, new: CommitId) -> Result<bool> {
        let Self { repo, name, lock } = self;
        let _marker = (lock.as_ref()).map(|_| LockMarker::create(repo.shared_state(MARKER)));
        let started = Instant::now();
        while let Err(error) = repo.swap_ref(name, old, new) {
            let error = error.during(format_args!("cannot update {name}"));
            if repo.read_ref(name)? != old {
                return Ok(false);
            } else if error.cause == Cause::DiskFull {
                return Err(error.hint("free some disk space, then try again"));
            } else if started.elapsed() > TIMEOUT {
                return Err(error.hint(format!(
                    "if no git is running, remove {}; then run: git ultragit annotate --drain",
                    repo.ref_lock_file(name).display()
                )));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(true)
    }
}
