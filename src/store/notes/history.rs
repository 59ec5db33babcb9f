//! Keeping our notes out of the way of the user's history.
//!
//! A notes commit of ours has no parent: each write replaces the last, so `git log --all`
//! shows one commit however many notes there are. Two small logs make up for that.
//!
//! - `replaced-notes` holds a line `NEW OLD` for each write, in place of the parent. Sync
//!   learns from it that what it merged is still there.
//! - `unpacked-notes` holds a line `COMMIT OBJECTS` for each notes commit that brought loose
//!   objects. Once they add up, they are moved into a pack.
//!
//! Losing either log only costs work: sync merges again, and `git gc` packs the objects.

use std::collections::HashMap;

use super::Store;
use crate::git::{CommitId, Repo};
use crate::sys::files::{self, MIB};

const REPLACED_LOG: &str = "replaced-notes";
const UNPACKED_LOG: &str = "unpacked-notes";
const MAX_LOG_SIZE: u64 = MIB;
/// Git starts a `gc` at 6,700 loose objects or at 50 packs. This keeps us far from both.
const MAX_LOOSE_OBJECTS: usize = 1000;
/// A write of one note makes a blob, its folder, the root tree and the commit.
const OBJECTS_PER_WRITE: usize = 4;

impl Store<'_> {
    /// Records that `new`, which changes this many notes, is about to replace `old`.
    pub(super) fn record_write(&self, old: Option<CommitId>, new: CommitId, notes: usize) {
        self.record_loose_objects(new, notes);
        let Some(old) = old else { return };
        self.append_to(REPLACED_LOG, format!("{new} {old}\n"));
        // Git and earlier versions of Ultragit add commits on top, whose objects nobody has counted.
        if self.first_parent(old).is_some() {
            let history = std::iter::successors(Some(old), |id| self.first_parent(*id));
            let objects = OBJECTS_PER_WRITE * history.take(MAX_LOOSE_OBJECTS).count();
            self.append_to(UNPACKED_LOG, format!("{old} {objects}\n"));
        }
    }

    /// Records a notes commit, ours or a remote's, that changed this many notes.
    pub fn record_loose_objects(&self, commit: CommitId, notes: usize) {
        let objects = OBJECTS_PER_WRITE + notes.saturating_sub(1);
        self.append_to(UNPACKED_LOG, format!("{commit} {objects}\n"));
    }

    /// Tells whether the notes commit `tip` was made from `earlier`, by any number of writes. It
    /// was not if the ref was deleted or reset in between.
    pub fn derives_from(&self, tip: CommitId, earlier: CommitId) -> bool {
        if tip == earlier {
            return true;
        }
        let log = read_log(self.repo, REPLACED_LOG);
        let mut replaced: HashMap<&str, &str> = pairs(&log).collect();
        // Each line is used once, so that writes which came back to the same commit end the walk.
        let previous = |id: &CommitId| match replaced.remove(id.to_string().as_str()) {
            Some(old) => CommitId::parse(old),
            None => self.first_parent(*id),
        };
        std::iter::successors(Some(tip), previous).any(|id| id == earlier)
    }

    pub(super) fn first_parent(&self, id: CommitId) -> Option<CommitId> {
        self.repo.commit(id).ok()?.parents.first().copied()
    }

    fn append_to(&self, log: &str, line: String) {
        let _ = files::append_bounded(&self.repo.shared_state(log), line.as_bytes(), MAX_LOG_SIZE);
    }
}

/// Packs the loose objects of our notes, if there are many. A failure leaves them loose.
pub fn pack_if_due(repo: &Repo) {
    let log = read_log(repo, UNPACKED_LOG);
    let counts = pairs(&log).filter_map(|(_, objects)| objects.parse().ok());
    // The process that removes the log does the packing. A lasting fault is therefore not retried
    // at every write.
    if counts.fold(0, usize::saturating_add) >= MAX_LOOSE_OBJECTS
        && files::remove(&repo.shared_state(UNPACKED_LOG)).unwrap_or(false)
    {
        let commits = pairs(&log).filter_map(|(commit, _)| CommitId::parse(commit));
        if let Err(error) = repo.pack_loose_objects(&commits.collect::<Vec<_>>()) {
            log::debug!("the notes are not packed: {error}");
        }
    }
}

fn read_log(repo: &Repo, log: &str) -> String {
    let bytes = files::read(&repo.shared_state(log), 2 * MAX_LOG_SIZE);
    String::from_utf8_lossy(&bytes.ok().flatten().unwrap_or_default()).into_owned()
}

fn pairs(log: &str) -> impl Iterator<Item = (&str, &str)> {
    log.lines().filter_map(|line| line.split_once(' '))
}
