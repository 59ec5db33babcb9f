//! Finds the commits whose messages record or acknowledge an assumption.
//!
//! That means reading every message, which takes a second for 80,000 of them. It is done once: the
//! list is cached, and extended by the commits that are new on any branch. A reader of one file
//! needs only the commits that are as young as that file's lines, so a scan can stop early. The
//! next one that needs more goes on from there.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use bstr::{ByteSlice, Finder};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::git::{Ancestors, CommitId, Repo, StoredCommit, StoredCommits};
use crate::sys::cache;

pub const ASSUMES: &str = "assumes";
pub const ACK_TRAILER: &str = "ultragit-ack:";
const KEYWORDS: [&str; 2] = [ASSUMES, ACK_TRAILER];
const CACHE_FILE: &str = "cache/message-scan";
/// Switching among this many branches reads no message twice.
const MAX_TIPS: usize = 16;
/// Reading this many messages takes a few hundredths of a second. A first scan does so in any case.
const BATCH_MESSAGES: usize = 3000;
/// The date that asks for all of history.
pub const EVER: i64 = i64::MIN;

#[derive(Default, Serialize, Deserialize)]
pub struct Scanned {
    history_version: String,
    /// The messages of these commits and of their ancestors have been read. The latest is last.
    tips: Vec<CommitId>,
    /// The exception: these commits and their ancestors are still to be read.
    rest: Vec<CommitId>,
    /// All such commits that the tips reach, as far as they were read.
    pub commits: BTreeSet<CommitId>,
    /// Whether the deadline came before all that was asked for was read.
    #[serde(skip)]
    pub is_cut_short: bool,
    /// Whether this was the first scan, so that all of `commits` are in its tip's history.
    #[serde(skip)]
    pub is_first: bool,
}

/// One run through the messages behind a tip that are not read yet.
pub struct Scan<'r> {
    repo: &'r Repo,
    commits: &'r StoredCommits<'r>,
    tip: CommitId,
}

impl Scanned {
    /// Has the messages read that were committed at or after the date `since`.
    pub fn since(
        repo: &Repo,
        tip: CommitId,
        since: i64,
        deadline: Option<Instant>,
    ) -> Result<Self> {
        let commits = repo.stored_commits()?;
        Scan::new(repo, &commits, tip).run(&since.into(), deadline)
    }

    /// Returns whether the tip is new.
    fn add_tip(&mut self, scan: &Scan<'_>) -> Result<bool> {
        let Scan { repo, commits, tip } = *scan;
        if self.tips.contains(&tip) {
            return Ok(false);
        }
        self.tips.retain(|tip| repo.has_commit(*tip));
        if self.tips.is_empty() {
            self.rest = vec![tip];
        } else {
            for id in repo.walk_all(&[tip], &self.tips)? {
                self.read(&commits.get(id)?);
            }
        }
        let parents = repo.commit(tip)?.parents;
        self.tips.retain(|tip| !parents.contains(tip));
        self.tips.push(tip);
        (self.tips).drain(..self.tips.len().saturating_sub(MAX_TIPS));
        Ok(true)
    }

    fn read(&mut self, commit: &StoredCommit) {
        // The keywords are ASCII, which reads the same in every encoding that git can use.
        let message = commit.message.to_ascii_lowercase();
        static FINDERS: LazyLock<[Finder<'_>; 2]> = LazyLock::new(|| KEYWORDS.map(Finder::new));
        if FINDERS.iter().any(|word| word.find(&message).is_some())
            && has_keyword_line(&message.to_str_lossy())
        {
            self.commits.insert(commit.id);
        }
    }
}

impl<'r> Scan<'r> {
    pub fn new(repo: &'r Repo, commits: &'r StoredCommits<'r>, tip: CommitId) -> Self {
        Self { repo, commits, tip }
    }

    pub fn has_run(repo: &Repo) -> bool {
        repo.shared_state(CACHE_FILE).exists()
    }

    /// Another thread may raise `since` while this runs.
    pub fn run(&self, since: &AtomicI64, deadline: Option<Instant>) -> Result<Scanned> {
        let repo = self.repo;
        let (file, history_version) = (repo.shared_state(CACHE_FILE), repo.history_version());
        // An amended tip may have been pruned before its turn came, and its ancestors would be missed.
        let is_valid = |it: &Scanned| {
            it.history_version == history_version && it.rest.iter().all(|id| repo.has_commit(*id))
        };
        let stored = cache::load(&file).filter(is_valid);
        let mut scanned = stored.unwrap_or(Scanned {
            history_version,
            is_first: true,
            ..Scanned::default()
        });
        let least = if scanned.is_first { BATCH_MESSAGES } else { 0 };
        let is_new = scanned.add_tip(self)?;

        let (mut ancestors, mut count) = (Ancestors::of(repo, &scanned.rest)?, 0);
        let is_wanted = |ancestors: &Ancestors, count| {
            let next = ancestors.next_time();
            next.is_some_and(|time| count < least || time >= since.load(Ordering::Relaxed))
        };
        while is_wanted(&ancestors, count) && !scanned.is_cut_short {
            // libgit2 keeps all that it reads, and slows down badly once its cache is full. So
            // each later batch has a repository of its own, and takes its cache with it.
            let own = (count > 0).then(|| repo.location().open()).transpose()?;
            let own = own.as_ref().map(Repo::stored_commits).transpose()?;
            let end = count + BATCH_MESSAGES;
            while count < end
                && is_wanted(&ancestors, count)
                && let Some(commit) = ancestors.take(own.as_ref().unwrap_or(self.commits))?
            {
                scanned.read(&commit);
                count += 1;
            }
            let is_late = deadline.is_some_and(|it| Instant::now() > it);
            scanned.is_cut_short = is_late && is_wanted(&ancestors, count);
        }
        scanned.rest = ancestors.rest();
        if is_new || count > 0 {
            cache::store(&file, &scanned);
        }
        Ok(scanned)
    }
}

/// The warning of a question that had no time for all of history.
pub fn unfinished() -> Error {
    Error::new("this history is long, so what its older commits record is not read yet")
        .hint("ask again in a few seconds")
}

/// Rules out the many messages that only use the word in passing. `message` is in lower case.
fn has_keyword_line(message: &str) -> bool {
    lines(message).any(|line| KEYWORDS.iter().any(|word| line.starts_with(word)))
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
        assert!(!has_keyword_line("fix\n\nthe caller assumes it."));
        assert!(has_keyword_line(r"fix\n\nassumes: x is 1"));
    }
}
