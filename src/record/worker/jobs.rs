//! Does one queued job in a batch: a commit, an amend, a rebase or notes that arrived.

use std::collections::BTreeSet;

use super::batch::Batch;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Operation, ReasonInput};
use crate::record::annotate::local::Draft;
use crate::store::queue::{Event, Job};

impl<'r> Batch<'r> {
    /// Does a job, and returns the commits whose notes must be stored before the job is finished.
    pub fn apply(&mut self, job: &'r Job) -> Result<BTreeSet<CommitId>> {
        self.config = &job.config;
        match &job.event {
            Event::Commit {
                commit,
                reason,
                clues,
            } => {
                self.examined.insert(*commit);
                self.inherit(*commit, clues);
                self.annotate(*commit, reason.as_ref(), Operation::Initial, false)?;
            }
            Event::Arrived { commits } => self.follow_arrivals(commits)?,
            Event::Amend { links } => self.follow_all(links),
            Event::Rebase(rebase) => {
                let (links, made) = self.matcher.rebase(rebase)?;
                self.examined.extend(&made);
                self.follow_all(&links);
                for commit in made {
                    self.annotate(commit, None, Operation::Rebase, false)?;
                }
            }
        }
        let drafted = std::mem::take(&mut self.drafted)
            .into_iter()
            .filter(|_| job.config.has_pinned_provider());
        self.for_model.extend(
            drafted
                .filter(|commit| !self.unchanged.contains(commit))
                .map(|commit| (commit, &job.config)),
        );
        Ok(std::mem::take(&mut self.touched))
    }

    /// Gives the commit its local note, with the reason in `input`. `force` annotates even a commit
    /// that the filter would skip.
    pub fn annotate(
        &mut self,
        id: CommitId,
        input: Option<&ReasonInput>,
        operation: Operation,
        force: bool,
    ) -> Result<()> {
        let old = self.notes.get(id);
        if old.is_some() && input.is_none() && !force {
            return Ok(());
        }
        let Some(mut draft) = Draft::new(
            self.repo,
            &self.repo.commit(id)?,
            self.config,
            operation,
            force || input.is_some(),
        )?
        else {
            return Ok(());
        };
        if draft.deserves_model() {
            self.drafted.insert(id);
        }
        if input.is_some_and(ReasonInput::has_text) {
            self.unchanged.remove(&id);
        }
        draft.note.retracted = old.iter().flat_map(|old| old.retracted.clone()).collect();
        if let Some(input) = input {
            draft.add_reason(self.repo, &self.repo.commit(id)?, input, old.as_ref());
        }
        self.put(id, draft.note);
        self.pass_on(id);
        Ok(())
    }
}
