//! The model lane asks a model about each commit that the local lane queued for one.
//!
//! It has a lock of its own, so a slow provider never delays a local note. A task that fails is
//! postponed, and is tried again by a later run.

use std::time::Duration;

use jiff::Timestamp;

use super::batch::Batch;
use super::local_lane::run_local_lane;
use super::report::Report;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::Note;
use crate::record::annotate::model::{Grounding, Model, Question};
use crate::record::provider::{self, Fault, FaultKind, Purpose};
use crate::store::config::{Config, ProviderSetting};
use crate::store::notes::Store;
use crate::store::queue::model_queue::{ModelQueue, Task};
use crate::store::queue::{Queue, failures};
use crate::sys::env::Env;
use crate::sys::files::Lock;

const LOCK_TIMEOUT: Duration = Duration::from_secs(1800);

/// Which tasks a run takes, and what it does about a lane that is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Takes the tasks that are due, unless the lane is running.
    Background,
    /// Waits for the lane, and takes the tasks that are due.
    Wait,
    /// Waits for the lane, and takes every task.
    Drain,
}

/// Tries each open task once. It stops early at a fault that the other tasks would meet too.
pub fn run_model_lane(repo: &Repo, env: &Env, urgency: Urgency, report: &mut Report) -> Result<()> {
    let model_queue = ModelQueue::new(repo);
    let mut tried: Vec<(CommitId, Timestamp)> = Vec::new();
    let open_tasks = |tried: &[(CommitId, Timestamp)]| {
        let is_due = |task: &Task| {
            task.attempts == 0 || task.due <= Timestamp::now() || urgency == Urgency::Drain
        };
        let is_new = |task: &Task| {
            !tried.iter().any(|(commit, due)| {
                *commit == task.commit && (task.attempts > 0 || *due == task.due)
            })
        };
        model_queue
            .jobs()
            .into_iter()
            .filter(|task| is_due(task) && is_new(task))
            .collect::<Vec<_>>()
    };
    // Check the queue again after unlocking: a worker that saw the lock held left its tasks to this
    // one.
    while !open_tasks(&tried).is_empty() {
        let path = model_queue.lock_path();
        let lock = if urgency == Urgency::Background {
            Lock::try_take(&path)?
        } else {
            Some(Lock::take(&path, LOCK_TIMEOUT)?)
        };
        let Some(_lock) = lock else { break };
        for task in open_tasks(&tried) {
            tried.push((task.commit, task.due));
            if !model_queue.holds(task.commit) {
                continue;
            }
            match run_task(repo, env, &task) {
                Ok(is_enriched) => {
                    report.enriched += usize::from(is_enriched);
                    model_queue.finish(&task)?;
                }
                Err(_) if !model_queue.holds(task.commit) => {}
                Err(Fault { kind, error }) => {
                    let error = model_queue.postpone(
                        &task,
                        error.during(format_args!("cannot enrich {}", task.commit.short())),
                    )?;
                    failures::record(repo, &error);
                    report.faults.push(error);
                    // The others would fail the same way.
                    if !matches!(kind, FaultKind::Reply) {
                        return Ok(());
                    }
                }
            }
        }
    }
    Ok(())
}

/// Returns whether a note was stored.
fn run_task(repo: &Repo, env: &Env, task: &Task) -> std::result::Result<bool, Fault> {
    let setup = |error| Fault {
        kind: FaultKind::Setup,
        error,
    };
    let loaded = Config::load(repo, env);
    let now = &loaded.config;
    // The user may have switched the provider off, or corrected a setting, since the commit.
    // On a first try, auto may only mean that the commit was made under `git -c`.
    let is_off =
        now.provider() == ProviderSetting::None || task.attempts > 0 && !now.has_pinned_provider();
    if is_off || !repo.has_commit(task.commit) {
        return Ok(false);
    }
    if let Some(fault) = loaded.faults.first() {
        // The broken setting may be the one that excludes a file.
        return Err(setup(
            fault
                .clone()
                .during("nothing is sent while a setting is broken"),
        ));
    }
    let mut config = task.config.narrowed_by(now);
    if now.has_pinned_provider() && (task.attempts > 0 || now.provider() != task.config.provider())
    {
        config = config.with_model_of(now);
    }
    let Some(choice) = provider::choose(&config, env, Purpose::Hook).map_err(setup)? else {
        return Ok(false);
    };
    let answer = ask(
        repo,
        &config,
        &Model::new(&choice, env).map_err(setup)?,
        task.commit,
        false,
    )?;
    let answer = answer.filter(|_| ModelQueue::new(repo).holds(task.commit));
    answer.map_or(Ok(false), |(note, _)| {
        store(repo, &config, task.commit, note)
            .map(|()| true)
            .map_err(commit_fault)
    })
}

/// Asks the model for the commit's note, and returns `None` where there is nothing to ask. `force`
/// asks even about a commit that the filter would skip.
pub fn ask(
    repo: &Repo,
    config: &Config,
    model: &Model,
    commit: CommitId,
    force: bool,
) -> std::result::Result<Option<(Note, Grounding)>, Fault> {
    let stored = Store::new(repo, config.notes_ref())
        .snapshot()
        .and_then(|notes| notes.get(commit));
    let question = stored
        .and_then(|stored| Question::new(repo, config, commit, stored, force))
        .map_err(commit_fault)?;
    question
        .map(|question| model.enrich(repo, config, question))
        .transpose()
}

/// Stores an enriched note, and hands it on to any copies made in the meantime.
pub fn store(repo: &Repo, config: &Config, commit: CommitId, note: Note) -> Result<()> {
    // This takes the local lane's lock, or a rewrite being stored right now could miss the note.
    let queue = Queue::new(repo);
    let lock = Lock::take(&queue.worker_lock(), LOCK_TIMEOUT)?;
    let mut batch = Batch::new(repo, config)?;
    batch.put(commit, note);
    batch.pass_on(commit);
    let (refused, faults) = batch.store()?;
    for fault in &faults {
        failures::record(repo, fault);
    }
    drop(lock);
    // A hook that found the lock held left its job to us.
    run_local_lane(repo, false)?;
    refused.into_values().try_for_each(Err)?;
    ModelQueue::new(repo).forget_failure(commit)
}

/// Marks a fault as this commit's and not the provider's, so that the other tasks go on.
fn commit_fault(error: Error) -> Fault {
    Fault {
        kind: FaultKind::Reply,
        error,
    }
}
