//! The local lane turns queued jobs into notes, with no model and no network.
//!
//! One worker holds the queue's lock and does the jobs in batches. A job's file is removed only
//! after its notes are stored, so a worker that is killed loses nothing.

use super::batch::Batch;
use super::report::Report;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::queue::{Job, Queue, failures};
use crate::sys::files::{self, Lock};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// The most jobs that go into one ref update. Each update writes most folders of the notes anew.
const MAX_BATCH_JOBS: usize = 1000;
/// A batch takes no further job after this long, so the notes of large commits do not pile up.
const MAX_BATCH_TIME: Duration = Duration::from_secs(1);
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

/// Empties the queue. If another worker is running, this waits for it if `wait` is set, and
/// otherwise leaves the work to it.
pub fn run_local_lane(repo: &Repo, wait: bool) -> Result<Report> {
    let queue = Queue::new(repo);
    let mut report = Report::default();
    // Check the queue again after unlocking: a hook that saw the lock held started no worker.
    while !queue.is_empty() {
        let path = queue.worker_lock();
        let lock = if wait {
            Some(Lock::take(&path, LOCK_TIMEOUT)?)
        } else {
            Lock::try_take(&path)?
        };
        let Some(_lock) = lock else { break };
        loop {
            let mut jobs = queue.jobs();
            if jobs.is_empty() {
                break;
            }
            jobs.truncate(MAX_BATCH_JOBS);
            run_batch(repo, &jobs, &mut report)
                .inspect_err(|error| failures::record(repo, error))?;
        }
    }
    Ok(report)
}

/// Does as many of the first jobs in these files as fit in one batch. An error that is returned is
/// the store's, and leaves the jobs queued. A job's own fault parks only that job.
fn run_batch(repo: &Repo, paths: &[PathBuf], report: &mut Report) -> Result<()> {
    let queue = Queue::new(repo);
    let mut park = |path: &PathBuf, error: Error| {
        let error = error.hint("the job is kept; try it again with: git ultragit annotate --drain");
        failures::record(repo, &error);
        report.faults.push(error);
        queue.park(path)
    };
    let (mut jobs, mut passed_over) = (Vec::new(), Vec::new());
    for path in paths {
        match Job::read(path) {
            Ok(job) => jobs.extend(job.map(|job| (path, job))),
            Err(error) => match queue.retire_if_cut_off(path, &error) {
                Some(loss) => passed_over.push(loss),
                None => park(path, error)?,
            },
        }
    }
    let mut done = 0;
    if let Some((_, first)) = jobs.first() {
        let (mut batch, started) = (Batch::new(repo, &first.config)?, Instant::now());
        let mut outcomes = Vec::new();
        for (_, job) in &jobs {
            let is_full = !outcomes.is_empty() && started.elapsed() > MAX_BATCH_TIME;
            if is_full || job.config.notes_ref() != first.config.notes_ref() {
                break;
            }
            outcomes.push(batch.apply(job));
        }
        let (refused, faults) = batch.store()?;
        for fault in &faults {
            failures::record(repo, fault);
        }
        passed_over.extend(faults);
        for ((path, _), outcome) in jobs.iter().zip(outcomes) {
            let stored = outcome.and_then(|commits| {
                commits
                    .iter()
                    .find_map(|commit| refused.get(commit))
                    .cloned()
                    .map_or(Ok(()), Err)
            });
            match stored {
                Ok(()) => done += usize::from(files::remove(path)?),
                Err(error) => park(path, error)?,
            }
        }
    }
    report.done += done;
    report.faults.extend(passed_over);
    Ok(())
}
