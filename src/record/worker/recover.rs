//! Catches up on commits that no hook saw, such as a forge's squash or an applied patch.
//!
//! The branch tips of the last run are remembered, so only the commits that are new since then are
//! looked at. `inherit` finds their sources.

use std::collections::BTreeSet;
use std::time::Duration;

use super::batch::Batch;
use super::report::Report;
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::store::config::Config;
use crate::store::index::Key;
use crate::store::queue::SeenTips;
use crate::sys::files::Lock;

/// The most new commits that are looked at unasked. `annotate RANGE` takes any number.
const MAX_NEW_COMMITS: usize = 1000;
const COMMITS_PER_STEP: usize = 32;
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

/// Looks at the commits that have appeared on any branch since the last call. If another
/// process is doing so, this waits for it, and looks only at what it left.
pub fn recover_new(repo: &Repo, config: &Config, report: &mut Report) -> Result<()> {
    if SeenTips::load(repo) == SeenTips::now(repo)? {
        return Ok(());
    }
    let _lock = Lock::take(&SeenTips::recovery_lock(repo), LOCK_TIMEOUT)?;
    let (before, now) = (SeenTips::load(repo), SeenTips::now(repo)?);
    if before != now {
        let mut new = repo.walk(&now.tips, &before.tips, MAX_NEW_COMMITS)?;
        if new.len() == MAX_NEW_COMMITS {
            // A filter rewrites a history of any length, and its record needs no search.
            let filtered = Batch::new(repo, config)?.filtered_with_notes()?;
            new = BTreeSet::from_iter(new.into_iter().chain(filtered))
                .into_iter()
                .collect();
        }
        recover(repo, config, &new, report)?;
        now.save(repo)?;
    }
    Ok(())
}

/// Gives those of the commits that no hook saw the reasons of their sources.
pub fn recover(
    repo: &Repo,
    config: &Config,
    commits: &[CommitId],
    report: &mut Report,
) -> Result<()> {
    let mut batch = Batch::new(repo, config)?;
    let unseen: Vec<CommitId> = commits
        .iter()
        .copied()
        .filter(|commit| batch.is_unseen(*commit))
        .collect();
    if unseen.is_empty()
        || batch
            .start_search(unseen.len())?
            .index
            .find(Key::AnyReason, 1)
            .is_empty()
    {
        return Ok(());
    }
    let mut needs_fingerprints = false;
    for commits in repo.parents_first(&unseen).chunks(COMMITS_PER_STEP) {
        // Where cheap facts did not settle the last commits, they will not settle these.
        if needs_fingerprints {
            let is_plain = |id: &CommitId| repo.commit(*id).is_ok_and(|it| it.parents.len() <= 1);
            (batch.matcher).prepare_fingerprints(commits.iter().copied().filter(is_plain))?;
        }
        batch.recover_sources(commits);
        let compared = commits
            .iter()
            .filter(|id| batch.matcher.has_fingerprint(**id));
        needs_fingerprints = 2 * compared.count() > commits.len();
    }
    report.recovered += unseen
        .iter()
        .filter(|commit| {
            batch
                .notes
                .new
                .get(commit)
                .is_some_and(|note| !note.contexts.is_empty())
        })
        .count();
    report.faults.extend(batch.finish()?);
    Ok(())
}
