//! The prepare-commit-msg and post-commit hooks.
//!
//! The first saves what git will have forgotten by the second. The second queues a job with the
//! commit's reason and wakes the worker. Both skip the commits that a rebase picks, which
//! post-rewrite reports all at once.

use super::prepared::Prepared;
use super::running_commit::RunningCommit;
use super::{Capture, rebase};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::ReasonInput;
use crate::store::pending::{self, Pending};
use crate::store::queue::{Event, Job, Queue, failures};

impl Capture<'_> {
    pub fn prepare_commit_msg(&mut self) -> Result<()> {
        // The other hook of this commit reports any fault that both would see.
        self.warnings.clear();
        if !rebase::is_picking(self.repo) {
            let _ = Prepared::observe(self.repo).and_then(|prepared| prepared.save(self.repo));
        }
        Ok(())
    }

    pub fn post_commit(&mut self, commit: CommitId) -> Result<()> {
        if rebase::is_picking(self.repo) {
            self.warnings.clear();
            return Ok(());
        }
        let is_head = self.repo.head()? == Some(commit);
        let mut prepared = if is_head {
            Prepared::take(self.repo, &mut self.warnings)?
        } else {
            Prepared::default()
        };
        self.finish_interrupted_commits();
        if RunningCommit::encloses(self.repo, self.env) {
            // `git ultragit commit` queues its own reason, prints warnings and starts the worker.
            self.warnings.clear();
            return self.enqueue(commit, None, &prepared);
        }
        if prepared.is_replay(self.repo, self.env) || !is_head {
            self.enqueue(commit, None, &prepared)?;
        } else {
            prepared.declared = self.squash_sources_in_env();
            let queued = self.enqueue_with_context(commit, &prepared);
            // This is quicker before the worker starts, since the two share their memory at first.
            self.suspect = self.screen(commit);
            queued?;
        }
        self.run_worker()
    }

    /// Queues the commit with its pending context. The pending file is removed only once the job
    /// holds the reason.
    fn enqueue_with_context(&mut self, commit: CommitId, prepared: &Prepared) -> Result<()> {
        let pending = Pending::new(self.repo);
        let lock_and_sort = || -> Result<_> {
            let locked = pending.lock()?;
            self.sort_waiting(&locked, Some(commit))?;
            Ok(locked)
        };
        let locked = match pending.is_in_use().then(lock_and_sort).transpose() {
            Ok(locked) => locked,
            Err(error) => {
                self.enqueue(commit, None, prepared)?;
                return self
                    .run_worker()
                    .and(Err(error.during("any pending context is still waiting")));
            }
        };
        let waiting = locked
            .as_ref()
            .and_then(|locked| locked.read(&mut self.warnings));
        let claimed = waiting
            .filter(|waiting| waiting.commit_token.is_none())
            .map(|waiting| waiting.input);
        let reason = claimed
            .clone()
            .filter(|reason| !reason.is_empty())
            .or_else(|| self.reason_in_env());
        self.enqueue(commit, reason, prepared)?;
        if let (Some(locked), Some(claimed)) = (locked, claimed) {
            self.warnings
                .extend(pending::age_warning(&claimed, self.env));
            locked.clear()?;
        }
        Ok(())
    }

    pub(super) fn enqueue(
        &self,
        commit: CommitId,
        reason: Option<ReasonInput>,
        prepared: &Prepared,
    ) -> Result<()> {
        // The reason is worth storing even if the clues to a rewrite cannot be gathered.
        let clues = prepared
            .clues(self.repo, commit)
            .inspect_err(|error| failures::record(self.repo, error))
            .unwrap_or_default();
        let job = Job::new(
            &self.config,
            Event::Commit {
                commit,
                reason,
                clues,
            },
        );
        Queue::new(self.repo)
            .push(&job, self.env)
            .map_err(|error| error.during(format_args!("commit {} gets no note", commit.short())))
    }
}
