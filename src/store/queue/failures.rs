//! The log `failed.log`, which keeps the faults of hooks and background processes for `status` to
//! show.

use jiff::Timestamp;
use serde::Serialize;

use crate::error::Error;
use crate::git::Repo;
use crate::sys::files::{self, MIB};
use crate::sys::redact::redact;

/// Past this size the older half of the log is dropped.
const MAX_LOG_BYTES: u64 = MIB;
/// An entry quotes at most this many bytes.
pub const QUOTE_LIMIT: usize = 128 * 1024;

#[derive(Debug, Clone, Serialize)]
pub struct Failure {
    pub time: Timestamp,
    pub message: String,
}

pub fn record(repo: &Repo, error: &Error) {
    record_with(repo, error, "");
}

/// Logs the error with `quote` indented below it, and says whether that worked.
pub fn record_with(repo: &Repo, error: &Error, quote: &str) -> bool {
    log::debug!("{}", error.line());
    let path = repo.shared_state("failed.log");
    let message: String = error.line().chars().take(2000).collect();
    let entry = quote.lines().fold(
        format!("{:.0} {message}\n", Timestamp::now()),
        |entry, line| entry + "\t" + line + "\n",
    );
    files::append_bounded(&path, redact(&entry).as_bytes(), MAX_LOG_BYTES).is_ok()
}

/// Returns the log's entries, oldest first.
pub fn recent(repo: &Repo) -> Vec<Failure> {
    let bytes = files::read(&repo.shared_state("failed.log"), 2 * MAX_LOG_BYTES)
        .ok()
        .flatten()
        .unwrap_or_default();
    let parse = |line: &str| {
        let (time, message) = line.split_once(' ')?;
        Some(Failure {
            time: time.parse().ok()?,
            message: message.to_owned(),
        })
    };
    String::from_utf8_lossy(&bytes)
        .lines()
        .filter_map(parse)
        .collect()
}

/// Returns why a background process that began after `start` failed.
pub fn last_since(repo: &Repo, start: Timestamp) -> Error {
    // A process that cannot write to the state folder cannot log that either.
    let folder = repo.shared_state("");
    if let Err(cause) = files::probe(&folder)
        && folder.exists()
    {
        return Error::io("write to", repo.relative(&folder), &cause);
    }
    let last = recent(repo)
        .pop()
        .filter(|failure| failure.time.as_second() >= start.as_second());
    Error::new(last.map_or_else(
        || "the worker stopped early".to_owned(),
        |failure| failure.message,
    ))
    .hint("see: git ultragit status")
}
