//! Writes local notes for a whole range of commits, in several threads and in batches.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;

use serde::Serialize;

use super::local::{self, Draft};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::{Note, Operation};
use crate::store::config::Config;
use crate::store::index::Index;
use crate::store::notes::Store;

/// A batch is one ref update, and the most that an interrupt can cost.
const BATCH_NOTES: usize = 500;
const BATCH_REGIONS: usize = 20_000;
/// Each thread may hold a large syntax tree.
const MAX_THREADS: usize = 4;

/// One of several disjoint shares of the commits.
#[derive(Debug, Clone, Copy)]
pub struct Shard {
    number: u32,
    of: u32,
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(number, of)| {
            Some(Self {
                number: number.parse().ok()?,
                of: of.parse().ok()?,
            })
        });
        let shard = shard.filter(|shard| (1..=shard.of).contains(&shard.number));
        shard.ok_or_else(|| {
            Error::usage(format!(
                "--shard takes K/N with K from 1 to N, not '{text}'"
            ))
        })
    }
}

impl Shard {
    /// Tells whether the commit is in this shard. Its id decides, so clones agree whatever notes
    /// each has.
    pub fn holds(self, commit: CommitId) -> bool {
        commit
            .bytes()
            .first_chunk()
            .is_some_and(|head| u32::from_be_bytes(*head) % self.of == self.number - 1)
    }
}

#[derive(Debug, Default, Serialize)]
pub struct Tally {
    pub commits: usize,
    /// New notes; in a dry run, those that would be written.
    pub annotated: usize,
    /// Commits that had a note before.
    pub existing: usize,
    /// Commits that the filter gives no note.
    pub skipped: usize,
    /// Notes that a model added to, and those in which all that it named exists.
    pub enriched: usize,
    pub grounded: usize,
    /// In a dry run, what a model would be sent.
    pub requests: usize,
    pub estimated_tokens: usize,
    pub failed: usize,
    #[serde(skip)]
    pub faults: Vec<Error>,
}

impl Tally {
    pub fn fail(&mut self, error: Error) {
        self.failed += 1;
        self.faults.push(error);
    }
}

/// Annotates the commits that have no note, calling `tick` once for each commit.
pub fn run(
    repo: &Repo,
    config: &Config,
    commits: &[CommitId],
    dry_run: bool,
    tick: impl Fn(),
) -> Result<Tally> {
    let store = Store::new(repo, config.notes_ref());
    let stored = store.snapshot()?;
    let mut tally = Tally {
        commits: commits.len(),
        ..Tally::default()
    };
    let mut missing = Vec::new();
    for &commit in commits {
        match stored.get(commit) {
            Ok(None) => missing.push(commit),
            Ok(Some(_)) => tally.existing += 1,
            Err(error) => tally.fail(error),
        }
    }
    (missing.len()..commits.len()).for_each(|_| tick());

    let flush = |batch: &mut BTreeMap<CommitId, Note>, tally: &mut Tally| -> Result<()> {
        let refused = if dry_run {
            BTreeMap::new()
        } else {
            store.merge_in(batch)?
        };
        tally.annotated += std::mem::take(batch).len() - refused.len();
        refused.into_values().for_each(|error| tally.fail(error));
        Ok(())
    };
    let (mut batch, mut regions) = (BTreeMap::new(), 0);
    let threads = std::thread::available_parallelism()
        .map_or(1, usize::from)
        .min(MAX_THREADS);
    let work = |repo: &Repo, commit| draft(repo, config, commit, dry_run);
    in_parallel(repo, &missing, threads, work, |commit, drafted| {
        tick();
        match drafted {
            Ok(Some(note)) => {
                regions += note.regions.len();
                batch.insert(commit, note);
            }
            Ok(None) => tally.skipped += 1,
            Err(error) => {
                tally.fail(error.during(format_args!("cannot annotate {}", commit.short())))
            }
        }
        if batch.len() >= BATCH_NOTES || regions >= BATCH_REGIONS {
            regions = 0;
            flush(&mut batch, &mut tally)?;
        }
        Ok(())
    })?;
    flush(&mut batch, &mut tally)?;
    if !dry_run {
        // Otherwise the next read would have to wait for this.
        Index::open(repo, store, &store.snapshot()?)?;
    }
    Ok(tally)
}

fn draft(repo: &Repo, config: &Config, id: CommitId, dry_run: bool) -> Result<Option<Note>> {
    let commit = repo.commit(id)?;
    if dry_run {
        let skipped = local::is_skipped(repo, &commit, config)?;
        return Ok((!skipped).then(|| Note::empty(id)));
    }
    Ok(Draft::new(repo, &commit, config, Operation::Backfill, false)?.map(|draft| draft.note))
}

/// Runs `work` on each commit in threads, and `take` on each result here. An error from `take`
/// stops all.
pub fn in_parallel<T: Send>(
    repo: &Repo,
    commits: &[CommitId],
    threads: usize,
    work: impl Fn(&Repo, CommitId) -> Result<T> + Sync,
    mut take: impl FnMut(CommitId, Result<T>) -> Result<()>,
) -> Result<()> {
    let (next, stopped, location) = (AtomicUsize::new(0), AtomicBool::new(false), repo.location());
    let (sender, receiver) = mpsc::sync_channel(64);
    std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads.min(commits.len())) {
            let (next, stopped, work) = (&next, &stopped, &work);
            scope.spawn(move || {
                let repo = location.open();
                while let Some(&commit) = commits
                    .get(next.fetch_add(1, Ordering::Relaxed))
                    .filter(|_| !stopped.load(Ordering::Relaxed))
                {
                    let result = repo
                        .as_ref()
                        .map_err(Error::clone)
                        .and_then(|repo| work(repo, commit));
                    if sender.send((commit, result)).is_err() {
                        break;
                    }
                }
            });
        }
        receiver
            .into_iter()
            .try_for_each(|(commit, result)| take(commit, result))
            .inspect_err(|_| stopped.store(true, Ordering::Relaxed))
    })
}
