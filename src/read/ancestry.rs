//! Says whether a commit is in a history, without walking that history on every call.
//!
//! The commits that one tip reaches are cached as a sorted list. For a tip near that one, only
//! the commits between the two are walked.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use super::message_scan;
use super::view::View;
use crate::error::Result;
use crate::git::{Ancestors, CommitId, Repo};
use crate::sys::cache;

const FILE: &str = "cache/ancestry";
/// The stored list is brought up to date when the tip has moved further than this.
const MAX_DRIFT: usize = 200;
/// Listing 80,000 commits takes up to a second, so a question that is slow already leaves it to the
/// background.
const MIN_TIME_TO_LIST: Duration = Duration::from_millis(800);
const RECENT_COMMITS: usize = 3000;

#[derive(Default)]
pub struct Ancestry {
    /// The first eight bytes of each commit that an earlier tip reached, sorted.
    stored: Vec<u64>,
    /// The commits that only today's tip reaches.
    gained: HashSet<u64>,
    /// The commits that only the earlier tip reached.
    lost: HashSet<u64>,
    /// Whether a deadline left the older commits out.
    pub is_partial: bool,
}

impl Ancestry {
    pub fn of(view: &View<'_>, tip: CommitId, deadline: Option<Instant>) -> Result<Self> {
        let repo = view.repo;
        if let Some(cached) = Self::from_cache(repo, tip) {
            return Ok(cached);
        }
        if deadline.is_some_and(|deadline| Instant::now() + MIN_TIME_TO_LIST > deadline) {
            return Self::recent(view, tip);
        }
        let mut stored: Vec<u64> = repo.ancestors(tip)?.into_iter().map(key).collect();
        stored.sort_unstable();
        let mut bytes = format!("{tip} {}\n", repo.history_version()).into_bytes();
        bytes.extend(stored.iter().flat_map(|key| key.to_be_bytes()));
        cache::write(&repo.shared_state(FILE), bytes);
        Ok(Self {
            stored,
            ..Self::default()
        })
    }

    /// Only the latest commits, for a question that has no time to list them all.
    fn recent(view: &View<'_>, tip: CommitId) -> Result<Self> {
        let commits = view.repo.stored_commits()?;
        let (mut ancestors, mut recent) = (Ancestors::of(view.repo, &[tip])?, Self::default());
        while recent.gained.len() < RECENT_COMMITS
            && let Some(commit) = ancestors.take(&commits)?
        {
            recent.gained.insert(key(commit.id));
        }
        recent.is_partial = ancestors.next_time().is_some();
        if recent.is_partial {
            view.warn(message_scan::unfinished());
        }
        Ok(recent)
    }

    fn from_cache(repo: &Repo, tip: CommitId) -> Option<Self> {
        let bytes = cache::read(&repo.shared_state(FILE))?;
        let (header, body) = bstr::ByteSlice::split_once_str(&bytes[..], "\n")?;
        let stored: Vec<u64> = body
            .as_chunks()
            .0
            .iter()
            .map(|key| u64::from_be_bytes(*key))
            .collect();
        let (old, version) = std::str::from_utf8(header).ok()?.split_once(' ')?;
        let old = CommitId::parse(old)
            .filter(|old| repo.has_commit(*old) && version == repo.history_version())?;
        let only = |from, hidden| {
            Some(
                repo.walk(&[from], &[hidden], MAX_DRIFT)
                    .ok()
                    .filter(|ids| ids.len() < MAX_DRIFT)?
                    .into_iter()
                    .map(key)
                    .collect(),
            )
        };
        Some(Self {
            gained: only(tip, old)?,
            lost: only(old, tip)?,
            stored,
            is_partial: false,
        })
    }

    pub fn contains(&self, commit: CommitId) -> bool {
        let key = key(commit);
        self.gained.contains(&key)
            || !self.lost.contains(&key) && self.stored.binary_search(&key).is_ok()
    }
}

fn key(commit: CommitId) -> u64 {
    commit
        .bytes()
        .first_chunk()
        .map_or(0, |head| u64::from_be_bytes(*head))
}
