//! What must be finished before notes are read.

use std::path::Path;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::queue::{Queue, Seen, failures};
use crate::store::sync;
use crate::sys::env::Env;
use crate::sys::process;

const TIMEOUT: Duration = Duration::from_secs(60);

/// Has the queue emptied.
pub fn finish_local_work(repo: &Repo, env: &Env) -> Result<()> {
    if Queue::new(repo).is_empty() {
        Ok(())
    } else {
        annotate(
            repo,
            &["--worker", "--sync", "--local"],
            repo.common_dir(),
            env,
        )
    }
}

/// Has fetched notes merged, the queue emptied, and notes carried through rewrites
/// that no hook saw. Returns why any fetched notes were passed over.
pub fn before_reading(repo: &Repo, config: &Config, env: &Env) -> Result<Vec<Error>> {
    // Where nothing can be written, as in an agent's sandbox, the notes are read as they are.
    let is_writable = || tempfile::tempfile_in(repo.common_dir()).is_ok();
    let warnings = if sync::has_unmerged(repo, config)? && is_writable() {
        sync::merge_fetched(repo, config, env)?.1
    } else {
        Vec::new()
    };
    let store = Store::new(repo, config.notes_ref());
    if store.snapshot()?.tip().is_some() && Seen::load(repo) != Seen::now(repo)? && is_writable() {
        annotate(
            repo,
            &["--recover"],
            repo.work_tree().unwrap_or(repo.git_dir()),
            env,
        )?;
    } else {
        finish_local_work(repo, env)?;
        store.repair()?;
    }
    Ok(warnings)
}

/// The work is done by the program that links the parsers.
fn annotate(repo: &Repo, args: &[&str], folder: &Path, env: &Env) -> Result<()> {
    let mut command = process::verb("annotate", folder, env)?;
    command.args(args).env("GIT_DIR", repo.git_dir());
    match process::wait(&mut process::detach(&mut command)?, TIMEOUT) {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(None) => Err(
            Error::new("the worker is still busy, so recent notes may be missing")
                .hint("see: git ultragit status"),
        ),
        _ => Err(failures::last_since(repo, env.now).during("queued work is not finished")),
    }
}
