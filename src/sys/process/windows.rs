//! Detaching a child process on Windows.

#![allow(unsafe_code, reason = "it calls the Windows API")]

use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::process::Command;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

/// Gives the child a hidden console of its own, and keeps our standard streams from it.
///
/// A child with no console at all would open a window for each git that it runs. A child that
/// inherited our streams would keep a caller who captures them waiting until it exits.
pub fn detach_from_console(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
    // A later child that is meant to have these streams still gets them, since the standard
    // library hands it inheritable duplicates.
    for stream in [
        io::stdin().as_raw_handle(),
        io::stdout().as_raw_handle(),
        io::stderr().as_raw_handle(),
    ] {
        // SAFETY: the call takes no pointer, and fails harmlessly for a handle that is not open.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
}
