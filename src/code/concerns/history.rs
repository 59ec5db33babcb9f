//! Loads the footprints of recent commits, and caches them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::footprint::{Footprint, HISTORY_DEPTH};
use super::set::hash;
use crate::git::{CommitId, Repo};
use crate::sys::files;

const TIMEOUT: Duration = Duration::from_secs(2);
/// How far back to look for the commit that the cache was made at.
const MAX_CACHE_AGE_COMMITS: usize = 50;

#[derive(Serialize, Deserialize)]
struct Cache {
    tip: CommitId,
    commits: Vec<CachedFootprint>,
}

/// The fields of a `Footprint`. It cannot derive the traits of serde itself, because the
/// measurement compiles it without any crate.
type CachedFootprint = (Vec<u32>, Vec<u32>, bool);

/// Returns the footprint of each recent commit, newest first.
pub fn load(repo: &Repo, base: CommitId) -> Vec<Footprint> {
    let footprint = |(files, folders, has_test)| Footprint {
        files,
        folders,
        has_test,
    };
    let commits = refresh_cache(repo, base);
    commits.into_iter().map(footprint).collect()
}

/// Brings the cache up to `base`, and returns its commits.
fn refresh_cache(repo: &Repo, base: CommitId) -> Vec<CachedFootprint> {
    // Each worktree has its own file, or worktrees on different branches would evict each other's.
    let worktree = hash(repo.git_dir().as_os_str().as_encoded_bytes());
    let path = repo.shared_state(&format!("cache/co-change-{worktree:08x}.json"));
    let parent = |id: &CommitId| repo.commit(*id).ok()?.parents.first().copied();
    let cached = files::read_json::<Cache>(&path).ok().flatten();
    let cached = cached.filter(|cache| {
        std::iter::successors(Some(base), parent)
            .take(MAX_CACHE_AGE_COMMITS)
            .any(|id| id == cache.tip)
    });
    let mut commits = match cached {
        Some(cache) if cache.tip == base => return cache.commits,
        Some(cache) => [log(repo, &format!("{}..{base}", cache.tip)), cache.commits].concat(),
        None => log(repo, &base.to_string()),
    };
    commits.truncate(HISTORY_DEPTH);
    let cache = Cache { tip: base, commits };
    if let Err(error) = files::write_compact_json(&path, &cache) {
        log::debug!("cannot cache the history: {error}");
    }
    cache.commits
}

/// Returns the footprint of each commit in `range`. The result is empty when git fails or is
/// slow, since the other signals work without history.
fn log(repo: &Repo, range: &str) -> Vec<CachedFootprint> {
    let convert = |paths: &mut dyn Iterator<Item = &[u8]>| {
        let footprint = Footprint::of(paths);
        (footprint.files, footprint.folders, footprint.has_test)
    };
    repo.map_changed_paths(range, HISTORY_DEPTH, TIMEOUT, convert)
        .unwrap_or_default()
}
