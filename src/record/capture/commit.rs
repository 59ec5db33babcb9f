//! `git commit`, run so that the words reach exactly its commit, with or without hooks.

use std::ffi::OsString;
use std::time::Duration;

use super::atomic::Tangle;
use super::flight::{Flight, TOKEN_VARIABLE};
use super::prepared::Prepared;
use super::{Capture, SQUASH_VARIABLE, WORD_VARIABLES};
use crate::error::{Error, Result};
use crate::git::{CommitId, user_git};
use crate::note::{ReasonInput, short_hash};
use crate::store::pending::{self, Pending, PendingFile};
use crate::sys::files::Lock;
use crate::sys::process;

/// The call ahead of us may have an editor open.
const TURN_PATIENCE: Duration = Duration::from_secs(3600);

/// What `git commit` is asked to do.
pub struct Call<'a> {
    pub arguments: &'a [OsString],
    pub amends: bool,
    pub is_dry_run: bool,
}

pub struct Outcome {
    /// Git's exit code.
    pub code: u8,
    /// Whether words were given that no commit got.
    pub words_dropped: bool,
    /// Whether a commit got words.
    pub words_recorded: bool,
}

impl Capture<'_> {
    /// Calls `on_wait` if another call has the turn for long, and `refuses` if the change mixes
    /// concerns.
    pub fn commit(
        &mut self,
        call: &Call<'_>,
        given: ReasonInput,
        on_wait: impl Fn(),
        refuses: impl Fn(&Tangle) -> bool,
    ) -> Result<Outcome> {
        let mut git = user_git();
        git.arg("commit").args(call.arguments);
        if given.is_empty() && !self.is_enabled() {
            return Ok(Outcome {
                code: process::exec(&mut git)?,
                words_dropped: false,
                words_recorded: false,
            });
        }
        let nested = Flight::encloses(self.repo, self.env);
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
                words_dropped: has_given,
                words_recorded: false,
            });
        }
        let mut flight = Flight {
            token: short_hash(&self.env.unique_name()),
            words: has_given.then_some(given),
            earlier: None,
            origin: None,
            prepared: Prepared::observe(self.repo).unwrap_or_default(),
        };
        flight.prepared.declared = self.squash_sources_in_env();
        if turn.is_some() && !flight.prepared.is_replay(self.repo, self.env) {
            self.add_waiting_words(&mut flight)?;
        } else if nested || turn.is_some() {
            self.tolerate(flight.save(self.repo));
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
            format!("{action} [ultragit {}]", flight.token),
        )
        .env(TOKEN_VARIABLE, &flight.token);
        for variable in WORD_VARIABLES.into_iter().chain([SQUASH_VARIABLE]) {
            git.env_remove(variable);
        }
        let status = process::supervise(&mut git);

        let commit = match &status {
            _ if call.is_dry_run => None,
            Ok(status) if status.success() => flight
                .commit(self.repo)
                .or_else(|| self.commit_without_reflog(before, call.amends)),
            // A signal can come after the commit is made, while post-commit runs.
            Ok(status) if status.code().is_none() => flight.commit(self.repo),
            _ => None,
        };
        let landed = self.land(&flight, commit);
        drop(turn);
        let is_kept = commit.is_some() && flight.is_saved(self.repo);
        let landed = landed.map_err(|error| match is_kept {
            true => {
                error.hint("your words are kept; store them with: git ultragit annotate --drain")
            }
            false => error,
        });
        let landed = self.tolerate(landed).is_some();
        if commit.is_some() && landed && !nested {
            let started = self.run_worker();
            self.tolerate(started);
        }
        Ok(Outcome {
            code: process::exit_code(status?),
            words_dropped: has_given && (commit.is_none() || !landed && !is_kept),
            words_recorded: flight.words.is_some() && commit.is_some() && landed,
        })
    }

    /// `None` where the state folder cannot be written, which must not stop the commit.
    fn take_turn(&mut self, on_wait: impl Fn()) -> Result<Option<Lock>> {
        let path = Flight::lock_path(self.repo);
        let turn = match Lock::try_take(&path) {
            Err(_) => return Ok(None),
            Ok(Some(turn)) => turn,
            Ok(None) => Lock::take(&path, Duration::from_secs(2)).or_else(|_| {
                on_wait();
                Lock::take(&path, TURN_PATIENCE)
            })?,
        };
        self.land_all(&turn);
        Ok(Some(turn))
    }

    /// Merges the pending context in, saves the flight, and shows the result to other hooks.
    fn add_waiting_words(&mut self, flight: &mut Flight) -> Result<()> {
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
            flight.earlier = Some(waiting.input);
            flight.origin = waiting.origin;
        }
        self.warnings.extend(
            flight
                .earlier
                .as_ref()
                .and_then(|words| pending::age_warning(words, self.env)),
        );
        if let Some(earlier) = flight.earlier.clone().or_else(|| self.words_in_env()) {
            let merged = flight
                .words
                .take()
                .unwrap_or_default()
                .merge_keeping_both(earlier)
                .checked();
            flight.words = Some(merged.map_err(|error: Error| {
                error.hint("nothing was committed; the pending context counts towards the limit")
            })?);
        }
        let shown = flight
            .save(self.repo)
            .and_then(|()| match (&locked, flight.words.clone()) {
                (Some(locked), Some(words)) => locked.write(&PendingFile {
                    input: words,
                    commit_token: Some(flight.token.clone()),
                    origin: None,
                }),
                _ => Ok(()),
            });
        self.tolerate(shown);
        Ok(())
    }

    /// With reflogs off: the first commit past where we began, as a hook may have added more.
    fn commit_without_reflog(&self, before: Option<CommitId>, amends: bool) -> Option<CommitId> {
        let head = self.repo.head().ok()??;
        let base = match before {
            Some(before) if amends => self.repo.commit(before).ok()?.parents.first().copied(),
            _ => before,
        };
        let parent = |id: &CommitId| self.repo.commit(*id).ok()?.parents.first().copied();
        let first = std::iter::successors(Some(head), parent)
            .take(100)
            .find(|id| parent(id) == base);
        first
            .or(Some(head))
            .filter(|found| amends || Some(*found) != before)
    }
}
