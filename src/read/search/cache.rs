//! Keeps the index in `cache/`, and falls back on memory where that cannot be written.
//!
//! SQLite does not notice every kind of damage, and a checksum would cost each search the size
//! of the index. So a seal beside the file records its size and time of change, and is written
//! last. A file that does not match its seal was cut off in mid-write or changed by something
//! else. It is replaced, and so is one that gives any error.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::database::Database;
use super::update::{Corpus, Coverage};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::cache;
use crate::sys::files::{self, Lock};

/// Long enough for another search to build a large index, which is quicker than building a second.
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Seal {
    coverage: Coverage,
    size: u64,
    modified: SystemTime,
}

/// The stored index. Searches take turns with it, since each may be on another branch.
pub struct Cache {
    file: PathBuf,
    seal_file: PathBuf,
    /// `None` in a repository that cannot be written.
    lock: Option<Lock>,
}

impl Cache {
    pub fn open(repo: &Repo) -> Self {
        Self {
            file: repo.shared_state("cache/search.sqlite"),
            seal_file: repo.shared_state("cache/search.seal"),
            lock: Lock::take(&repo.shared_state("search.lock"), TIMEOUT).ok(),
        }
    }

    /// Puts a question to an index of the corpus: the stored one, a new one, or one in memory.
    pub fn ask<T>(self, corpus: &Corpus<'_>, ask: impl Fn(&Database) -> Result<T>) -> Result<T> {
        let stored = self.ask_stored(corpus, &ask).or_else(|error| {
            log::debug!("building the search index: {error}");
            ask(&self.rebuild(corpus)?)
        });
        stored.or_else(|error| {
            log::debug!("searching in memory: {error}");
            // On a full disk, half an index would take the last of the space.
            let _ = self.remove();
            let database = Database::in_memory()?;
            corpus.build(&database)?;
            ask(&database)
        })
    }

    fn ask_stored<T>(
        &self,
        corpus: &Corpus<'_>,
        ask: impl Fn(&Database) -> Result<T>,
    ) -> Result<T> {
        let mut covered = self.sealed_coverage()?;
        let database = Database::open(&self.file)?;
        if covered != corpus.coverage {
            self.unseal()?;
            corpus.extend(&database, &covered)?;
            self.seal(corpus);
            covered = corpus.coverage.clone();
        }
        let answer = ask(&database)?;
        // Without the lock, somebody who may write could have been at work meanwhile.
        if self.lock.is_none() && self.sealed_coverage()? != covered {
            return Err(Error::new("it changed while it was read"));
        }
        Ok(answer)
    }

    fn rebuild(&self, corpus: &Corpus<'_>) -> Result<Database> {
        self.remove()?;
        // SQLite would make the file without regard to `core.sharedRepository`.
        files::write(&self.file, &[])?;
        let database = Database::open(&self.file)?;
        corpus.build(&database)?;
        self.seal(corpus);
        Ok(database)
    }

    fn remove(&self) -> Result<()> {
        self.unseal()?;
        files::remove(&self.file).map(drop)
    }

    /// Every change starts here, so none is made without the lock.
    fn unseal(&self) -> Result<()> {
        match self.lock {
            Some(_) => files::remove(&self.seal_file).map(drop),
            None => Err(Error::new("the cache cannot be written")),
        }
    }

    fn seal(&self, corpus: &Corpus<'_>) {
        // A seal would hide for good the notes that a partial clone could not fetch just now.
        if !corpus.notes.is_incomplete()
            && let Some(seal) = self.seal_for(&corpus.coverage)
        {
            cache::store(&self.seal_file, &seal);
        }
    }

    fn sealed_coverage(&self) -> Result<Coverage> {
        let is_intact = |seal: &Seal| self.seal_for(&seal.coverage).as_ref() == Some(seal);
        let seal = cache::load(&self.seal_file).filter(is_intact);
        seal.map(|seal| seal.coverage)
            .ok_or_else(|| Error::new("it is missing or damaged"))
    }

    fn seal_for(&self, coverage: &Coverage) -> Option<Seal> {
        let metadata = fs::metadata(&self.file).ok()?;
        Some(Seal {
            coverage: coverage.clone(),
            size: metadata.len(),
            modified: metadata.modified().ok()?,
        })
    }
}
