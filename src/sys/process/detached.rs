//! Starts a process that outlives us, and collects it if it ends first.
//!
//! A child that nobody waits for stays a zombie until its parent exits. The MCP and language
//! servers run for days, so they would pile up.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use super::session::new_session;
use super::waiting::{in_background, wait};

/// A process in the background. It runs on when this is dropped, and a thread then collects it.
pub struct Detached(Option<Child>);

impl Detached {
    pub(super) fn start(command: &mut Command) -> io::Result<Self> {
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        new_session(command);
        command.spawn().map(|child| Self(Some(child)))
    }

    /// Waits for the process. Returns `None` if it still runs after `timeout`.
    pub fn wait(&mut self, timeout: Duration) -> io::Result<Option<ExitStatus>> {
        match &mut self.0 {
            Some(child) => wait(child, timeout),
            None => Ok(None),
        }
    }
}

impl Drop for Detached {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take()
            && let Ok(None) = child.try_wait()
        {
            // Where no thread can be started, the zombie stays until we exit.
            let _ = in_background(Box::new(move || drop(child.wait())));
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::path::Path;
    use std::time::Instant;

    use super::*;

    #[test]
    fn a_process_that_ends_after_it_was_let_go_leaves_no_zombie() {
        let process = Detached::start(Command::new("sleep").arg("0.05")).unwrap();
        let entry = format!("/proc/{}", process.0.as_ref().unwrap().id());
        assert!(Path::new(&entry).exists());
        drop(process);
        let started = Instant::now();
        while Path::new(&entry).exists() {
            assert!(started.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
