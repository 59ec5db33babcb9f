//! The record that a running `git ultragit commit` keeps in `in-flight/`.
//!
//! The record is saved before git starts, and removed once the reason is queued. If the call is
//! killed in between, the next hook or verb finds its commit in the reflog and finishes the work.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Capture;
use super::prepared::Prepared;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::ReasonInput;
use crate::store::pending::{Origin, Pending, PendingFile};
use crate::store::queue::failures;
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};

/// This variable tells hooks that a call is running. The reason itself is never put in the
/// environment, because a commit that a hook makes would inherit it.
pub const TOKEN_VARIABLE: &str = "ULTRAGIT_COMMIT_TOKEN";
const FOLDER: &str = "in-flight";
/// The call's commit is looked for among this many of the newest reflog entries.
const MAX_MOVES: usize = 200;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunningCommit {
    /// This token marks the commit's entry in the reflog.
    pub token: String,
    #[serde(rename = "words")]
    pub reason: Option<ReasonInput>,
    /// The pending context that was merged into `reason`. It is put back if the commit fails.
    pub earlier: Option<ReasonInput>,
    /// Where that pending context was set.
    #[serde(default)]
    pub origin: Option<Origin>,
    /// The state of the repository before git ran, in case no hook runs.
    #[serde(default)]
    pub prepared: Prepared,
}

impl RunningCommit {
    /// Returns the path of the lock that the outermost call in a worktree holds.
    pub fn lock_path(repo: &Repo) -> PathBuf {
        repo.worktree_state("commit.lock")
    }

    /// Tells whether this process descends from a call that is still running in this worktree.
    pub fn encloses(repo: &Repo, env: &Env) -> bool {
        env.get(TOKEN_VARIABLE)
            .is_some_and(|token| path(repo, &token).exists())
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        files::write_json(&path(repo, &self.token), self)
    }

    /// Finds the call's commit in the reflog. A commit that a hook makes inherits the token, so
    /// ours is the last marked move that starts where the first marked move started.
    pub fn commit(&self, repo: &Repo) -> Option<CommitId> {
        let moves = repo.head_moves(MAX_MOVES);
        let ours: Vec<_> = moves
            .iter()
            .enumerate()
            .filter(|(_, step)| step.message.contains(&self.token))
            .collect();
        let start = ours.last()?.1.from;
        let is_only = ours.len() == 1;
        let (index, step) = ours
            .into_iter()
            .find(|(_, step)| step.from == start && (Some(step.to) != start || is_only))?;
        // Git writes the reflog first, so one that was killed may never have moved the branch.
        let next_start = match index.checked_sub(1) {
            Some(newer) => moves.get(newer)?.from,
            None => repo.head().ok()?,
        };
        (next_start != start || Some(step.to) == start).then_some(step.to)
    }

    /// Tells whether the record is on disk, where a later process can finish it.
    pub fn is_saved(&self, repo: &Repo) -> bool {
        path(repo, &self.token).exists()
    }
}

fn path(repo: &Repo, token: &str) -> PathBuf {
    repo.worktree_state(FOLDER).join(format!("{token}.json"))
}

impl Capture<'_> {
    /// Queues the reason for `commit`. If no commit was made, it puts the pending context back.
    pub(super) fn finish_commit(
        &mut self,
        running: &RunningCommit,
        commit: Option<CommitId>,
    ) -> Result<()> {
        if let Some(commit) = commit {
            self.enqueue(commit, running.reason.clone(), &running.prepared)?;
        }
        let pending = Pending::new(self.repo);
        if running.reason.is_some() && pending.is_in_use() {
            let shown = pending.peek().ok().flatten();
            if shown.is_some() || running.earlier.is_some() {
                let locked = pending.lock()?;
                let now = locked.read(&mut self.warnings);
                // If the call could not write the pending file, the file is still as the call found
                // it.
                let is_ours = now.as_ref().is_some_and(|now| match &now.commit_token {
                    Some(token) => *token == running.token,
                    None => running.earlier.as_ref() == Some(&now.input),
                });
                match (
                    running.earlier.clone().filter(|_| commit.is_none()),
                    now.filter(|_| !is_ours),
                ) {
                    (Some(earlier), newer) => {
                        let reason = newer
                            .map(|newer| newer.input)
                            .unwrap_or_default()
                            .override_fields(earlier);
                        locked.write(&PendingFile::new(reason, running.origin.clone()))?;
                    }
                    (None, _) if is_ours => _ = locked.clear()?,
                    (None, _) => {}
                }
            }
        }
        files::remove(&path(self.repo, &running.token)).map(drop)
    }

    pub fn has_interrupted_commits(repo: &Repo) -> bool {
        !files::list_json(&repo.worktree_state(FOLDER)).is_empty()
    }

    /// Finishes the work of calls that were killed, unless a running call holds the lock.
    pub fn finish_interrupted_commits(&mut self) {
        if Self::has_interrupted_commits(self.repo)
            && let Ok(Some(turn)) = Lock::try_take(&RunningCommit::lock_path(self.repo))
        {
            self.finish_all_commits(&turn);
        }
    }

    pub(super) fn finish_all_commits(&mut self, _turn: &Lock) {
        for path in files::list_json(&self.repo.worktree_state(FOLDER)) {
            let Some(running) = self
                .tolerate(files::read_json::<RunningCommit>(&path))
                .flatten()
            else {
                let _ = files::remove(&path);
                continue;
            };
            let commit = running.commit(self.repo);
            if let (None, Some(reason)) = (commit, &running.reason) {
                let error = Error::new(
                    "an ultragit commit was killed before it committed, so these words were not recorded",
                );
                let text = serde_json::to_string(reason).unwrap_or_default();
                failures::record_with(
                    self.repo,
                    &error,
                    &text
                        .chars()
                        .take(failures::QUOTE_LIMIT / 4)
                        .collect::<String>(),
                );
            }
            let finished = self.finish_commit(&running, commit);
            self.tolerate(finished);
        }
    }
}
