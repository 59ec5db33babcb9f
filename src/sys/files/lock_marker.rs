//! Git's kind of lock is a file, which outlives a killed holder. A marker shows when that was us.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::error::Result;

/// A live git holds a lock for far less than this.
const STALE: Duration = Duration::from_millis(500);

/// The marker, for as long as we may hold the lock. The caller keeps our other processes away.
pub struct LockMarker(PathBuf);

impl LockMarker {
    pub fn create(marker: PathBuf) -> Self {
        // Without it, a lock that we leave is the user's to remove, like one of git's.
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
        if started.elapsed() > STALE {
            return super::remove(lock).map(drop);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}
