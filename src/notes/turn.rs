//! Moving the notes ref, and clearing up after a writer that was killed doing so.

use std::time::{Duration, Instant};

use crate::error::Result;
use crate::files::{self, Lock};
use crate::git::{CommitId, Repo};

/// How long a ref that will not move is tried again.
const PATIENCE: Duration = Duration::from_secs(5);
/// A live git holds a ref's lock for far less than this.
const STALE: Duration = Duration::from_millis(500);

/// Our writers take turns. Compare-and-swap alone is safe, so they go on without
/// the lock; with it they never redo work, and can tell a dead writer's ref lock.
pub struct Turn<'r> {
    repo: &'r Repo,
    lock: Option<Lock>,
}

impl<'r> Turn<'r> {
    pub fn take(repo: &'r Repo) -> Self {
        Self {
            repo,
            lock: Lock::take(&repo.shared_state("notes.lock"), Duration::from_secs(30)).ok(),
        }
    }

    /// Moves the ref, or returns false when somebody else has moved it from `old`.
    pub fn swap(&self, name: &str, old: Option<CommitId>, new: CommitId) -> Result<bool> {
        if self.lock.is_none() {
            return self.try_swap(name, old, new, false);
        }
        let marker = self.repo.shared_state("notes.moving");
        let after_crash = marker.exists();
        let _ = files::append(&marker, b"");
        let moved = self.try_swap(name, old, new, after_crash)?;
        let _ = files::remove(&marker);
        Ok(moved)
    }

    fn try_swap(
        &self,
        name: &str,
        old: Option<CommitId>,
        new: CommitId,
        mut after_crash: bool,
    ) -> Result<bool> {
        let (started, ref_lock) = (Instant::now(), self.repo.ref_lock_file(name));
        while let Err(error) = self.repo.swap_ref(name, old, new) {
            if self.repo.read_ref(name)? != old {
                return Ok(false);
            } else if after_crash && started.elapsed() > STALE {
                files::remove(&ref_lock)?;
                after_crash = false;
            } else if started.elapsed() > PATIENCE {
                // The lock is not a dead writer's of ours, so the next one must not remove it.
                let _ = files::remove(&self.repo.shared_state("notes.moving"));
                let hint = format!(
                    "if no git is running, remove {}; then run: git ultragit annotate --drain",
                    ref_lock.display()
                );
                return Err(error
                    .during(format_args!("cannot update {name}"))
                    .hint(hint));
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(true)
    }
}
