//! Starts a program at almost no cost to the caller, which is a hook that git waits for.
//!
//! `fork` copies the address space, and the standard library's spawn also waits for the exec. This
//! child shares our memory instead, so we neither copy it nor tear it down, and we do not wait.
//!
//! The standard spawn takes about ten times as long, and makes a whole commit 6 to 12 per cent
//! slower on a busy machine. That is about all the room that the hooks have under their limit.

#![allow(unsafe_code, reason = "it calls `clone` directly")]

use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::process::Command;
use std::ptr;

const STACK_WORDS: usize = 4096;
/// The child waits this long before its exec, which would otherwise compete with the end of git's
/// own work.
const DELAY: libc::timespec = libc::timespec {
    tv_sec: 0,
    tv_nsec: 15_000_000,
};

/// All that the child reads. It is never freed, and never changed after the child starts.
struct Launch {
    folder: *const c_char,
    program: *const c_char,
    arguments: *const *const c_char,
    variables: *const *const c_char,
}

/// Starts the command in its own session, with no streams. `None` where the system cannot.
pub fn start(command: &Command) -> Option<()> {
    // SAFETY: this range holds no descriptor. It fails on kernels that lack the call.
    if unsafe { libc::syscall(libc::SYS_close_range, u32::MAX, u32::MAX, 0) } != 0 {
        return None;
    }
    let arguments = std::iter::once(command.get_program()).chain(command.get_args());
    let launch: *mut Launch = Box::leak(Box::new(Launch {
        folder: leak(command.get_current_dir()?)?,
        program: leak(command.get_program())?,
        arguments: leak_all(arguments)?,
        variables: leak_all(variables(command))?,
    }));
    let stack = Box::leak(Box::<[u128]>::new_uninit_slice(STACK_WORDS)).as_mut_ptr_range();
    let flags = libc::CLONE_VM | libc::SIGCHLD;
    // SAFETY: the stack and the launch are the child's alone, and outlive it.
    (unsafe { libc::clone(child, stack.end.cast(), flags, launch.cast()) } > 0).then_some(())
}

/// The child's entry point. It runs beside us and shares our thread-local storage, so it makes bare
/// system calls and nothing else.
extern "C" fn child(launch: *mut c_void) -> c_int {
    // SAFETY: `start` passes a `Launch` whose strings and lists are terminated and live.
    unsafe {
        let launch = &*launch.cast::<Launch>();
        libc::syscall(libc::SYS_setsid);
        libc::syscall(libc::SYS_close_range, 0, u32::MAX, 0);
        for _stream in 0..3 {
            let null = c"/dev/null".as_ptr();
            libc::syscall(libc::SYS_openat, libc::AT_FDCWD, null, libc::O_RDWR);
        }
        if libc::syscall(libc::SYS_chdir, launch.folder) == 0 {
            let clock = libc::CLOCK_MONOTONIC;
            libc::syscall(libc::SYS_clock_nanosleep, clock, 0, &DELAY, 0_usize);
            libc::execve(launch.program, launch.arguments, launch.variables);
        }
    }
    1
}

/// Returns our environment with the command's changes, as `NAME=value`.
fn variables(command: &Command) -> impl Iterator<Item = OsString> {
    let mut all: BTreeMap<OsString, OsString> = std::env::vars_os().collect();
    for (name, value) in command.get_envs() {
        match value {
            Some(value) => all.insert(name.to_owned(), value.to_owned()),
            None => all.remove(name),
        };
    }
    all.into_iter()
        .map(|(name, value)| [name, value].join(OsStr::new("=")))
}

fn leak(text: impl AsRef<OsStr>) -> Option<*const c_char> {
    Some(CString::new(text.as_ref().as_bytes()).ok()?.into_raw())
}

fn leak_all(texts: impl Iterator<Item = impl AsRef<OsStr>>) -> Option<*const *const c_char> {
    let list: Option<Vec<_>> = texts.map(leak).chain([Some(ptr::null())]).collect();
    Some(list?.leak().as_ptr())
}
