//! The pending context: a reason that waits in `pending-context.json` for this worktree's next
//! commit.
//!
//! The next commit is not always the one that it was meant for. `origin` decides which one is, from
//! the reflog (`trail`) and a sample of the change (`work`). `held` keeps the reason aside while
//! other work is committed.

pub mod format;
mod held;
mod origin;
mod trail;
mod work;

use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use super::queue::failures;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::note::{MAX_REASON_BYTES, ReasonInput};
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};
pub use format::PendingFile;
pub use held::{Entry, joined};
pub use origin::{Origin, Verdict};

const TIMEOUT: Duration = Duration::from_secs(5);
/// A commit warns when it takes a pending reason that is older than this.
const STALE_SECONDS: i64 = 10 * 60;
/// JSON escapes can make the file several times larger than its text.
const MAX_FILE_BYTES: u64 = 8 * MAX_REASON_BYTES;

pub struct Pending<'r> {
    repo: &'r Repo,
    path: PathBuf,
}

/// The pending file while its lock is held, so that nobody else changes it.
pub struct Locked<'r> {
    pending: &'r Pending<'r>,
    _lock: Lock,
}

impl<'r> Pending<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self {
            repo,
            path: repo.worktree_state("pending-context.json"),
        }
    }

    /// Reads the pending reason, without taking the lock or repairing the file.
    pub fn peek(&self) -> Result<Option<ReasonInput>> {
        let waiting = self
            .read()
            .map_err(|error| error.hint("discard it with: git ultragit context set --clear"))?;
        Ok(waiting.map(|waiting| waiting.input))
    }

    /// Tells whether this worktree has ever had pending context. If not, there is nothing to lock.
    pub fn is_in_use(&self) -> bool {
        self.path.exists() || self.path.with_extension("lock").exists()
    }

    pub fn lock(&self) -> Result<Locked<'_>> {
        Ok(Locked {
            pending: self,
            _lock: Lock::take(&self.path.with_extension("lock"), TIMEOUT)?,
        })
    }

    fn read(&self) -> Result<Option<PendingFile>> {
        self.read_file(&self.path)
    }

    fn read_file(&self, path: &Path) -> Result<Option<PendingFile>> {
        let name = self.repo.relative(path).display();
        let too_large = path
            .metadata()
            .is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES);
        if too_large {
            return Err(files::too_large(
                format_args!("the context in {name}"),
                MAX_REASON_BYTES,
            ));
        }
        let Some(bytes) = files::read(path, MAX_FILE_BYTES)? else {
            return Ok(None);
        };
        let mut waiting = format::parse(&bytes)
            .map_err(|error| Error::new(format!("{name} is corrupt ({error})")))?;
        waiting.input = waiting
            .input
            .checked()
            .map_err(|error| error.during(name))?;
        waiting.input.timestamp = waiting.input.timestamp.or_else(|| modified(path));
        Ok(Some(waiting))
    }
}

fn modified(path: &Path) -> Option<Timestamp> {
    path.metadata().ok()?.modified().ok()?.try_into().ok()
}

impl Locked<'_> {
    /// Reads the file. If it cannot be used, it is put away with a warning.
    pub fn read(&self, warnings: &mut Vec<Error>) -> Option<PendingFile> {
        self.pending.read().unwrap_or_else(|error| {
            warnings.push(self.put_away(error));
            None
        })
    }

    /// Moves an unusable file's text to the failure log, or else renames the file. Returns the
    /// warning that says where it went.
    fn put_away(&self, error: Error) -> Error {
        let Pending { repo, path } = self.pending;
        let error = Error::new(error.message);
        let small = files::read(path, failures::QUOTE_LIMIT as u64)
            .ok()
            .flatten();
        if small.is_some_and(|bytes| {
            failures::record_with(repo, &error, &String::from_utf8_lossy(&bytes))
        }) && self.clear().is_ok()
        {
            return error.hint(format!(
                "its text is now in {}",
                repo.relative(&repo.shared_state("failed.log")).display()
            ));
        }
        failures::record(repo, &error);
        let aside = path.with_extension("rejected");
        match std::fs::rename(path, &aside) {
            Ok(()) => error.hint(format!("it is now {}", repo.relative(&aside).display())),
            Err(_) => error.hint("remove that file"),
        }
    }

    pub fn write(&self, waiting: &PendingFile) -> Result<()> {
        files::write_json(&self.pending.path, waiting)
    }

    /// Removes the file, and tells whether there was one.
    pub fn clear(&self) -> Result<bool> {
        files::remove(&self.pending.path)
    }
}

/// Returns a warning if the reason is so old that it may have been meant for another commit.
pub fn age_warning(reason: &ReasonInput, env: &Env) -> Option<Error> {
    let seconds = env
        .now
        .as_second()
        .saturating_sub(reason.timestamp?.as_second());
    let age = match seconds / 60 {
        minutes @ ..120 => format!("{minutes} minutes"),
        minutes @ ..2880 => format!("{} hours", minutes / 60),
        minutes => format!("{} days", minutes / 1440),
    };
    let warning = Error::new(format!("using pending context that is {age} old"));
    (seconds > STALE_SECONDS).then(|| {
        warning.hint("discard unwanted context before a commit with: ultragit context set --clear")
    })
}
