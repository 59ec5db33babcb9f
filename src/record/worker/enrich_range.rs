//! The model's part of a backfill. Each note is stored as it arrives, so an interrupt wastes only the requests in flight.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::model_lane::{ask, store};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::record::annotate::backfill::{Tally, in_parallel};
use crate::record::annotate::model::{Model, Question};
use crate::record::provider::{Fault, FaultKind};
use crate::store::config::Config;
use crate::store::notes::Store;

const IN_FLIGHT: usize = 4;
/// After this many outages in a row the run stops.
const OUTAGES: usize = 3;

/// The commits that no model has annotated yet.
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
        let is_hopeless = match &answer {
            Ok(Some(_)) => {
                outages.store(0, Ordering::Relaxed);
                false
            }
            Ok(None) => false,
            Err(fault) => match fault.kind {
                FaultKind::Setup => true,
                FaultKind::Transient => outages.fetch_add(1, Ordering::Relaxed) + 1 >= OUTAGES,
                FaultKind::Reply => false,
            },
        };
        stopped.fetch_or(is_hopeless, Ordering::Relaxed);
        // Stored by the thread that asked, so that replies never pile up in memory.
        match answer {
            Ok(Some((note, grounding))) => {
                store(repo, config, commit, note).map(|()| Ok(Some(grounding)))
            }
            Ok(None) => Ok(Ok(None)),
            Err(fault) => Ok(Err(fault)),
        }
    };
    in_parallel(repo, commits, IN_FLIGHT, work, |commit, answer| {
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
    })?;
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
    in_parallel(repo, commits, IN_FLIGHT, work, |_, size| {
        tick();
        let (requests, tokens) = size.ok().flatten().unwrap_or_default();
        tally.requests += requests;
        tally.estimated_tokens += tokens;
        Ok(())
    })
}
