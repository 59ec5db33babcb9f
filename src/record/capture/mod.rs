//! Binds a reason to its commit, inside a git hook or in `git ultragit commit`.
//!
//! Git waits for this code, so it only finds out which commit a reason belongs to, queues a job and
//! wakes the worker, which writes the note. `hook`, `rewritten` and `sharing` serve git's hooks,
//! `commit` wraps `git commit`, `atomic` checks a commit for mixed concerns, and `check` for
//! findings.

pub mod atomic;
pub mod check;
pub mod commit;
pub mod hook;
mod prepared;
mod rebase;
pub mod rewritten;
mod running_commit;
mod sharing;
pub mod unopened;
mod waiting;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::ReasonInput;
use crate::store::config::{Config, split_list};
use crate::store::notes::Store;
use crate::store::queue::{Queue, failures};
use crate::store::watch_list::Touches;
use crate::sys::env::Env;

const REASON_VARIABLES: [&str; 5] = [
    "ULTRAGIT_TASK",
    "ULTRAGIT_REASONING",
    "ULTRAGIT_DEPENDENCIES",
    "ULTRAGIT_TAGS",
    "ULTRAGIT_REJECTED",
];
const SQUASH_VARIABLE: &str = "ULTRAGIT_SQUASH_SOURCES";
/// A synchronous commit waits this long for its note.
const TIMEOUT: Duration = Duration::from_secs(120);

/// The state of one hook call or one `git ultragit commit`. No fault may stop the commit, so faults
/// become warnings.
pub struct Capture<'r> {
    repo: &'r Repo,
    env: &'r Env,
    config: Config,
    /// If set, the call returns only once the note is written.
    pub synchronous: bool,
    pub warnings: Vec<Error>,
    /// This is set if the call waited for the note because it runs in CI.
    pub waited_for_ci: bool,
    /// The commit that was just made, if it needs a check, and whether it touches a watched file.
    suspect: Option<(CommitId, Touches)>,
}

impl<'r> Capture<'r> {
    pub fn new(repo: &'r Repo, env: &'r Env) -> Self {
        let mut loaded = Config::load_quickly(repo, env);
        if !loaded.faults.is_empty() {
            // Only git's own listing says which file holds a value.
            loaded = Config::load(repo, env);
        }
        if !loaded.faults.is_empty() {
            // The broken value may be the one that keeps a file from the provider.
            loaded.config.keep_local();
        }
        let synchronous = env.in_ci() || !loaded.config.is_async();
        let warnings = loaded
            .faults
            .into_iter()
            .take(usize::from(loaded.config.enabled()))
            .collect();
        Self {
            repo,
            env,
            config: loaded.config,
            synchronous,
            warnings,
            waited_for_ci: false,
            suspect: None,
        }
    }

    pub fn is_enabled(&self) -> bool {
        self.config.enabled()
    }

    /// Turns a fault into a warning and a line in the log.
    pub fn tolerate<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| {
                failures::record(self.repo, &error);
                self.warnings.push(error);
            })
            .ok()
    }

    fn reason_in_env(&mut self) -> Option<ReasonInput> {
        let reason = ReasonInput {
            timestamp: Some(self.env.now),
            ..reason_from(self.env)
        };
        self.tolerate(reason.checked())
            .filter(|reason| !reason.is_empty())
    }

    fn squash_sources_in_env(&mut self) -> Vec<CommitId> {
        let (sources, faults) = squash_sources(self.repo, &self.config, None, self.env);
        self.warnings.extend(faults);
        sources
    }

    /// Starts a worker for the queued jobs, and waits for it if the capture is synchronous.
    fn run_worker(&mut self) -> Result<()> {
        let queue = Queue::new(self.repo);
        if !self.synchronous {
            return queue.wake_worker(self.env);
        }
        self.waited_for_ci = self.env.in_ci();
        let mut worker = queue.start(&["--worker", "--sync"], self.env)?;
        match worker.wait(TIMEOUT) {
            Ok(Some(status)) if status.success() => {}
            Ok(None) => self.warnings.push(Error::new(format!(
                "timed out after {} s; annotation goes on in the background",
                TIMEOUT.as_secs()
            ))),
            _ => self
                .warnings
                .push(failures::last_since(self.repo, self.env.now)),
        }
        Ok(())
    }
}

/// Reads the reason in the environment. Each line of `ULTRAGIT_REJECTED` is one option.
fn reason_from(env: &Env) -> ReasonInput {
    let [task, reasoning, dependencies, tags, rejected] =
        REASON_VARIABLES.map(|name| env.get(name));
    ReasonInput {
        task,
        reasoning,
        dependencies,
        tags: split_list(&tags.unwrap_or_default()),
        rejected: rejected
            .unwrap_or_default()
            .lines()
            .map(str::to_owned)
            .collect(),
        ..ReasonInput::default()
    }
}

/// Resolves a list of revisions and ranges, which is `given` or else comes from the environment.
/// Returns the commits, and an error for each item that was not found.
pub fn squash_sources(
    repo: &Repo,
    config: &Config,
    given: Option<String>,
    env: &Env,
) -> (Vec<CommitId>, Vec<Error>) {
    let (mut sources, mut faults) = (Vec::new(), Vec::new());
    let list = given
        .or_else(|| env.get(SQUASH_VARIABLE))
        .unwrap_or_default();
    for item in list
        .split([',', ' ', '\n', '\r'])
        .filter(|item| !item.is_empty())
    {
        match if item.contains("..") {
            repo.range(&[item.to_owned()])
        } else {
            let found = repo
                .resolve(item)
                .or_else(|error| noted_commit(repo, config, item).ok_or(error));
            found.map(|id| vec![id])
        } {
            Ok(commits) => sources.extend(commits),
            Err(error) => faults.push(error.during("squash source")),
        }
    }
    (sources, faults)
}

/// The one commit with a note whose name starts so. Git keeps the note when it prunes the commit.
fn noted_commit(repo: &Repo, config: &Config, prefix: &str) -> Option<CommitId> {
    /// Git takes no shorter abbreviation either.
    const MIN_DIGITS: usize = 4;
    let store = Store::new(repo, config.notes_ref());
    let mut noted = store
        .snapshot()
        .ok()?
        .differences(&store.at(None).ok()?)
        .ok()?;
    let prefix = prefix.to_ascii_lowercase();
    noted.retain(|id| id.to_string().starts_with(&prefix));
    noted
        .pop()
        .filter(|_| noted.is_empty() && prefix.len() >= MIN_DIGITS)
}
