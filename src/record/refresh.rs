//! Brings the notes up to date before they are read.
//!
//! Jobs may be queued, fetched notes unmerged, and rewrites not yet followed. The work runs in a
//! detached `annotate`, so it goes on when the reader stops waiting for it.
//!
//! A person at a prompt waits for all of it. An agent's event or an editor waits a moment for the
//! notes that are already written down, and never for recovery, whose cost grows with the pull.

use std::time::{Duration, Instant};

use super::capture::Capture;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::store::config::Config;
use crate::store::notes::{Snapshot, Store};
use crate::store::pending::Pending;
use crate::store::queue::{Clues, Event, Job, Queue, SeenTips, failures};
use crate::store::sync;
use crate::sys::env::Env;
use crate::sys::files::Lock;
use crate::sys::process;

const BRIEF_TIMEOUT: Duration = Duration::from_secs(2);
const FULL_TIMEOUT: Duration = Duration::from_secs(60);
/// How often a reader that waits briefly looks whether its notes have been stored.
const POLL_INTERVAL: Duration = Duration::from_millis(3);

/// How long a reader waits for that work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// For an agent's event or an editor, which must answer with what is known.
    Briefly,
    UntilDone,
}

/// Delivers the reason of an `ultragit commit` that was killed, or puts back what it had taken.
/// Then delivers the pending context of a commit that ran no hook. Returns the warnings.
pub fn finish_earlier_commits(repo: &Repo, env: &Env) -> Vec<Error> {
    if Capture::has_interrupted_commits(repo) {
        Capture::new(repo, env).finish_interrupted_commits();
    }
    if !Pending::new(repo).has_context() {
        return Vec::new();
    }
    let mut capture = Capture::new(repo, env);
    // The caller reports any fault in the settings.
    capture.warnings.clear();
    let outcome = capture.catch_up_on_unseen_commits();
    capture.tolerate(outcome);
    capture.warnings
}

/// Has the queue emptied.
pub fn finish_local_work(repo: &Repo, env: &Env) -> Result<()> {
    if Queue::new(repo).is_empty() {
        return Ok(());
    }
    wait_for(
        start_worker(repo, env)?,
        repo,
        env,
        Wait::UntilDone,
        &|| false,
    )
}

/// Has fetched notes merged, the queue emptied, and notes carried through rewrites that no hook
/// saw. Returns why any fetched notes were passed over, or that the work still goes on.
pub fn before_reading(repo: &Repo, config: &Config, env: &Env, wait: Wait) -> Result<Vec<Error>> {
    match wait {
        Wait::Briefly => catch_up_in_background(repo, config, env),
        Wait::UntilDone => catch_up(repo, config, env),
    }
}

/// A recovery that a person's reading runs beside, since most of them change no note.
pub struct EarlyRecovery {
    child: process::Detached,
    notes_before: Option<CommitId>,
}

impl EarlyRecovery {
    /// Starts a recovery, if that is due and is all that stands between a reader and the notes.
    pub fn start(repo: &Repo, config: &Config, env: &Env) -> Result<Option<Self>> {
        let notes = Store::new(repo, config.notes_ref()).snapshot()?;
        let is_all = Queue::new(repo).is_empty()
            && tips_to_recover(repo, &notes)?.is_some()
            && !Capture::has_interrupted_commits(repo)
            && !Pending::new(repo).has_context()
            && !sync::has_unmerged(repo, config)?;
        let child = is_all.then(|| start_recovery(repo, env)).transpose()?;
        Ok(child.map(|child| Self {
            child,
            notes_before: notes.tip(),
        }))
    }

    /// Waits for it, and returns whether the notes are still as they were at its start.
    pub fn changed_nothing(self, repo: &Repo, config: &Config, env: &Env) -> Result<bool> {
        wait_for(self.child, repo, env, Wait::UntilDone, &|| false)?;
        Ok(repo.read_ref(config.notes_ref())? == self.notes_before)
    }
}

fn catch_up(repo: &Repo, config: &Config, env: &Env) -> Result<Vec<Error>> {
    let mut warnings = Vec::new();
    if must_merge(repo, config)? {
        warnings = sync::merge_fetched(repo, config, env)?.1;
    }
    let store = Store::new(repo, config.notes_ref());
    if tips_to_recover(repo, &store.snapshot()?)?.is_some() {
        wait_for(
            start_recovery(repo, env)?,
            repo,
            env,
            Wait::UntilDone,
            &|| false,
        )?;
    } else {
        finish_local_work(repo, env)?;
        store.repair()?;
    }
    Ok(warnings)
}

