//! Finds the git command that ran a hook, among this process's ancestors.
//!
//! Hooks need it to read git's options, and to wait for the end of a push, for which git has no
//! hook.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

/// Returns the nearest process above this one that is git, other than `git ultragit` or `git hook`.
#[cfg(unix)]
pub fn enclosing_git() -> Option<u32> {
    let ancestors =
        std::iter::successors(describe(std::os::unix::process::parent_id()), |process| {
            describe(process.parent)
        });
    let is_git = |process: &Process| {
        let name = process
            .arguments
            .first()
            .and_then(|program| program.rsplit('/').next())
            .unwrap_or_default();
        matches!(name, "git" | "git-push")
            && !process
                .arguments
                .get(1)
                .is_some_and(|verb| verb == "ultragit" || verb == "hook")
    };
    ancestors.take(20).find(is_git).map(|process| process.id)
}

#[cfg(not(unix))]
pub fn enclosing_git() -> Option<u32> {
    None
}

/// Returns the enclosing git's command line, or nothing if it cannot be seen.
pub fn enclosing_git_arguments() -> Vec<String> {
    enclosing_git()
        .and_then(describe)
        .map_or_else(Vec::new, |process| process.arguments)
}

/// Returns when the process has ended, or after `timeout`. With no process to watch, it allows a push some seconds.
pub fn wait_for_exit(id: Option<u32>, timeout: Duration) {
    let started = Instant::now();
    let is_running = || {
        id.map_or(started.elapsed() < Duration::from_secs(10), |id| {
            describe(id).is_some_and(|process| !process.has_ended)
        })
    };
    while is_running() && started.elapsed() < timeout {
        std::thread::sleep(
            (started.elapsed() / 10).clamp(Duration::from_millis(5), Duration::from_secs(1)),
        );
    }
}

#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix lists processes"))]
struct Process {
    id: u32,
    parent: u32,
    has_ended: bool,
    arguments: Vec<String>,
}

fn describe(id: u32) -> Option<Process> {
    let fields = if Path::new("/proc/self/stat").exists() {
        from_proc(id)?
    } else {
        from_ps(id)?
    };
    let ([state, parent], arguments) = fields.split_first_chunk()?;
    Some(Process {
        id,
        parent: parent.parse().ok()?,
        has_ended: state.starts_with('Z'),
        arguments: arguments.to_vec(),
    })
}

/// Reads a process's state, its parent and then its command line from `/proc`.
fn from_proc(id: u32) -> Option<Vec<String>> {
    let read = |name: &str| {
        let bytes = std::fs::read(format!("/proc/{id}/{name}")).ok()?;
        Some(String::from_utf8_lossy(&bytes).into_owned())
    };
    let (stat, command) = (read("stat")?, read("cmdline")?);
    // The fields follow the program's name, which is in brackets and may hold anything.
    let fields = stat.rsplit_once(')')?.1.split_whitespace().take(2);
    Some(
        fields
            .chain(command.split('\0'))
            .map(str::to_owned)
            .collect(),
    )
}

/// Reads the same fields with `ps`, for systems that have no `/proc`.
fn from_ps(id: u32) -> Option<Vec<String>> {
    let listing = Command::new("ps")
        .args(["-o", "state=", "-o", "ppid=", "-o", "command=", "-p"])
        .arg(id.to_string())
        .output()
        .ok()?;
    let text = String::from_utf8_lossy(&listing.stdout);
    Some(text.split_whitespace().map(str::to_owned).collect())
}
