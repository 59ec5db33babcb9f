//! Takes and inspects the product's `fcntl` locks.

#![allow(unsafe_code, reason = "it queries locks with `fcntl`")]

use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::path::Path;

use file_lock::{FileLock, FileOptions};

/// A lock that lasts until it is dropped.
///
/// It also ends if this process opens and closes the file, so do not `settle` under it.
#[must_use = "the lock ends when this is dropped"]
pub struct Held {
    _lock: FileLock,
}

impl Held {
    pub fn take(path: &Path) -> Self {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let options = FileOptions::new().write(true).create(true);
        Self {
            _lock: FileLock::lock(path, true, options).unwrap(),
        }
    }
}

/// Returns the other process that holds the lock. Asking does not take it.
pub fn holder(path: &Path) -> Option<i32> {
    let file = File::open(path).ok()?;
    // SAFETY: `flock` is plain integers, for which zero is valid.
    let mut query: libc::flock = unsafe { std::mem::zeroed() };
    query.l_type = libc::F_WRLCK as libc::c_short;
    // SAFETY: the descriptor is open and `query` outlives the call.
    let status = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GETLK, &mut query) };
    (status == 0 && query.l_type != libc::F_UNLCK as libc::c_short).then_some(query.l_pid)
}
