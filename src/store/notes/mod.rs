//! Reads and writes the notes under one ref.
//!
//! A [`Snapshot`] reads the notes of one notes commit. A write merges new notes into the stored
//! ones, builds a new notes commit and moves the ref by compare-and-swap. After a lost race it
//! starts again, so concurrent writers lose nothing.

mod copies;
mod exchange;
mod history;
mod overlay;
mod repair;
mod turn;

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::git::{CommitId, Identity, NotesTree, ObjectId, Repo};
use crate::note::{self, MAX_NOTE_BYTES, Note};
use crate::sys::files;
use crate::sys::redact::redact;
pub use history::pack_if_due;
pub use overlay::Overlay;
use turn::Turn;

#[derive(Clone, Copy)]
pub struct Store<'r> {
    repo: &'r Repo,
    name: &'r str,
}

/// The notes as one notes commit has them.
pub struct Snapshot<'r> {
    /// Whether the notes that a partial clone lacked could be fetched, once that was tried.
    fetched: std::cell::OnceCell<bool>,
    repo: &'r Repo,
    name: &'r str,
    tree: NotesTree<'r>,
}

/// The commits whose notes could not be stored, and why. The others were.
pub type Refused = BTreeMap<CommitId, Error>;

impl<'r> Store<'r> {
    pub fn new(repo: &'r Repo, name: &'r str) -> Self {
        Self { repo, name }
    }

    /// Makes the ref, with no notes, unless it exists.
    pub fn create(&self) -> Result<()> {
        self.update(|now| {
            (now.tip().is_none())
                .then(|| self.replacement(now, now, &BTreeMap::new()))
                .transpose()
        })
    }

    /// Removes the lock that a killed writer has left on the ref, as the next write would.
    pub fn unlock(&self) -> Result<()> {
        if Turn::is_unfinished(self.repo) {
            Turn::take(self.repo, self.name)?;
        }
        Ok(())
    }

    pub fn snapshot(&self) -> Result<Snapshot<'r>> {
        self.at(self.repo.read_ref(self.name)?)
    }

    /// Returns the notes of another notes commit, such as a remote's.
    pub fn at(&self, tip: Option<CommitId>) -> Result<Snapshot<'r>> {
        let tree = NotesTree::at(self.repo, tip)
            .map_err(|error| error.during(format_args!("cannot read {}", self.name)))?;
        Ok(Snapshot {
            fetched: Default::default(),
            repo: self.repo,
            name: self.name,
            tree,
        })
    }

    /// Merges each note into its commit's, all in one ref update.
    pub fn merge_in(&self, notes: &BTreeMap<CommitId, Note>) -> Result<Refused> {
        if notes.is_empty() {
            Ok(Refused::new())
        } else {
            self.merge(notes, false)
        }
    }

    /// Merges notes in. A newer timestamp alone causes a write only if `exact` is set, which lets
    /// clones end with the same bytes.
    fn merge(&self, notes: &BTreeMap<CommitId, Note>, exact: bool) -> Result<Refused> {
        let mut refused = Refused::new();
        self.update(|now| {
            refused.clear();
            let damaged = self.damaged(now)?;
            let mut edits = BTreeMap::new();
            for &commit in notes
                .keys()
                .chain(damaged.keys().filter(|commit| !notes.contains_key(commit)))
            {
                let repair = damaged.get(&commit);
                let additions = notes
                    .get(&commit)
                    .into_iter()
                    .chain(repair.into_iter().flatten());
                match now.merged(commit, additions) {
                    Ok((_, false)) if repair.is_none() && !exact => {}
                    Ok((bytes, _)) => {
                        _ = edits.insert(
                            commit,
                            bytes
                                .map(|bytes| self.repo.write_blob(&bytes))
                                .transpose()?,
                        )
                    }
                    Err(error) => _ = refused.insert(commit, error),
                }
            }
            (!edits.is_empty())
                .then(|| self.replacement(now, now, &edits))
                .transpose()
        })?;
        Ok(refused)
    }

    /// Writes the commit that replaces `now`. It has the notes of `base` with these edits, and no
    /// parent.
    fn replacement(
        &self,
        now: &Snapshot<'r>,
        base: &Snapshot<'r>,
        edits: &BTreeMap<CommitId, Option<ObjectId>>,
    ) -> Result<CommitId> {
        let author = Identity::ultragit();
        let commit = base
            .tree
            .commit(edits, &[], "Notes added by Ultragit", &author)?;
        self.record_write(now.tip(), commit, edits.len());
        Ok(commit)
    }

    /// Moves the ref to the commit that `build` makes, building again after a lost race.
    fn update(
        &self,
        mut build: impl FnMut(&Snapshot<'r>) -> Result<Option<CommitId>>,
    ) -> Result<()> {
        let turn = Turn::take(self.repo, self.name)?;
        loop {
            let now = self.snapshot()?;
            let Some(next) = build(&now)? else {
                if let Some(tip) = now.tip() {
                    self.remember_write(tip);
                }
                return Ok(());
            };
            if turn.swap(now.tree.tip, next)? {
                self.remember_write(next);
                return Ok(());
            }
        }
    }
}

