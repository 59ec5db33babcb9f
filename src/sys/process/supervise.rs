//! Runs a child in the foreground, and outlives it when the user sends a signal.

#![allow(unsafe_code, reason = "it installs signal handlers")]

use std::process::{Command, ExitStatus};

use super::cannot_run;
use crate::error::Result;

/// Runs a child on our terminal and passes it the signals that would end us,
/// so that we outlive it and can clean up.
pub fn supervise(command: &mut Command) -> Result<ExitStatus> {
    let mut child = command
        .spawn()
        .map_err(|cause| cannot_run(command, &cause))?;
    #[cfg(unix)]
    static CHILD: std::sync::atomic::AtomicI32 = std::sync::atomic::AtomicI32::new(0);
    #[cfg(unix)]
    {
        extern "C" fn pass_on(signal: libc::c_int) {
            let child = CHILD.load(std::sync::atomic::Ordering::SeqCst);
            if child > 0 {
                // SAFETY: kill is safe in a signal handler.
                unsafe { libc::kill(child, signal) };
            }
        }
        CHILD.store(child.id() as i32, std::sync::atomic::Ordering::SeqCst);
        for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP] {
            // SAFETY: the handler touches only an atomic.
            unsafe {
                libc::signal(
                    signal,
                    pass_on as extern "C" fn(libc::c_int) as libc::sighandler_t,
                )
            };
        }
    }
    let status = child.wait();
    #[cfg(unix)]
    CHILD.store(0, std::sync::atomic::Ordering::SeqCst);
    status.map_err(|cause| cannot_run(command, &cause))
}
