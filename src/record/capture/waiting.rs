//! Delivers pending reasons to the commits that they were meant for.
//!
//! `store::pending` decides which commit that is, and it may not be the next one. This module acts
//! on the decision.

use super::Capture;
use super::prepared::Prepared;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::ReasonInput;
use crate::store::pending::{Entry, Locked, Pending, Verdict};
use crate::store::queue::Queue;

impl Capture<'_> {
    /// Leaves in the pending file only the reasons for `commit`, which was just made, or with
    /// `None` for the next commit. After an error, the file may still hold reasons for other work.
    pub fn sort_waiting(&mut self, locked: &Locked<'_>, commit: Option<CommitId>) -> Result<()> {
        let entries = Pending::new(self.repo).survey(commit, &mut self.warnings);
        // Only a commit that has been made is sure to start a worker.
        if self.deliver_overdue(locked, &entries)? && commit.is_none() {
            let started = Queue::new(self.repo).wake_worker(self.env);
            self.tolerate(started);
        }
        locked.keep_only_due(entries, &mut self.warnings)
    }

    /// Queues the reasons whose commit was made with no hook, and leaves the others as they are.
    pub fn catch_up_on_unseen_commits(&mut self) -> Result<()> {
        let pending = Pending::new(self.repo);
        let survey = || pending.survey(None, &mut Vec::new());
        let is_overdue = |entry: &Entry| matches!(entry.verdict, Verdict::Overdue(_));
        if self.is_enabled() && survey().iter().any(is_overdue) {
            let locked = pending.lock()?;
            self.deliver_overdue(&locked, &survey())?;
        }
        Ok(())
    }

    /// Gives a pending reason to the commit that the user names.
    pub fn attach(&mut self, locked: &Locked<'_>, entry: &Entry, commit: CommitId) -> Result<()> {
        let reason = ReasonInput {
            author: self.repo.user_name(self.env),
            ..entry.input.clone()
        };
        self.enqueue(commit, Some(reason), &Prepared::default())?;
        locked.forget(entry)?;
        self.run_worker()
    }

    /// Queues the overdue reasons, and tells whether there were any.
    fn deliver_overdue(&mut self, locked: &Locked<'_>, entries: &[Entry]) -> Result<bool> {
        let mut has_delivered = false;
        for entry in entries {
            if let Verdict::Overdue(commit) = entry.verdict {
                self.deliver(locked, entry, commit)?;
                has_delivered = true;
                let commit = commit.short();
                self.warnings.push(
                    Error::new(format!(
                        "the pending context went to {commit}, which was made with no hook"
                    ))
                    .hint(format!("see it with: git ultragit show {commit}")),
                );
            }
        }
        Ok(has_delivered)
    }

    fn deliver(&self, locked: &Locked<'_>, entry: &Entry, commit: CommitId) -> Result<()> {
        self.enqueue(commit, Some(entry.input.clone()), &Prepared::default())?;
        locked.forget(entry)
    }
}
