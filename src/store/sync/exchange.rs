//! Runs a whole sync under its lock: fetch, merge and publish, and again after a lost race.

use std::time::Duration;

use super::state::State;
use super::{Sync, outgoing, remotes};
use crate::error::{Cause, Result};
use crate::git::{Remote, Repo};
use crate::store::notes;
use crate::store::queue::failures;
use crate::sys::files::Lock;

/// Each lost race means that somebody else won, so this many clones can sync at once.
const MAX_TRIES: u32 = 40;
/// A remote ref that stays locked and does not move is given up on sooner.
const MAX_LOCKED_TRIES: u32 = 5;
const LOCK_TIMEOUT: Duration = Duration::from_secs(600);

const LOCK: &str = "sync.lock";

/// Returns once no sync is running.
pub fn wait(repo: &Repo, timeout: Duration) -> Result<()> {
    let lock = repo.shared_state(LOCK);
    let _lock = lock
        .exists()
        .then(|| Lock::take(&lock, timeout))
        .transpose()?;
    remotes::unlock_synced(repo)
}

impl Sync<'_> {
    /// Runs the sync and records how it went. `catch_up` is called between merging and pushing, to
    /// carry the fetched reasons through local rewrites.
    pub fn run(&mut self, catch_up: impl Fn() -> Result<()>) -> Result<()> {
        let _lock = Lock::take(&self.repo.shared_state(LOCK), LOCK_TIMEOUT)?;
        let outcome = self.exchange(catch_up);
        self.outcome
            .warnings
            .iter()
            .chain(outcome.as_ref().err())
            .for_each(|error| failures::record(self.repo, error));
        notes::pack_if_due(self.repo);
        let mut state = State::load(self.repo);
        match &outcome {
            Err(error) => state.last_error = Some(error.line()),
            // A fetch says nothing about a push that failed.
            Ok(()) if self.options.fetch_only && self.config.auto_sync() => {}
            Ok(()) => (state.last_success, state.last_error) = (Some(self.env.now), None),
        }
        outcome.and(state.save(self.repo))
    }

    fn exchange(&mut self, catch_up: impl Fn() -> Result<()>) -> Result<()> {
        remotes::unlock_synced(self.repo)?;
        let name = remotes::chosen(self.repo, self.config, self.options.remote.as_deref())?;
        let timeout = self.options.unattended.then(|| self.config.timeout());
        for other in self
            .repo
            .remotes()
            .iter()
            .filter(|other| self.options.remote.is_none() && **other != name)
        {
            let fetched = self.fetch(&Remote::new(self.repo, other, timeout), &|| ());
            self.outcome.warnings.extend(fetched.err());
        }
        let remote = Remote::new(self.repo, &name, timeout);
        let (repo, config, options) = (self.repo, self.config, self.options);
        let mut view = self.fetch(&remote, &|| {
            if !options.fetch_only {
                // Publishing will meet the same error, and report it.
                let _ = outgoing::read_ahead(repo, config, &remote);
            }
        })?;
        for attempt in 1.. {
            self.outcome.warnings.extend(catch_up().err());
            if self.options.fetch_only {
                break;
            }
            self.outcome.remote = Some(remote.shown());
            let Err(error) = self.publish(&remote, &view) else {
                break;
            };
            // Wait a random time, or the same clones would collide again.
            std::thread::sleep(Duration::from_millis(u64::from(
                jiff::Timestamp::now().subsec_microsecond().unsigned_abs() % (20 * attempt),
            )));
            let before = view.notes;
            view = self.fetch(&remote, &|| ())?;
            let is_race =
                view.notes != before || attempt < MAX_LOCKED_TRIES && error.cause == Cause::Locked;
            if !is_race || attempt >= MAX_TRIES {
                let hint = format!(
                    "your notes are safe here; check that you may push {} there, then run: git ultragit sync",
                    self.config.notes_ref()
                );
                return Err(error.hint(hint));
            }
        }
        Ok(())
    }
}
