//! Brings the notes up to date before they are read.
//!
//! Jobs may be queued, fetched notes unmerged, and rewrites not yet followed. The work runs in a
//! detached `annotate`, so it goes on when the reader stops waiting for it.

use std::path::Path;
use std::time::Duration;

use super::capture::Capture;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::pending::Pending;
use crate::store::queue::{Queue, SeenTips, failures};
use crate::store::sync;
use crate::sys::env::Env;
use crate::sys::process;

/// How long a reader waits for that work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    /// For an agent's event or an editor, which must answer with what is known.
    Briefly,
    UntilDone,
}

impl Wait {
    fn timeout(self) -> Duration {
        Duration::from_secs(match self {
            Self::Briefly => 2,
            Self::UntilDone => 60,
        })
    }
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
    empty_queue(repo, env, Wait::UntilDone)
}

/// Has fetched notes merged, the queue emptied, and notes carried through rewrites
/// that no hook saw. Returns why any fetched notes were passed over.
pub fn before_reading(repo: &Repo, config: &Config, env: &Env, wait: Wait) -> Result<Vec<Error>> {
    // Where nothing can be written, as in an agent's sandbox, the notes are read as they are.
    let is_writable = || tempfile::tempfile_in(repo.common_dir()).is_ok();
    let must_merge = sync::has_unmerged(repo, config)? && is_writable();
    let mut warnings = Vec::new();
    if must_merge && wait == Wait::UntilDone {
        warnings = sync::merge_fetched(repo, config, env)?.1;
    }
    let store = Store::new(repo, config.notes_ref());
    let must_recover = store.snapshot()?.tip().is_some()
        && SeenTips::load(repo) != SeenTips::now(repo)?
        && is_writable();
    if must_recover || must_merge && wait == Wait::Briefly {
        let folder = repo.work_tree().unwrap_or(repo.git_dir());
        annotate(repo, &["--recover"], folder, env, wait)?;
    } else {
        empty_queue(repo, env, wait)?;
        store.repair()?;
    }
    Ok(warnings)
}

fn empty_queue(repo: &Repo, env: &Env, wait: Wait) -> Result<()> {
    if Queue::new(repo).is_empty() {
        return Ok(());
    }
    let arguments = ["--worker", "--sync", "--local"];
    annotate(repo, &arguments, repo.common_dir(), env, wait)
}

fn annotate(repo: &Repo, args: &[&str], folder: &Path, env: &Env, wait: Wait) -> Result<()> {
    let mut command = process::verb("annotate", folder, env)?;
    command.args(args).env("GIT_DIR", repo.git_dir());
    match process::wait(&mut process::detach(&mut command)?, wait.timeout()) {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(None) => Err(
            Error::new("the worker is still busy, so recent notes may be missing")
                .hint("see: git ultragit status"),
        ),
        _ => Err(failures::last_since(repo, env.now).during("queued work is not finished")),
    }
}
