//! Which notes, on any branch, may record or acknowledge an assumption.
//!
//! Finding them means reading every note. That is done once: the catalog is cached, and extended
//! by the notes that are new.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::engine::{BlindSpots, Engine};
use crate::error::{Error, Result};
use crate::git::{CommitId, ObjectId};
use crate::store::index::{Index, Key};
use crate::sys::cache;

const NOTES_FILE: &str = "cache/assumption-notes";

/// Commits, each with the blobs of its note. A note that is of no interest has none.
pub type Commits = BTreeMap<CommitId, Vec<ObjectId>>;

#[derive(Default, Serialize, Deserialize)]
struct NoteCatalog {
    notes_tip: Option<CommitId>,
    commits: Commits,
    /// The index names no unreadable note, so those are known only when every note was read.
    has_read_every_note: bool,
    unreadable: BTreeSet<CommitId>,
}

impl Engine<'_> {
    /// The commits whose notes are of interest.
    pub fn commits_by_note(&self) -> Result<Commits> {
        let file = self.repo.shared_state(NOTES_FILE);
        let mut catalog: NoteCatalog = cache::load(&file).unwrap_or_default();
        if self.add_notes(&mut catalog)? {
            cache::store(&file, &catalog);
        }
        self.report_blind_spots(&catalog)?;
        Ok(catalog.commits)
    }

    /// Returns whether there was anything new.
    fn add_notes(&self, catalog: &mut NoteCatalog) -> Result<bool> {
        let store = self.view.store();
        let needs_every_note = self.blind_spots == BlindSpots::Fail;
        let is_usable = catalog.has_read_every_note || !needs_every_note;
        // A write replaces the notes commit, so `git gc` may have pruned the one that was read.
        let changed = (catalog.notes_tip.filter(|_| is_usable))
            .and_then(|tip| self.notes.differences(&store.at(Some(tip)).ok()?).ok());
        let is_new = catalog.notes_tip != self.notes.tip() || !is_usable;
        let mut commits = match changed {
            Some(changed) => BTreeSet::from_iter(changed),
            None => {
                catalog.commits.clear();
                catalog.has_read_every_note = needs_every_note || self.notes.is_empty();
                self.noted_commits(needs_every_note)?
            }
        };
        // A partial clone may be able to fetch now what it could not before.
        commits.append(&mut catalog.unreadable);
        for commit in commits {
            let was_known = catalog.commits.remove(&commit).is_some();
            match self.notes.get(commit) {
                Ok(Some(note)) => {
                    if was_known && !note.retracted.is_empty() {
                        // Words that were taken back must not stay on the disk.
                        self.memo.clear();
                    }
                    if note.bears_on_check() {
                        catalog.commits.insert(commit, self.notes.version(commit)?);
                    }
                }
                Ok(None) => {}
                Err(_) => _ = catalog.unreadable.insert(commit),
            }
        }
        catalog.notes_tip = self.notes.tip();
        Ok(is_new)
    }

    fn noted_commits(&self, needs_every_note: bool) -> Result<BTreeSet<CommitId>> {
        let store = self.view.store();
        if needs_every_note || self.notes.is_empty() {
            return Ok(BTreeSet::from_iter(
                self.notes.differences(&store.at(None)?)?,
            ));
        }
        let index = Index::open(self.repo, store, &self.notes)?;
        Ok(BTreeSet::from_iter(index.find(Key::ForCheck, usize::MAX)))
    }

    fn report_blind_spots(&self, catalog: &NoteCatalog) -> Result<()> {
        if self.blind_spots == BlindSpots::Ignore {
            return Ok(());
        }
        for boundary in self.repo.shallow_boundary() {
            if self.is_in_history(boundary)? {
                return self.blind_spots.report(self.view, shallow_history());
            }
        }
        for &commit in &catalog.unreadable {
            if let (true, Err(error)) = (self.is_in_history(commit)?, self.notes.get(commit)) {
                let (name, commit) = (self.view.config.notes_ref(), commit.short());
                let hint = format!("to check without it: git notes --ref={name} remove {commit}");
                self.blind_spots.report(self.view, error.hint(hint))?;
            }
        }
        Ok(())
    }
}

pub fn shallow_history() -> Error {
    Error::new("this clone is shallow, so older assumptions cannot be checked")
        .hint("get the whole history with: git fetch --unshallow")
        .hint("in GitHub Actions check out with fetch-depth: 0, and in GitLab set GIT_DEPTH: 0")
}
