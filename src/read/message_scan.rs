//! Finds the commits whose messages record or acknowledge an assumption.
//!
//! That means reading every message, which takes a second for 80,000 of them. It is done once: the
//! list is cached, and extended by the commits that are new on any branch.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::thread::JoinHandle;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::sys::cache;

pub const ASSUMES: &str = "assumes";
pub const ACK_TRAILER: &str = "ultragit-ack:";
const KEYWORDS: [&str; 2] = [ASSUMES, ACK_TRAILER];
const CACHE_FILE: &str = "cache/assumption-messages";
/// Switching among this many branches reads no message twice.
const MAX_TIPS: usize = 16;

#[derive(Default, Serialize, Deserialize)]
struct Scanned {
    history_version: String,
    /// The messages of these commits and of their ancestors have been read. The latest is last.
    tips: Vec<CommitId>,
    commits: BTreeSet<CommitId>,
}

/// A scan that can be started early, to run beside other work.
#[derive(Default)]
pub struct MessageScan(Cell<Option<JoinHandle<Result<BTreeSet<CommitId>>>>>);

impl MessageScan {
    /// Only the first scan of a repository is worth a thread.
    pub fn start(&self, repo: &Repo, tip: CommitId) {
        if !repo.shared_state(CACHE_FILE).exists() {
            let location = repo.location().clone();
            let thread = std::thread::Builder::new().spawn(move || scan(&location.open()?, tip));
            self.0.set(thread.ok());
        }
    }

    pub fn finish(&self, repo: &Repo, tip: CommitId) -> Result<BTreeSet<CommitId>> {
        let early = self.0.take().and_then(|thread| thread.join().ok());
        early.unwrap_or_else(|| scan(repo, tip))
    }
}

/// All such commits that `tip` reaches, and some of other branches.
pub fn scan(repo: &Repo, tip: CommitId) -> Result<BTreeSet<CommitId>> {
    let (file, version) = (repo.shared_state(CACHE_FILE), repo.history_version());
    let stored = cache::load(&file).filter(|it: &Scanned| it.history_version == version);
    let mut scanned = stored.unwrap_or_default();
    let tips = &mut scanned.tips;
    if tips.contains(&tip) {
        return Ok(scanned.commits);
    }
    tips.retain(|tip| repo.has_commit(*tip));
    let found = repo.messages_with(&KEYWORDS, tip, tips.clone());
    for (commit, message) in found.map_err(|it| it.during("cannot read the commit messages"))? {
        if has_keyword_line(&message) {
            scanned.commits.insert(commit);
        }
    }
    let parents = repo.commit(tip)?.parents;
    tips.retain(|tip| !parents.contains(tip));
    tips.push(tip);
    tips.drain(..tips.len().saturating_sub(MAX_TIPS));
    scanned.history_version = version;
    cache::store(&file, &scanned);
    Ok(scanned.commits)
}

/// Rules out the many messages that only use the word in passing.
fn has_keyword_line(message: &str) -> bool {
    lines(&message.to_lowercase()).any(|line| KEYWORDS.iter().any(|word| line.starts_with(word)))
}

/// The lines without indentation and list marks. A shell's quotes may have left a literal `\n`.
pub fn lines(message: &str) -> impl Iterator<Item = &str> {
    let lines = message
        .split(['\n', '\r'])
        .flat_map(|line| line.split(r"\n"));
    lines.map(|line| line.trim_start().trim_start_matches(['-', '*', ' ']))
}

#[cfg(test)]
mod tests {
    use super::has_keyword_line;

    #[test]
    fn the_word_in_passing_is_of_no_interest() {
        assert!(!has_keyword_line("Fix\n\nThe caller assumes it."));
        assert!(has_keyword_line(r"Fix\n\nAssumes: X is 1"));
    }
}
