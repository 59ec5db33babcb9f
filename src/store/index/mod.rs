//! Finds notes by what they hold, without reading them all.
//!
//! The index only grows, and only says where to look: callers read the notes that it names.
//! So it cannot give a stale answer, and it is rebuilt whenever any of it is missing or damaged.
//!
//! It is kept in plain files, although `search` has SQLite. An entry that is lost here would let
//! a broken assumption pass or a reason miss its commit, so each look-up verifies a checksum, and
//! SQLite's pages have none. Readers also take no lock, and so never wait for the worker.

mod keys;
mod shards;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::notes::{Snapshot, Store};
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::sys::files::Lock;
pub use keys::Key;
use shards::Shards;

/// Bounds the memory of a first build.
const NOTES_PER_FLUSH: usize = 5000;
const TIMEOUT: Duration = Duration::from_secs(30);

pub struct Index<'r> {
    folder: PathBuf,
    store: Store<'r>,
    /// The notes commit that it answers for.
    tip: Option<CommitId>,
    shards: RefCell<Shards>,
}

impl<'r> Index<'r> {
    /// The index, brought up to these notes at the cost of those that changed.
    pub fn open(repo: &Repo, store: Store<'r>, notes: &Snapshot<'_>) -> Result<Self> {
        let folder = repo.shared_state("index");
        let index = Self {
            shards: RefCell::new(Shards::open(&folder)),
            folder,
            store,
            tip: notes.tip(),
        };
        if index.shards.borrow().tip() != notes.tip() {
            index.update(notes, |_| true)?;
        }
        Ok(index)
    }

    /// The commits whose notes may match, most recent first.
    pub fn find(&self, key: Key<'_>, limit: usize) -> Vec<CommitId> {
        let find = || self.shards.borrow().find(&key.hash(), limit);
        // Checking every file up front would cost each read the size of the whole index.
        let repair = || {
            log::debug!("the index is damaged");
            let notes = self.store.at(self.tip).ok()?;
            self.update(&notes, Shards::is_intact).ok()?;
            find()
        };
        find().or_else(repair).unwrap_or_default()
    }

    /// Adds the notes that the stored index lacks, or starts anew unless that `is_usable`.
    fn update(&self, notes: &Snapshot<'_>, is_usable: fn(&Shards) -> bool) -> Result<()> {
        // In a read-only repository there is no lock, and the new entries serve from memory.
        let lock = Lock::take(&self.folder.with_extension("lock"), TIMEOUT).ok();
        let mut shards = Shards::open(&self.folder);
        // A write replaces the notes commit, so `git gc` may have pruned the one that was indexed.
        let changed_since = |tip| notes.differences(&self.store.at(tip)?);
        let changed = match changed_since(shards.tip()) {
            Ok(changed) if is_usable(&shards) => changed,
            _ => {
                shards.forget();
                changed_since(None)?
            }
        };
        // In order of time, so that the end of a key's entries is its most recent.
        let mut entries = BTreeMap::new();
        for commit in changed {
            if let Ok(Some(note)) = notes.get(commit) {
                let times = note.contexts.iter().map(|context| &context.timestamp);
                let time = times.chain([&note.timestamp]).max().cloned();
                entries.insert((time, commit), Vec::from_iter(keys::of(&note)).join(" "));
            }
        }
        // Saving would hide for good the notes that a partial clone could not fetch just now.
        let lock = lock.filter(|_| !notes.is_incomplete());
        for (count, ((_, commit), keys)) in (1..).zip(entries) {
            let commit = commit.to_string();
            keys.split_ascii_whitespace()
                .for_each(|key| shards.add(key, &commit));
            if let Some(lock) = lock.as_ref().filter(|_| count % NOTES_PER_FLUSH == 0) {
                let _ = shards.flush(lock);
            }
        }
        if let Some(Err(error)) = lock.map(|lock| shards.save(notes.tip(), &lock)) {
            log::debug!("the index is not saved: {error}");
        }
        self.shards.replace(shards);
        Ok(())
    }
}
