//! Fetches a remote's notes and merges them into ours. `merged.json` records how far each fetched
//! ref is merged, so only new notes cost work.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Sync, remotes};
use crate::error::{Error, Result};
use crate::git::{CommitId, Remote, Repo};
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::queue::{Event, Job, Queue, RemoteTips};
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};

const FILE: &str = "merged.json";
/// At most this many notes from one merge are followed through earlier rewrites.
const MAX_FOLLOWED_NOTES: usize = 5000;

/// What a remote had when we last asked.
pub struct RemoteView {
    pub notes: Option<CommitId>,
    /// Commits of ours that the remote has, along with their ancestors.
    pub tips: Vec<CommitId>,
}

/// How far one fetched ref is merged. It holds only while our notes still derive from `into`.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Merged {
    tip: CommitId,
    into: Option<CommitId>,
}

impl Sync<'_> {
    /// Fetches and merges the remote's notes. `meanwhile` runs while the remote is being reached.
    pub(super) fn fetch(
        &mut self,
        remote: &Remote<'_>,
        meanwhile: &dyn Fn(),
    ) -> Result<RemoteView> {
        let (repo, name) = (self.repo, self.config.notes_ref());
        let synced = remotes::synced_ref(remote, self.config);
        let refs = remote
            .list_while(&[name, "refs/heads/*", "refs/tags/*"], meanwhile)
            .map_err(|error| {
                error.hint("your notes are safe here; when it is back, run: git ultragit sync")
            })?;
        let is_missing =
            |branch: &&String| refs.get(*branch).is_some_and(|tip| !repo.has_commit(*tip));
        let branches = || {
            refs.keys()
                .filter(|branch| branch.starts_with("refs/heads/"))
        };
        let new_notes = refs
            .get(name)
            .filter(|tip| repo.read_ref(&synced).ok().flatten() != Some(**tip))
            .map(|_| format!("+{name}:{synced}"));
        // Branches are fetched without moving any ref, so that a forge's squash is seen. A branch
        // may be deleted meanwhile.
        let wanted: Vec<String> = branches()
            .filter(|branch| is_missing(branch) && remote.tracks(branch))
            .cloned()
            .chain(new_notes.clone())
            .collect();
        if !wanted.is_empty()
            && (wanted.len() == new_notes.iter().len() || remote.fetch(&wanted).is_err())
            && new_notes.is_some()
        {
            remote.fetch(new_notes.as_slice())?;
        }

        // Where the remote is ahead of what we have, our tracking branch still shows what it has.
        let tracked = |branch: &String| {
            repo.read_ref(&branch.replacen(
                "refs/heads",
                &format!("refs/remotes/{}", remote.name),
                1,
            ))
            .ok()?
        };
        let heads = branches().filter_map(|branch| {
            if is_missing(&branch) {
                tracked(branch)
            } else {
                refs.get(branch).copied()
            }
        });
        let mut tips: Vec<CommitId> = heads.collect();
        RemoteTips::load(repo).save(repo, remotes::key(remote), &tips)?;
        tips.extend(
            refs.iter()
                .filter(|(tag, id)| tag.starts_with("refs/tags/") && repo.has_commit(**id))
                .map(|(_, id)| *id),
        );

        let (merged, warnings) = merge_fetched(repo, self.config, self.env)?;
        self.outcome.merged += merged;
        self.outcome.warnings.extend(warnings);
        Ok(RemoteView {
            notes: if refs.contains_key(name) {
                repo.read_ref(&synced)?
            } else {
                None
            },
            tips,
        })
    }
}

/// Tells whether any fetch has brought notes that are not merged yet.
pub fn has_unmerged(repo: &Repo, config: &Config) -> Result<bool> {
    Ok(!unmerged(repo, config)?.is_empty())
}

/// Returns each fetched ref with news: its name, its tip, and the tip that is merged already.
fn unmerged(repo: &Repo, config: &Config) -> Result<Vec<(String, CommitId, Option<CommitId>)>> {
    let suffix = format!("/{}", remotes::leaf(config));
    let fetched: Vec<_> = repo
        .refs_under(remotes::PREFIX)?
        .into_iter()
        .filter(|(name, _)| name.ends_with(&suffix))
        .collect();
    if fetched.is_empty() {
        return Ok(Vec::new());
    }
    let (ours, merged) = (repo.read_ref(config.notes_ref())?, load(repo));
    let store = Store::new(repo, config.notes_ref());
    let holds = |merged: &&Merged| {
        repo.has_commit(merged.tip)
            && merged
                .into
                .is_none_or(|into| ours.is_some_and(|ours| store.derives_from(ours, into)))
    };
    // A ref that is new to us has most in common with another that is merged.
    let done = |name: &String| merged.get(name).filter(holds).map(|merged| merged.tip);
    let any = || fetched.iter().find_map(|(name, _)| done(name));
    Ok(fetched
        .iter()
        .filter(|(name, tip)| done(name) != Some(*tip))
        .map(|(name, tip)| (name.clone(), *tip, done(name).or_else(any)))
        .collect())
}

/// Merges all fetched notes. Returns how many of ours changed, and why any were passed over.
pub fn merge_fetched(repo: &Repo, config: &Config, env: &Env) -> Result<(usize, Vec<Error>)> {
    let _lock = lock(repo)?;
    let store = Store::new(repo, config.notes_ref());
    let (mut changed, mut warnings) = (0, BTreeMap::new());
    for (name, tip, done) in unmerged(repo, config)? {
        repo.fetch_missing(done, tip)?;
        let theirs = store.at(Some(tip))?;
        let news = theirs.differences(&store.at(done)?)?;
        store.record_loose_objects(tip, news.len());
        let taken = store.take_from(&theirs, &news)?;
        changed += taken.changed;
        warnings.extend(taken.refused);
        if !taken.with_reasons.is_empty() {
            let commits = taken
                .with_reasons
                .into_iter()
                .take(MAX_FOLLOWED_NOTES)
                .collect();
            Queue::new(repo).push(&Job::new(config, Event::Arrived { commits }), env)?;
        }
        let into = repo.read_ref(config.notes_ref())?;
        save(repo, name, Merged { tip, into })?;
    }
    Ok((changed, warnings.into_values().collect()))
}

/// Moves the ref `synced` to a commit that we have pushed. That commit adds only notes from our
/// notes commit `ours`, so it counts as merged if the remote's earlier notes are.
pub(super) fn record_pushed(
    repo: &Repo,
    config: &Config,
    synced: String,
    tip: CommitId,
    ours: Option<CommitId>,
) -> Result<()> {
    let _lock = lock(repo)?;
    let is_merged = !has_unmerged(repo, config)?;
    repo.swap_ref(&synced, repo.read_ref(&synced)?, tip)?;
    if is_merged {
        save(repo, synced, Merged { tip, into: ours })?;
    }
    Ok(())
}

fn lock(repo: &Repo) -> Result<Lock> {
    Lock::take(&repo.shared_state("merge.lock"), Duration::from_secs(600))
}

fn save(repo: &Repo, name: String, merged: Merged) -> Result<()> {
    let mut all = load(repo);
    all.insert(name, merged);
    files::write_json(&repo.shared_state(FILE), &all)
}

fn load(repo: &Repo) -> BTreeMap<String, Merged> {
    files::read_json_or_default(&repo.shared_state(FILE))
}
