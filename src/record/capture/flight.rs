//! The record of a running `ultragit commit`, from which anyone can finish its work if it is
//! killed.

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

/// Tells hooks that a call is running. Words never travel this way: a hook's own commit would
/// inherit them.
pub const TOKEN_VARIABLE: &str = "ULTRAGIT_COMMIT_TOKEN";
const FOLDER: &str = "in-flight";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Flight {
    /// Marks the reflog entry of the commit.
    pub token: String,
    pub words: Option<ReasonInput>,
    /// The pending context that went into `words`, to put back after a failure.
    pub earlier: Option<ReasonInput>,
    /// Where that context was set.
    #[serde(default)]
    pub origin: Option<Origin>,
    /// What was seen before git ran, in case no hook fires.
    #[serde(default)]
    pub prepared: Prepared,
}

impl Flight {
    /// Held by the outermost call in a worktree.
    pub fn lock_path(repo: &Repo) -> PathBuf {
        repo.worktree_state("commit.lock")
    }

    /// Whether this process descends from a call that is still running in this worktree.
    pub fn encloses(repo: &Repo, env: &Env) -> bool {
        env.get(TOKEN_VARIABLE)
            .is_some_and(|token| path(repo, &token).exists())
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        files::write_json(&path(repo, &self.token), self)
    }

    /// The commit that the call made, by the reflog. Hooks inherit the token, so of
    /// the moves that bear it, ours is the last one away from where the first began.
    pub fn commit(&self, repo: &Repo) -> Option<CommitId> {
        let moves = repo.head_moves(200);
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

    /// Whether it is on disk, for a later process to finish.
    pub fn is_saved(&self, repo: &Repo) -> bool {
        path(repo, &self.token).exists()
    }
}

fn path(repo: &Repo, token: &str) -> PathBuf {
    repo.worktree_state(FOLDER).join(format!("{token}.json"))
}

impl Capture<'_> {
    /// Delivers the words to `commit`, or with no commit puts the earlier context back.
    pub(super) fn land(&mut self, flight: &Flight, commit: Option<CommitId>) -> Result<()> {
        if let Some(commit) = commit {
            self.enqueue(commit, flight.words.clone(), &flight.prepared)?;
        }
        let pending = Pending::new(self.repo);
        if flight.words.is_some() && pending.is_in_use() {
            let shown = pending.peek().ok().flatten();
            if shown.is_some() || flight.earlier.is_some() {
                let locked = pending.lock()?;
                let now = locked.read(&mut self.warnings);
                // Where it could not be written, the file is still as we found it.
                let is_ours = now.as_ref().is_some_and(|now| match &now.commit_token {
                    Some(token) => *token == flight.token,
                    None => flight.earlier.as_ref() == Some(&now.input),
                });
                match (
                    flight.earlier.clone().filter(|_| commit.is_none()),
                    now.filter(|_| !is_ours),
                ) {
                    (Some(earlier), newer) => {
                        let words = newer
                            .map(|newer| newer.input)
                            .unwrap_or_default()
                            .override_fields(earlier);
                        locked.write(&PendingFile::new(words, flight.origin.clone()))?;
                    }
                    (None, _) if is_ours => _ = locked.clear()?,
                    (None, _) => {}
                }
            }
        }
        files::remove(&path(self.repo, &flight.token)).map(drop)
    }

    pub fn has_interrupted_commits(repo: &Repo) -> bool {
        !files::list_json(&repo.worktree_state(FOLDER)).is_empty()
    }

    /// Finishes for calls that were killed, unless a live one has the turn.
    pub fn finish_interrupted_commits(&mut self) {
        if Self::has_interrupted_commits(self.repo)
            && let Ok(Some(turn)) = Lock::try_take(&Flight::lock_path(self.repo))
        {
            self.land_all(&turn);
        }
    }

    pub(super) fn land_all(&mut self, _turn: &Lock) {
        for path in files::list_json(&self.repo.worktree_state(FOLDER)) {
            let Some(flight) = self.tolerate(files::read_json::<Flight>(&path)).flatten() else {
                let _ = files::remove(&path);
                continue;
            };
            let commit = flight.commit(self.repo);
            if let (None, Some(words)) = (commit, &flight.words) {
                let error = Error::new(
                    "an ultragit commit was killed before it committed, so these words were not recorded",
                );
                let text = serde_json::to_string(words).unwrap_or_default();
                failures::record_with(
                    self.repo,
                    &error,
                    &text
                        .chars()
                        .take(failures::QUOTE_LIMIT / 4)
                        .collect::<String>(),
                );
            }
            let landed = self.land(&flight, commit);
            self.tolerate(landed);
        }
    }
}
