//! The model lane. It has its own lock, so a slow provider never delays a local note.

use std::time::Duration;

use jiff::Timestamp;

use super::{Batch, Report};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::Note;
use crate::record::annotate::model::{Grounding, Model, Question};
use crate::record::provider::{self, Fault, FaultKind, Purpose};
use crate::store::config::{Config, ProviderSetting};
use crate::store::notes::Store;
use crate::store::queue::failures;
use crate::store::queue::model_queue::{ModelQueue, Task};
use crate::sys::env::Env;
use crate::sys::files::Lock;

const TIMEOUT: Duration = Duration::from_secs(1800);

/// Which tasks a run takes, and what it does about a lane that is running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urgency {
    /// Those that are due, unless the lane is running.
    Background,
    /// Those that are due, after waiting for the lane.
    Wait,
    /// All, after waiting for the lane.
    Drain,
}

pub fn run_model_lane(repo: &Repo, env: &Env, urgency: Urgency, report: &mut Report) -> Result<()> {
    let backlog = ModelQueue::new(repo);
    let mut tried: Vec<(CommitId, Timestamp)> = Vec::new();
    let open = |tried: &[(CommitId, Timestamp)]| {
        let is_due = |task: &Task| {
            task.attempts == 0 || task.due <= Timestamp::now() || urgency == Urgency::Drain
        };
        let is_new = |task: &Task| {
            !tried.iter().any(|(commit, due)| {
                *commit == task.commit && (task.attempts > 0 || *due == task.due)
            })
        };
        backlog
            .jobs()
            .into_iter()
            .filter(|task| is_due(task) && is_new(task))
            .collect::<Vec<_>>()
    };
    // A worker that found the lock held counts on this look after its release.
    while !open(&tried).is_empty() {
        let path = backlog.lock_path();
        let Some(_lock) = (if urgency == Urgency::Background {
            Lock::try_take(&path)?
        } else {
            Some(Lock::take(&path, TIMEOUT)?)
        }) else {
            break;
        };
        for task in open(&tried) {
            tried.push((task.commit, task.due));
            if !backlog.holds(task.commit) {
                continue;
            }
            match run_task(repo, env, &task) {
                Ok(is_enriched) => {
                    report.enriched += usize::from(is_enriched);
                    backlog.finish(&task)?;
                }
                Err(_) if !backlog.holds(task.commit) => {}
                Err(Fault { kind, error }) => {
                    let error = backlog.postpone(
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
        // It may be the setting that excludes a file.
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
            .map_err(own_fault)
    })
}

/// The commit's enriched note, or `None` where there is nothing to ask. `force` goes past the filter.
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
        .map_err(own_fault)?;
    question
        .map(|question| model.enrich(repo, config, question))
        .transpose()
}

/// Stores an enriched note, and hands it on to any copies made in the meantime.
pub fn store(repo: &Repo, config: &Config, commit: CommitId, note: Note) -> Result<()> {
    // Under the local lane's lock, or a rewrite being stored right now could miss it.
    let queue = crate::store::queue::Queue::new(repo);
    let lock = Lock::take(&queue.worker_lock(), TIMEOUT)?;
    let mut batch = Batch::new(repo, config)?;
    batch.put(commit, note);
    batch.pass_on(commit);
    let (refused, faults) = batch.store()?;
    for fault in &faults {
        failures::record(repo, fault);
    }
    drop(lock);
    // A hook that found the lock held left its job to us.
    super::run_local_lane(repo, false)?;
    refused.into_values().try_for_each(Err)?;
    ModelQueue::new(repo).forget_failure(commit)
}

/// A fault of this commit, not of the provider.
fn own_fault(error: Error) -> Fault {
    Fault {
        kind: FaultKind::Reply,
        error,
    }
}
