//! Binding an author's words to their commit, in a hook or in `ultragit commit`.

pub mod atomic;
pub mod commit;
mod flight;
pub mod hook;
mod prepared;
mod rebase;
pub mod rewritten;
mod sharing;
pub mod unopened;
mod waiting;

use std::time::Duration;

use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::ReasonInput;
use crate::store::config::{Config, split_list};
use crate::store::queue::{Queue, failures};
use crate::sys::env::Env;
use crate::sys::process;

const WORD_VARIABLES: [&str; 4] = [
    "ULTRAGIT_TASK",
    "ULTRAGIT_REASONING",
    "ULTRAGIT_DEPENDENCIES",
    "ULTRAGIT_TAGS",
];
const SQUASH_VARIABLE: &str = "ULTRAGIT_SQUASH_SOURCES";
/// How long a synchronous commit waits for its note.
const TIMEOUT: Duration = Duration::from_secs(120);

/// One capture. No fault in it may stop the commit, so faults become warnings.
pub struct Capture<'r> {
    repo: &'r Repo,
    env: &'r Env,
    config: Config,
    /// Whether to wait for the note.
    pub synchronous: bool,
    pub warnings: Vec<Error>,
    /// Whether it waited, and did so because this is CI.
    pub waited_for_ci: bool,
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

    fn words_in_env(&mut self) -> Option<ReasonInput> {
        let [task, reasoning, dependencies, tags] = WORD_VARIABLES.map(|name| self.env.get(name));
        let tags = split_list(&tags.unwrap_or_default());
        let words = ReasonInput {
            task,
            reasoning,
            dependencies,
            tags,
            timestamp: Some(self.env.now),
            ..ReasonInput::default()
        };
        self.tolerate(words.checked())
            .filter(|words| !words.is_empty())
    }

    fn squash_sources_in_env(&mut self) -> Vec<CommitId> {
        let (sources, faults) = squash_sources(self.repo, None, self.env, &|_| None);
        self.warnings.extend(faults);
        sources
    }

    /// Has the queued jobs done, in the background or before we return.
    fn run_worker(&mut self) -> Result<()> {
        let queue = Queue::new(self.repo);
        if !self.synchronous {
            return queue.wake_worker(self.env);
        }
        self.waited_for_ci = self.env.in_ci();
        match process::wait(
            &mut queue.start(&["--worker", "--sync"], self.env)?,
            TIMEOUT,
        ) {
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

/// The commits of a list of revisions and ranges, given or in the environment, and why any were not
/// found.
pub fn squash_sources(
    repo: &Repo,
    given: Option<String>,
    env: &Env,
    find_pruned: &dyn Fn(&str) -> Option<CommitId>,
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
                .or_else(|error| find_pruned(item).ok_or(error));
            found.map(|id| vec![id])
        } {
            Ok(commits) => sources.extend(commits),
            Err(error) => faults.push(error.during("squash source")),
        }
    }
    (sources, faults)
}
