//! `failed.log`: faults that happened where nobody was watching.

use jiff::Timestamp;
use serde::Serialize;

use crate::error::Error;
use crate::git::Repo;
use crate::sys::files::{self, MIB};
use crate::sys::redact::redact;

/// Past this size the older half of the log is dropped.
const LIMIT: u64 = MIB;
/// The most that an entry quotes.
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
    files::append_bounded(&path, redact(&entry).as_bytes(), LIMIT).is_ok()
}

/// The log's entries, oldest first.
pub fn recent(repo: &Repo) -> Vec<Failure> {
    let bytes = files::read(&repo.shared_state("failed.log"), 2 * LIMIT)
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

/// Why a background process that began after `start` failed.
pub fn last_since(repo: &Repo, start: Timestamp) -> Error {
    // Then it could not log its reason either.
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
