//! Has a model annotate a range of commits, for a backfill.
//!
//! A few requests run in parallel. Each note is stored as it arrives, so an interrupt wastes only
//! the requests that are under way.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::model_lane::{ask, store};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::record::annotate::backfill::{Tally, in_parallel};
use crate::record::annotate::model::{Model, Question};
use crate::record::provider::{Fault, FaultKind};
use crate::store::config::Config;
use crate::store::notes::Store;

const MAX_PARALLEL_REQUESTS: usize = 4;
/// After this many outages in a row the run stops.
const MAX_OUTAGES: usize = 3;

/// Returns the commits that no model has annotated yet.
pub fn unenriched(repo: &Repo, config: &Config, commits: &[CommitId]) -> Result<Vec<CommitId>> {
    let notes = Store::new(repo, config.notes_ref()).snapshot()?;
    Ok(commits
        .iter()
        .copied()
        .filter(|commit| {
            notes
                .get(*commit)
                .is_ok_and(|note| note.is_none_or(|note| !note.is_enriched()))
        })
        .collect())
}

/// Asks the model about each commit, and calls `tick` as each one is finished.
pub fn enrich(
    repo: &Repo,
    config: &Config,
    model: &Model,
    commits: &[CommitId],
    tally: &mut Tally,
    tick: impl Fn(),
) -> Result<()> {
    // Requests in flight are paid for, so stopping only keeps new ones from starting.
    let stopped = AtomicBool::new(false);
    let outages = AtomicUsize::new(0);
    let work = |repo: &Repo, commit| {
        let answer = if stopped.load(Ordering::Relaxed) {
            Ok(None)
        } else {
            ask(repo, config, model, commit, false)
        };
        let must_stop = match &answer {
            Ok(Some(_)) => {
                outages.store(0, Ordering::Relaxed);
                false
            }
            Ok(None) => false,
            Err(fault) => match fault.kind {
                FaultKind::Setup => true,
                FaultKind::Transient => outages.fetch_add(1, Ordering::Relaxed) + 1 >= MAX_OUTAGES,
                FaultKind::Reply => false,
            },
        };
        stopped.fetch_or(must_stop, Ordering::Relaxed);
        // Stored by the thread that asked, so that replies never pile up in memory.
        match answer {
            Ok(Some((note, grounding))) => {
                store(repo, config, commit, note).map(|()| Ok(Some(grounding)))
            }
            Ok(None) => Ok(Ok(None)),
            Err(fault) => Ok(Err(fault)),
        }
    };
    in_parallel(
        repo,
        commits,
        MAX_PARALLEL_REQUESTS,
        work,
        |commit, answer| {
            tick();
            match answer? {
                Ok(None) => {}
                Ok(Some(grounding)) => {
                    tally.enriched += 1;
                    tally.grounded += usize::from(grounding.is_full());
                }
                Err(Fault { error, .. }) => {
                    tally.fail(error.during(format_args!("cannot enrich {}", commit.short())));
                }
            }
            Ok(())
        },
    )?;
    if stopped.into_inner() {
        tally.faults.push(
            Error::new("stopped calling the model; the local notes are stored")
                .hint("run the same command again to go on"),
        );
    }
    Ok(())
}

/// Counts what [`enrich`] would send.
pub fn estimate(
    repo: &Repo,
    config: &Config,
    commits: &[CommitId],
    tally: &mut Tally,
    tick: impl Fn(),
) -> Result<()> {
    let work = |repo: &Repo, commit| {
        let stored = Store::new(repo, config.notes_ref())
            .snapshot()?
            .get(commit)?;
        Ok(Question::new(repo, config, commit, stored, false)?
            .map(|question| (question.requests(), question.estimated_tokens())))
    };
    in_parallel(repo, commits, MAX_PARALLEL_REQUESTS, work, |_, size| {
        tick();
        let (requests, tokens) = size.ok().flatten().unwrap_or_default();
        tally.requests += requests;
        tally.estimated_tokens += tokens;
        Ok(())
    })
}
