//! The queue of commits that wait for a model. Their local notes are already stored.

use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::store::config::Config;
use crate::sys::files;

/// The waits between the tries of one commit, in minutes.
const RETRY_WAIT_MINUTES: [i64; 4] = [1, 10, 60, 360];

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Task {
    pub commit: CommitId,
    pub config: Config,
    /// When it was queued, and after a failure when it may be tried again.
    pub due: Timestamp,
    #[serde(default)]
    pub attempts: usize,
    #[serde(default)]
    pub last_error: Option<String>,
}

pub struct ModelQueue<'r> {
    repo: &'r Repo,
}

impl<'r> ModelQueue<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self { repo }
    }

    /// Returns the path of the lock that the worker holds while it runs the model lane.
    pub fn lock_path(&self) -> PathBuf {
        self.repo.shared_state("model.lock")
    }

    /// Replaces any task for the same commit.
    pub fn push(&self, commit: CommitId, config: &Config) -> Result<()> {
        let task = Task {
            commit,
            config: config.clone(),
            due: Timestamp::now(),
            attempts: 0,
            last_error: None,
        };
        files::write_json(&self.path(commit), &task)
    }

    /// Lists the tasks, untried ones first. A task holds no reason, so an unreadable one is
    /// skipped.
    pub fn jobs(&self) -> Vec<Task> {
        let paths = files::list_json(&self.repo.shared_state("enrich"));
        let mut tasks: Vec<Task> = paths
            .iter()
            .filter_map(|path| files::read_json(path).ok()?)
            .collect();
        tasks.sort_by_key(|task| (task.attempts, task.due));
        tasks
    }

    pub fn finish(&self, task: &Task) -> Result<()> {
        if self.is_current(task) {
            files::remove(&self.path(task.commit)).map(drop)
        } else {
            Ok(())
        }
    }

    /// Tells whether the commit still waits. Uninstalling drops every task.
    pub fn holds(&self, commit: CommitId) -> bool {
        self.path(commit).exists()
    }

    /// Drops the failed task of a commit that was enriched some other way.
    pub fn forget_failure(&self, commit: CommitId) -> Result<()> {
        let task = files::read_json::<Task>(&self.path(commit)).ok().flatten();
        task.filter(|task| task.attempts > 0)
            .map_or(Ok(()), |task| self.finish(&task))
    }

    /// Keeps the task for later, and returns the error with what happens next.
    pub fn postpone(&self, task: &Task, error: Error) -> Result<Error> {
        let Some(&minutes) = RETRY_WAIT_MINUTES.get(task.attempts) else {
            self.finish(task)?;
            return Ok(error.hint(format!(
                "its note stays local; to try again, run: git ultragit annotate --commit {}",
                task.commit.short()
            )));
        };
        if self.is_current(task) {
            let due = Timestamp::now()
                .saturating_add(SignedDuration::from_mins(minutes))
                .unwrap_or(task.due);
            files::write_json(
                &self.path(task.commit),
                &Task {
                    due,
                    attempts: task.attempts + 1,
                    last_error: Some(error.line()),
                    ..task.clone()
                },
            )?;
        }
        Ok(error.hint(
            "the local note is stored; try the model again with: git ultragit annotate --drain",
        ))
    }

    /// Tells whether the task is unchanged. A new reason may have replaced it while the model was
    /// being asked.
    fn is_current(&self, task: &Task) -> bool {
        files::read_json::<Task>(&self.path(task.commit))
            .ok()
            .flatten()
            .as_ref()
            == Some(task)
    }

    fn path(&self, commit: CommitId) -> PathBuf {
        self.repo.shared_state(&format!("enrich/{commit}.json"))
    }
}
