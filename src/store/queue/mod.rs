//! The queue of jobs for the worker.
//!
//! Each job is one file, which a hook writes and the worker removes only once the note is stored. A
//! crash therefore repeats a job, but never loses it.

pub mod failures;
mod job;
pub mod model_queue;
mod seen;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};
use crate::sys::process;
pub use job::{Clues, Event, Job, Rebase, Step};
pub use seen::{RemoteTips, SeenTips};

/// How long a worker may take to start on a busy machine.
const WORKER_START_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Queue<'r> {
    repo: &'r Repo,
}

impl<'r> Queue<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self { repo }
    }

    pub fn push(&self, job: &Job, env: &Env) -> Result<()> {
        static PUSHED: AtomicU32 = AtomicU32::new(0);
        let name = format!(
            "queue/{}-{:06}.json",
            env.unique_name(),
            PUSHED.fetch_add(1, Ordering::Relaxed)
        );
        files::write_json(&self.repo.shared_state(&name), job)
    }

    /// Returns the job files, oldest first.
    pub fn jobs(&self) -> Vec<PathBuf> {
        files::list_json(&self.repo.shared_state("queue"))
    }

    pub fn len(&self) -> usize {
        self.jobs().len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Lists the parked jobs. They failed, and were set aside with their reasons so that other jobs
    /// can run.
    pub fn parked(&self) -> Vec<PathBuf> {
        files::list_json(&self.repo.shared_state("parked"))
    }

    pub fn park(&self, job: &Path) -> Result<()> {
        self.move_to("parked", job)
    }

    /// Moves a job that a power cut has truncated to the failure log, since no later try could read
    /// it.
    pub fn retire_if_cut_off(&self, job: &Path, error: &Error) -> Option<Error> {
        let bytes = files::read(job, failures::QUOTE_LIMIT as u64).ok()??;
        let text = String::from_utf8_lossy(&bytes);
        let text = text.trim_end_matches('\0');
        let parsed = serde_json::from_str::<serde::de::IgnoredAny>(text);
        let is_cut_off = parsed.is_err_and(|cause| cause.is_eof());
        let error = error
            .clone()
            .hint("what was left of the job is in failed.log");
        let is_logged = is_cut_off && failures::record_with(self.repo, &error, text);
        (is_logged && files::remove(job).is_ok()).then_some(error)
    }

    /// Gives the parked jobs another try.
    pub fn unpark(&self) -> Result<()> {
        self.parked()
            .iter()
            .try_for_each(|job| self.move_to("queue", job))
    }

    fn move_to(&self, folder: &str, job: &Path) -> Result<()> {
        let folder = self.repo.shared_state(folder);
        files::create_folder(&folder)
            .and_then(|()| std::fs::rename(job, folder.join(job.file_name().unwrap_or_default())))
            .map_err(|cause| Error::io("move", job, &cause))
    }

    /// Returns the path of the lock that the worker holds while it runs the local lane.
    pub fn worker_lock(&self) -> PathBuf {
        self.repo.shared_state("worker.lock")
    }

    pub fn worker_is_running(&self) -> bool {
        Lock::is_held(&self.worker_lock())
    }

    /// Tells whether jobs wait with no worker. One that a hook has just started gets time to take
    /// its lock.
    pub fn is_stalled(&self) -> bool {
        let age = |job: &PathBuf| job.metadata().ok()?.modified().ok()?.elapsed().ok();
        let asked = Instant::now();
        loop {
            // Ask before and after the listing, since a worker may start or finish in between.
            let was_running = self.worker_is_running();
            let Some(newest) = self.jobs().pop() else {
                return false;
            };
            if was_running || self.worker_is_running() || !newest.exists() {
                return false;
            } else if age(&newest).unwrap_or_default().max(asked.elapsed()) > WORKER_START_TIMEOUT {
                return true;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// Starts a worker unless one is running. A running one looks at the queue
    /// again after it has let go of its lock, so no job is missed.
    pub fn wake_worker(&self, env: &Env) -> Result<()> {
        if self.worker_is_running() {
            Ok(())
        } else {
            process::detach_lazily(self.annotate(env)?.arg("--worker"))
        }
    }

    /// Starts `annotate` in the background.
    pub fn start(&self, args: &[&str], env: &Env) -> Result<process::Detached> {
        process::detach(self.annotate(env)?.args(args))
    }

    /// Prepares the `annotate` command. It runs in the git folder, since a worktree may be removed.
    fn annotate(&self, env: &Env) -> Result<Command> {
        process::verb("annotate", self.repo.common_dir(), env)
    }
}