fn catch_up_in_background(repo: &Repo, config: &Config, env: &Env) -> Result<Vec<Error>> {
    let (store, queue) = (Store::new(repo, config.notes_ref()), Queue::new(repo));
    let is_merging = must_merge(repo, config)?;
    if is_merging {
        let is_stored =
            || !sync::has_unmerged(repo, config).unwrap_or(true) && !has_own_jobs(&queue);
        wait_for(
            start_recovery(repo, env)?,
            repo,
            env,
            Wait::Briefly,
            &is_stored,
        )?;
    } else if has_own_jobs(&queue) {
        let is_stored = || !has_own_jobs(&queue);
        wait_for(
            start_worker(repo, env)?,
            repo,
            env,
            Wait::Briefly,
            &is_stored,
        )?;
    }
    store.repair()?;

    let notes = store.snapshot()?;
    let new_tips = tips_to_recover(repo, &notes)?;
    let has_arrivals = !queue.is_empty() && is_writable(repo);
    let is_running = || {
        is_merging
            || has_arrivals && queue.worker_is_running()
            || Lock::is_held(&SeenTips::recovery_lock(repo))
    };
    if (new_tips.is_some() || has_arrivals) && !is_running() {
        start_recovery(repo, env)?;
    }
    let may_miss_reasons = new_tips.is_some_and(|tips| !were_made_here(repo, &notes, &tips));
    let warning = may_miss_reasons.then(|| {
        Error::new("new commits are being checked for rewrites in the background, so a reason may be missing")
            .hint("ask again in a moment, or wait for it with: git ultragit annotate --drain --local")
    });
    Ok(Vec::from_iter(warning))
}

/// Where nothing can be written, as in an agent's sandbox, the notes are read as they are.
fn is_writable(repo: &Repo) -> bool {
    tempfile::tempfile_in(repo.common_dir()).is_ok()
}

fn must_merge(repo: &Repo, config: &Config) -> Result<bool> {
    Ok(sync::has_unmerged(repo, config)? && is_writable(repo))
}

/// Returns the branch tips that are new since the last recovery, or `None` if none is due.
fn tips_to_recover(repo: &Repo, notes: &Snapshot<'_>) -> Result<Option<Vec<CommitId>>> {
    if notes.tip().is_none() {
        return Ok(None);
    }
    let (before, mut now) = (SeenTips::load(repo), SeenTips::now(repo)?);
    if before == now || !is_writable(repo) {
        return Ok(None);
    }
    // The tips are saved in order.
    now.tips
        .retain(|tip| before.tips.binary_search(tip).is_err());
    Ok(Some(now.tips))
}

/// Whether each tip is a plain commit of this worktree, or one that was made here and has its note.
/// Recovery then has nothing to add, and a warning after each commit would only be noise.
fn were_made_here(repo: &Repo, notes: &Snapshot<'_>, tips: &[CommitId]) -> bool {
    let moves = repo.head_moves(Clues::MAX_MOVES);
    tips.iter().all(|&tip| {
        let mut steps = moves.iter().filter(|step| step.to == tip);
        steps.any(|step| {
            step.message.starts_with("commit: ")
                || step.message.starts_with("commit (initial): ")
                || !Clues::only_moves(step) && notes.has(tip).unwrap_or(false)
        })
    })
}

/// Whether a hook's job is queued. The job for notes that arrived is a recovery, and does not count.
fn has_own_jobs(queue: &Queue<'_>) -> bool {
    queue.jobs().iter().any(|path| match Job::read(path) {
        Ok(job) => job.is_some_and(|job| !matches!(job.event, Event::Arrived { .. })),
        Err(_) => true,
    })
}

/// Starts a process that empties the queue.
fn start_worker(repo: &Repo, env: &Env) -> Result<process::Detached> {
    let mut command = process::verb("annotate", repo.common_dir(), env)?;
    command.args(["--worker", "--sync", "--local"]);
    process::detach(command.env("GIT_DIR", repo.git_dir()))
}

/// Starts a process that merges fetched notes, empties the queue and recovers, in that order.
fn start_recovery(repo: &Repo, env: &Env) -> Result<process::Detached> {
    let folder = repo.work_tree().unwrap_or(repo.git_dir());
    let mut command = process::verb("annotate", folder, env)?;
    process::detach(command.arg("--recover").env("GIT_DIR", repo.git_dir()))
}

/// Waits until the child exits, or until it has done enough for a reader that waits briefly.
fn wait_for(
    mut child: process::Detached,
    repo: &Repo,
    env: &Env,
    wait: Wait,
    is_enough: &dyn Fn() -> bool,
) -> Result<()> {
    let (timeout, interval) = match wait {
        Wait::Briefly => (BRIEF_TIMEOUT, POLL_INTERVAL),
        Wait::UntilDone => (FULL_TIMEOUT, FULL_TIMEOUT),
    };
    let started = Instant::now();
    loop {
        match child.wait(interval) {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(None) if is_enough() => return Ok(()),
            Ok(None) if started.elapsed() < timeout => {}
            Ok(None) => {
                let busy = Error::new("the worker is still busy, so recent notes may be missing");
                return Err(busy.hint("see: git ultragit status"));
            }
            _ => {
                let failure = failures::last_since(repo, env.now);
                return Err(failure.during("queued work is not finished"));
            }
        }
    }
}
