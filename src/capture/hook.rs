//! What happens inside git's hooks: as little as possible.

use super::Capture;
use super::flight::Flight;
use super::prepared::{Prepared, rebase_is_picking};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Words;
use crate::pending::{self, Pending};
use crate::queue::{Event, Job, Queue};

impl Capture<'_> {
    pub fn prepare_commit_msg(&mut self) -> Result<()> {
        // The other hook of this commit reports any fault that both would see.
        self.warnings.clear();
        if !rebase_is_picking(self.repo) {
            let _ = Prepared::observe(self.repo).and_then(|prepared| prepared.save(self.repo));
        }
        Ok(())
    }

    pub fn post_commit(&mut self, commit: CommitId) -> Result<()> {
        if rebase_is_picking(self.repo) {
            self.warnings.clear();
            return Ok(());
        }
        let prepared = Prepared::take(self.repo)?;
        self.land_abandoned_flights();
        if Flight::encloses(self.repo, self.env) {
            // `ultragit commit` delivers its own words, reports, and starts the worker.
            self.warnings.clear();
            return self.enqueue(commit, None);
        }
        if prepared.is_replay(self.repo, self.env) || self.repo.head()? != Some(commit) {
            self.enqueue(commit, None)?;
        } else {
            self.enqueue_with_context(commit)?;
        }
        self.run_worker()
    }

    pub fn post_rewrite(&mut self) -> Result<()> {
        self.warnings.clear();
        if Queue::new(self.repo).is_empty() {
            Ok(())
        } else {
            self.run_worker()
        }
    }

    /// The pending file goes only once the job holds its words.
    fn enqueue_with_context(&mut self, commit: CommitId) -> Result<()> {
        let pending = Pending::new(self.repo);
        let locked = match pending.is_in_use().then(|| pending.lock()).transpose() {
            Ok(locked) => locked,
            Err(error) => {
                self.enqueue(commit, None)?;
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
            .map(|waiting| waiting.words);
        let words = claimed
            .clone()
            .filter(|words| !words.is_empty())
            .or_else(|| self.words_in_env());
        self.enqueue(commit, words)?;
        if let (Some(locked), Some(claimed)) = (locked, claimed) {
            self.warnings
                .extend(pending::age_warning(&claimed, self.env));
            locked.clear()?;
        }
        Ok(())
    }

    pub(super) fn enqueue(&self, commit: CommitId, words: Option<Words>) -> Result<()> {
        let job = Job::new(&self.config, Event::Commit { commit, words });
        Queue::new(self.repo)
            .push(&job, self.env)
            .map_err(|error| error.during(format_args!("commit {} gets no note", commit.short())))
    }
}
