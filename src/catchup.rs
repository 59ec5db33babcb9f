//! What must be finished before notes are read.

use std::time::Duration;

use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::process;
use crate::queue::{Queue, failures};

const PATIENCE: Duration = Duration::from_secs(60);

/// Has the queue emptied, by the program that links the parsers.
pub fn finish_local_work(repo: &Repo, env: &Env) -> Result<()> {
    let queue = Queue::new(repo);
    if queue.is_empty() {
        return Ok(());
    }
    let finished = process::wait(
        &mut queue.start(&["--worker", "--sync", "--local"], env)?,
        PATIENCE,
    );
    match finished {
        Ok(Some(status)) if status.success() => Ok(()),
        Ok(None) => Err(
            Error::new("the worker is still busy, so recent notes may be missing")
                .hint("see: git ultragit status"),
        ),
        _ => Err(failures::last_since(repo, env.now).during("queued work is not finished")),
    }
}