impl Snapshot<'_> {
    pub fn tip(&self) -> Option<CommitId> {
        self.tree.tip
    }

    pub fn is_empty(&self) -> bool {
        self.tree.is_empty()
    }

    /// Tells whether a note that was asked for is missing, and could not be fetched.
    pub fn is_incomplete(&self) -> bool {
        self.fetched.get() == Some(&false)
    }

    /// Returns the commits whose notes may differ between the two.
    pub fn differences(&self, other: &Snapshot<'_>) -> Result<Vec<CommitId>> {
        self.tree.differences(&other.tree)
    }

    /// Tells whether anything is stored for the commit, readable or not.
    pub fn has(&self, commit: CommitId) -> Result<bool> {
        Ok(!self.tree.get(commit)?.is_empty())
    }

    /// The blobs that hold the commit's note, whose ids change whenever it does.
    pub fn version(&self, commit: CommitId) -> Result<Vec<ObjectId>> {
        self.tree.get(commit)
    }

    pub fn get(&self, commit: CommitId) -> Result<Option<Note>> {
        self.own_values(commit).map_err(|error| {
            let see = format!(
                "it is left as it is; see it with: git notes --ref={} show {}",
                self.name,
                commit.short()
            );
            error
                .during(format_args!("cannot read the note of {}", commit.short()))
                .hint(see)
        })
    }

    fn own_values(&self, commit: CommitId) -> Result<Option<Note>> {
        let name = commit.to_string();
        let notes = self.values(commit)?.into_iter();
        Ok(Note::merge_all(notes.filter(|note| note.commit == name)))
    }

    /// Tells whether git has copied another commit's note here, rightly or not.
    fn has_copy(&self, commit: CommitId) -> bool {
        self.values(commit)
            .is_ok_and(|values| values.iter().any(|note| note.commit != commit.to_string()))
    }

    fn values(&self, commit: CommitId) -> Result<Vec<Note>> {
        let mut notes = Vec::new();
        for blob in self.tree.get(commit)? {
            let read = || self.repo.blob(blob, MAX_NOTE_BYTES);
            let fetch = || {
                self.tip()
                    .is_some_and(|tip| self.repo.fetch_blobs(tip).is_ok())
            };
            let bytes = read()
                .or_else(|error| {
                    if *self.fetched.get_or_init(fetch) {
                        read()
                    } else {
                        Err(error)
                    }
                })?
                .ok_or_else(|| files::too_large("it", MAX_NOTE_BYTES))?;
            notes.extend(Note::parse_all(&bytes)?);
        }
        Ok(notes)
    }

    /// Returns the bytes of the commit's note with these additions, and whether they add anything.
    fn merged<'a>(
        &self,
        commit: CommitId,
        additions: impl Iterator<Item = &'a Note>,
    ) -> Result<(Option<Vec<u8>>, bool)> {
        let old = self.get(commit)?;
        let Some(mut new) = old
            .iter()
            .cloned()
            .chain(additions.map(|note| note.clone().normalized()))
            .reduce(Note::merge)
        else {
            return Ok((None, false));
        };
        // A retraction takes the summary with it.
        if new.timestamp.is_empty() {
            new.summary = self
                .repo
                .commit(commit)
                .map(|commit| redact(commit.subject()).into_owned())
                .unwrap_or_default();
            new.timestamp = note::stamp(jiff::Timestamp::UNIX_EPOCH);
        }
        let is_same = old.is_some_and(|old| {
            Note {
                timestamp: new.timestamp.clone(),
                ..old
            } == new
        });
        Ok((Some(new.to_bytes()?), !is_same))
    }
}
