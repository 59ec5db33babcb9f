//! Says whether a commit is in a history, without walking that history on every call.
//!
//! The commits that one tip reaches are cached as a sorted list. For a tip near that one, only
//! the commits between the two are walked.

use std::collections::HashSet;

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::sys::cache;

const FILE: &str = "cache/ancestry";
/// The stored list is brought up to date when the tip has moved further than this.
const MAX_DRIFT: usize = 200;

#[derive(Default)]
pub struct Ancestry {
    /// The first eight bytes of each commit that an earlier tip reached, sorted.
    stored: Vec<u64>,
    /// The commits that only today's tip reaches.
    gained: HashSet<u64>,
    /// The commits that only the earlier tip reached.
    lost: HashSet<u64>,
}

impl Ancestry {
    /// A history that cannot be listed counts as empty.
    pub fn of(repo: &Repo, tip: CommitId) -> Self {
        Self::listed(repo, tip).unwrap_or_default()
    }

    pub fn listed(repo: &Repo, tip: CommitId) -> Result<Self> {
        if let Some(cached) = Self::from_cache(repo, tip) {
            return Ok(cached);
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
