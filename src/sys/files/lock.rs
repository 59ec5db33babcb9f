//! Locks between processes, which the system releases when their holder dies.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};

/// `fcntl` locks do not exclude threads, and closing any descriptor of the
/// file drops them. So a path that this process holds is never opened again.
static HELD: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

#[cfg(unix)]
type Handle = file_lock::FileLock;
#[cfg(not(unix))]
type Handle = std::fs::File;

pub struct Lock {
    path: PathBuf,
    handle: Option<Handle>,
}

impl Lock {
    /// Takes the lock, or returns `None` if somebody holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let mut held = held();
        if held.contains(path) {
            return Ok(None);
        }
        let folder = path.parent().unwrap_or(Path::new("."));
        let handle = super::in_folder(folder, || open(path))
            .map_err(|cause| Error::io("write to", path, &cause))?;
        Ok(handle.map(|handle| {
            super::share(path);
            held.insert(path.to_owned());
            Self {
                path: path.to_owned(),
                handle: Some(handle),
            }
        }))
    }

    /// Waits for the lock, for at most `timeout`.
    pub fn take(path: &Path, timeout: Duration) -> Result<Self> {
        let started = Instant::now();
        loop {
            if let Some(lock) = Self::try_take(path)? {
                return Ok(lock);
            }
            let waited = started.elapsed();
            if waited >= timeout {
                let message = format!(
                    "timed out after {} s waiting for the lock {}",
                    timeout.as_secs(),
                    path.display()
                );
                return Err(Error::new(message)
                    .hint("another process holds it; try again when that has finished"));
            }
            std::thread::sleep(
                (waited / 8).clamp(Duration::from_millis(1), Duration::from_millis(20)),
            );
        }
    }

    /// Tells whether the lock is held, without taking it. Taking it even briefly could make a
    /// starting worker exit.
    pub fn is_held(path: &Path) -> bool {
        // The guard stays until the file is closed, so that no thread takes the lock meanwhile.
        let held = held();
        held.contains(path) || std::fs::File::open(path).is_ok_and(is_locked)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let mut held = held();
        self.handle = None;
        held.remove(&self.path);
    }
}

fn held() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
fn open(path: &Path) -> io::Result<Option<Handle>> {
    let options = file_lock::FileOptions::new().write(true).create(true);
    match file_lock::FileLock::lock(path, false, options) {
        Ok(lock) => Ok(Some(lock)),
        Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => Ok(None),
        Err(cause) => Err(cause),
    }
}

#[cfg(unix)]
fn is_locked(file: std::fs::File) -> bool {
    use rustix::process::{FlockType, fcntl_getlk};
    fcntl_getlk(file, &FlockType::WriteLock.into()).is_ok_and(|holder| holder.is_some())
}

/// Tests the lock by reading, since Windows refuses to read a file that another process has locked.
#[cfg(not(unix))]
fn is_locked(mut file: std::fs::File) -> bool {
    const ERROR_LOCK_VIOLATION: i32 = 33;
    io::Read::read(&mut file, &mut [0])
        .is_err_and(|cause| cause.raw_os_error() == Some(ERROR_LOCK_VIOLATION))
}

#[cfg(not(unix))]
fn open(path: &Path) -> io::Result<Option<Handle>> {
    let file = std::fs::OpenOptions::new()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(std::fs::TryLockError::WouldBlock) => Ok(None),
        Err(std::fs::TryLockError::Error(cause)) => Err(cause),
    }
}
