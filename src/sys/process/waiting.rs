//! Waits for a child process: for a limited time, or on a thread of its own.

use std::io;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

/// Waits for the child. Returns `None` if it still runs after `timeout`.
pub fn wait(child: &mut Child, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let started = Instant::now();
    loop {
        let status = child.try_wait()?;
        if status.is_some() || started.elapsed() >= timeout {
            return Ok(status);
        }
        std::thread::sleep(
            (started.elapsed() / 10).clamp(Duration::from_micros(200), Duration::from_millis(20)),
        );
    }
}

/// Runs the job on a thread that nobody joins. The job is boxed so that the hook program, which
/// must stay small, holds only one copy of the code that starts a thread.
pub(super) fn in_background(job: Box<dyn FnOnce() + Send>) -> io::Result<()> {
    std::thread::Builder::new().spawn(job).map(drop)
}
