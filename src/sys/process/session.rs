//! Gives a child process a session of its own, and stops such a child with its descendants.

#![allow(unsafe_code, reason = "`pre_exec` runs code between fork and exec")]

use std::process::Command;

/// Leaves the terminal, so that the child cannot prompt and a signal to our group misses it.
pub fn new_session(command: &mut Command) {
    #[cfg(unix)]
    // SAFETY: only plain system calls run between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::setsid();
            // A pipe that the caller leaked to git would otherwise stay open in the child.
            #[cfg(target_os = "linux")]
            libc::syscall(
                libc::SYS_close_range,
                3,
                libc::c_uint::MAX,
                libc::CLOSE_RANGE_CLOEXEC,
            );
            Ok(())
        });
    }
    #[cfg(windows)]
    super::windows::detach_from_console(command);
}

/// Asks a child that [`new_session`] set up to stop, and everything that it started.
#[cfg(unix)]
pub fn terminate(child: &std::process::Child) {
    use rustix::process::{Pid, Signal, kill_process_group};

    // The child leads its own group and is not yet reaped, so the id is still its own.
    let _ = kill_process_group(Pid::from_child(child), Signal::TERM);
}
