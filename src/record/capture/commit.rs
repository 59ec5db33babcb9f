//! Runs `git commit` so that a reason reaches exactly its commit, with or without hooks.
//!
//! Calls in one worktree take turns through a lock. Each puts a unique token in
//! `GIT_REFLOG_ACTION`, and afterwards finds its commit by that token in the reflog.

use std::ffi::OsString;
use std::time::Duration;

use super::atomic::Tangle;
use super::prepared::Prepared;
use super::running_commit::{RunningCommit, TOKEN_VARIABLE};
use super::{Capture, REASON_VARIABLES, SQUASH_VARIABLE};
use crate::error::{Error, Result};
use crate::git::{CommitId, UserCommit};
use crate::note::{ReasonInput, short_hash};
use crate::store::pending::{self, Pending, PendingFile};
use crate::sys::files::Lock;
use crate::sys::process;

/// The wait for the lock is long, because the call that holds it may have an editor open.
const TURN_TIMEOUT: Duration = Duration::from_secs(3600);
/// After this long, the user is told that the call is waiting.
const QUIET_WAIT: Duration = Duration::from_secs(2);
/// Without a reflog, the commit is looked for among this many ancestors of `HEAD`.
const MAX_ANCESTORS: usize = 100;

/// What `git commit` is asked to do.
pub struct Call<'a> {
    pub arguments: &'a [OsString],
    pub amends: bool,
    pub is_dry_run: bool,
}

pub struct Outcome {
    /// Git's exit code.
    pub code: u8,
    /// This is set if a reason was given and no commit got it.
    pub reason_dropped: bool,
    /// The commit and its reason, if it got one.
    pub recorded: Option<(CommitId, ReasonInput)>,
}

