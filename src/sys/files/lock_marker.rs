//! Recovers git lock files that one of our processes left behind.
//!
//! Git's kind of lock is a file, which stays when its holder is killed. We write a marker file
//! before we take such a lock, so a later process can tell that a leftover lock is ours to remove.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::Result;

/// A live git holds a lock for far less than this.
const STALE_AFTER: Duration = Duration::from_millis(500);

/// A marker file that exists for as long as we may hold the lock. The caller must keep our other
/// processes away.
pub struct LockMarker(PathBuf);

impl LockMarker {
    pub fn create(marker: PathBuf) -> Self {
        // If the marker cannot be written, the user must remove a lock that we leave, as with one
        // of git's.
        let _ = super::append(&marker, b"");
        Self(marker)
    }

    /// Removes the lock if a process of ours died with a claim on it.
    pub fn recover(marker: &Path, lock: &Path) -> Result<()> {
        if marker.exists() {
            remove_stale_lock(lock)?;
            super::remove(marker)?;
        }
        Ok(())
    }
}

impl Drop for LockMarker {
    fn drop(&mut self) {
        let _ = super::remove(&self.0);
    }
}

/// Removes the lock, unless it goes by itself as a live git's would.
pub fn remove_stale_lock(lock: &Path) -> Result<()> {
    let started = Instant::now();
    while lock.exists() {
        if started.elapsed() > STALE_AFTER {
            return super::remove(lock).map(drop);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
