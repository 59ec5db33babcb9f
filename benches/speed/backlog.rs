//! Work that is queued once, and then done afresh in each round.

use std::fs;

use file_lock::{FileLock, FileOptions};

use crate::Result;
use crate::measure::{Sample, time};
use crate::sandbox::{Repo, Sandbox};

pub struct Backlog<'a> {
    queued: Repo<'a>,
    copy: Repo<'a>,
    words: String,
}

impl<'a> Backlog<'a> {
    /// Does `work` while no worker can start. `work` returns a reason that must end up on `HEAD`.
    pub fn new(
        sandbox: &'a Sandbox,
        name: &str,
        work: impl FnOnce(&Repo) -> Result<String>,
    ) -> Result<Self> {
        let queued = sandbox.init(name)?;
        queued.git(&["commit", "--allow-empty", "-qm", "Start"])?;
        queued.ultragit(&["init"])?;
        let lock = queued.path.join(".git/ultragit/worker.lock");
        let _held = FileLock::lock(lock, true, FileOptions::new().write(true).create(true))?;
        let words = work(&queued)?;
        // Thousands of loose objects would be slow to copy.
        queued.git(&["gc", "--quiet", "--no-prune"])?;
        let copy = sandbox.init(&format!("{name}-copy"))?;
        Ok(Self {
            queued,
            copy,
            words,
        })
    }

    /// Runs the worker as a hook does, but as our child, so that its time and memory show.
    pub fn drain(&self) -> Result<Sample> {
        fs::remove_dir_all(self.copy.path.join(".git"))?;
        let mut copy = self.queued.command("cp", &["-R", ".git"]);
        time(copy.arg(&self.copy.path))?;
        let sample = time(&mut self.copy.command("git-ultragit-annotate", &["--worker"]))?;
        if !self.copy.head_note_has(&self.words) {
            return Err(format!("the worker did not store `{}`", self.words).into());
        }
        Ok(sample)
    }
}

/// Commits the whole tree.
pub fn commit(repo: &Repo, reason: &str) -> Result<()> {
    repo.git(&["add", "."])?;
    let mut commit = repo.command("git", &["commit", "-qm", "Add steps"]);
    time(commit.env("ULTRAGIT_REASONING", reason)).map(drop)
}