impl Capture<'_> {
    /// Makes the commit and queues its reason. It calls `on_wait` if another call holds the lock
    /// for long. If the change mixes concerns, `refuses` decides whether to stop.
    pub fn commit(
        &mut self,
        call: &Call<'_>,
        given: ReasonInput,
        on_wait: impl Fn(),
        refuses: impl Fn(&Tangle) -> bool,
    ) -> Result<Outcome> {
        let mut git = UserCommit::new(call.arguments);
        if given.is_empty() && !self.is_enabled() {
            return Ok(Outcome {
                code: git.exec()?,
                reason_dropped: false,
                recorded: None,
            });
        }
        let nested = RunningCommit::encloses(self.repo, self.env);
        let turn = if nested {
            None
        } else {
            self.take_turn(on_wait)?
        };
        let has_given = !given.is_empty();
        let tangle = if call.is_dry_run {
            None
        } else {
            self.before_commit(call.arguments, &mut git)
        };
        if tangle.is_some_and(|tangle| refuses(&tangle)) {
            return Ok(Outcome {
                code: 1,
                reason_dropped: has_given,
                recorded: None,
            });
        }
        let mut running = RunningCommit {
            token: short_hash(&self.env.unique_name()),
            reason: has_given.then_some(given),
            earlier: None,
            origin: None,
            prepared: Prepared::observe(self.repo).unwrap_or_default(),
        };
        running.prepared.declared = self.squash_sources_in_env();
        let is_replay = running.prepared.is_replay(self.repo, self.env);
        if turn.is_some() && !is_replay {
            self.add_pending_reason(&mut running)?;
        } else if nested || turn.is_some() {
            self.tolerate(running.save(self.repo));
        }

        if let Some(reason) = running.reason.as_ref().filter(|_| self.config.trailers()) {
            git.add_trailers(&reason.to_reason("", |_| false).trailers());
        }
        let before = self.repo.head()?;
        let action = self.env.get("GIT_REFLOG_ACTION").filter(|_| !nested);
        let action = action.as_deref().unwrap_or(if call.amends {
            "commit (amend)"
        } else {
            "commit"
        });
        git.env(
            "GIT_REFLOG_ACTION",
            format!("{action} [ultragit {}]", running.token),
        )
        .env(TOKEN_VARIABLE, &running.token);
        for variable in REASON_VARIABLES.into_iter().chain([SQUASH_VARIABLE]) {
            git.env_remove(variable);
        }
        let status = git.supervise();

        let commit = match &status {
            _ if call.is_dry_run => None,
            Ok(status) if status.success() => running
                .commit(self.repo)
                .or_else(|| self.commit_without_reflog(before, call.amends)),
            // A signal can come after the commit is made, while post-commit runs.
            Ok(status) if status.code().is_none() => running.commit(self.repo),
            _ => None,
        };
        let finished = self.finish_commit(&running, commit);
        drop(turn);
        let is_kept = commit.is_some() && running.is_saved(self.repo);
        let finished = finished.map_err(|error| match is_kept {
            true => {
                error.hint("your words are kept; store them with: git ultragit annotate --drain")
            }
            false => error,
        });
        let finished = self.tolerate(finished).is_some();
        self.suspect = commit
            .filter(|_| !is_replay && !nested)
            .and_then(|id| self.screen(id));
        if commit.is_some() && finished && !nested {
            let started = self.run_worker();
            self.tolerate(started);
        }
        Ok(Outcome {
            code: process::exit_code(status?),
            reason_dropped: has_given && (commit.is_none() || !finished && !is_kept),
            recorded: commit.zip(running.reason).filter(|_| finished),
        })
    }

    /// Takes the worktree's commit lock. Returns `None` if the state folder cannot be written,
    /// which must not stop the commit.
    fn take_turn(&mut self, on_wait: impl Fn()) -> Result<Option<Lock>> {
        let path = RunningCommit::lock_path(self.repo);
        let turn = match Lock::try_take(&path) {
            Err(_) => return Ok(None),
            Ok(Some(turn)) => turn,
            Ok(None) => Lock::take(&path, QUIET_WAIT).or_else(|_| {
                on_wait();
                Lock::take(&path, TURN_TIMEOUT)
            })?,
        };
        self.finish_all_commits(&turn);
        Ok(Some(turn))
    }

    /// Merges the pending context into the call's reason, and saves the call's record. The result
    /// goes into the pending file with the call's token, so that other hooks can read it.
    fn add_pending_reason(&mut self, running: &mut RunningCommit) -> Result<()> {
        let pending = Pending::new(self.repo);
        let locked = pending
            .lock()
            .and_then(|locked| self.sort_waiting(&locked, None).map(|()| locked));
        let locked = self
            .tolerate(locked.map_err(|error| error.during("any pending context is still waiting")));
        let waiting = locked
            .as_ref()
            .and_then(|locked| locked.read(&mut self.warnings));
        if let Some(waiting) =
            waiting.filter(|waiting| waiting.commit_token.is_none() && !waiting.input.is_empty())
        {
            running.earlier = Some(waiting.input);
            running.origin = waiting.origin;
        }
        self.warnings.extend(
            running
                .earlier
                .as_ref()
                .and_then(|reason| pending::age_warning(reason, self.env)),
        );
        if let Some(earlier) = running.earlier.clone().or_else(|| self.reason_in_env()) {
            let merged = running
                .reason
                .take()
                .unwrap_or_default()
                .merge_keeping_both(earlier)
                .checked();
            running.reason = Some(merged.map_err(|error: Error| {
                error.hint("nothing was committed; the pending context counts towards the limit")
            })?);
        }
        let shown =
            running
                .save(self.repo)
                .and_then(|()| match (&locked, running.reason.clone()) {
                    (Some(locked), Some(reason)) => locked.write(&PendingFile {
                        input: reason,
                        commit_token: Some(running.token.clone()),
                        origin: None,
                    }),
                    _ => Ok(()),
                });
        self.tolerate(shown);
        Ok(())
    }

    /// Finds the call's commit when reflogs are off. It is the first commit after `before`, since a
    /// hook may have added more.
    fn commit_without_reflog(&self, before: Option<CommitId>, amends: bool) -> Option<CommitId> {
        let head = self.repo.head().ok()??;
        let base = match before {
            Some(before) if amends => self.repo.commit(before).ok()?.parents.first().copied(),
            _ => before,
        };
        let parent = |id: &CommitId| self.repo.commit(*id).ok()?.parents.first().copied();
        let first = std::iter::successors(Some(head), parent)
            .take(MAX_ANCESTORS)
            .find(|id| parent(id) == base);
        first
            .or(Some(head))
            .filter(|found| amends || Some(*found) != before)
    }
}
