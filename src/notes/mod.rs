//! The notes under one ref. Every write is a merge, applied by compare-and-swap.

mod turn;

use std::collections::BTreeMap;

use crate::error::{Error, Result};
use crate::files;
use crate::git::{CommitId, NotesTree, ObjectId, Repo};
use crate::note::{self, NOTE_LIMIT, Note};
use crate::redact::redact;
use turn::Turn;

#[derive(Clone, Copy)]
pub struct Store<'r> {
    repo: &'r Repo,
    name: &'r str,
}

/// The notes as one notes commit has them.
pub struct Snapshot<'r> {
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
            now.tree
                .tip
                .is_none()
                .then(|| {
                    now.tree
                        .commit(&BTreeMap::new(), &[], "Start Ultragit's notes")
                })
                .transpose()
        })
    }

    pub fn snapshot(&self) -> Result<Snapshot<'r>> {
        self.at(self.repo.read_ref(self.name)?)
    }

    /// The notes of another notes commit, such as a remote's.
    pub fn at(&self, tip: Option<CommitId>) -> Result<Snapshot<'r>> {
        let tree = NotesTree::at(self.repo, tip)
            .map_err(|error| error.during(format_args!("cannot read {}", self.name)))?;
        Ok(Snapshot {
            repo: self.repo,
            name: self.name,
            tree,
        })
    }

    /// Merges each note into its commit's, all in one ref update.
    pub fn merge_in(&self, notes: &BTreeMap<CommitId, Note>) -> Result<Refused> {
        let mut refused = Refused::new();
        if notes.is_empty() {
            return Ok(refused);
        }
        self.update(|now| {
            refused.clear();
            let mut edits = BTreeMap::new();
            for (&commit, note) in notes {
                match now.merged(commit, note) {
                    Ok(Some(bytes)) => {
                        _ = edits.insert(commit, Some(self.repo.write_blob(&bytes)?))
                    }
                    Ok(None) => {}
                    Err(error) => drop(refused.insert(commit, error)),
                }
            }
            (!edits.is_empty())
                .then(|| {
                    now.tree
                        .commit(&edits, now.tree.tip.as_slice(), "Notes added by Ultragit")
                })
                .transpose()
        })?;
        Ok(refused)
    }

    /// Moves the ref to the commit that `build` makes, building again after a lost race.
    fn update(
        &self,
        mut build: impl FnMut(&Snapshot<'r>) -> Result<Option<CommitId>>,
    ) -> Result<()> {
        let turn = Turn::take(self.repo);
        loop {
            let now = self.snapshot()?;
            let Some(next) = build(&now)? else {
                return Ok(());
            };
            if turn.swap(self.name, now.tree.tip, next)? {
                return Ok(());
            }
        }
    }
}

impl Snapshot<'_> {
    /// Whether anything is stored for the commit, readable or not.
    pub fn has(&self, commit: CommitId) -> Result<bool> {
        Ok(!self.tree.get(commit)?.is_empty())
    }

    pub fn get(&self, commit: CommitId) -> Result<Option<Note>> {
        self.parse(commit, &self.tree.get(commit)?)
            .map_err(|error| {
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

    fn parse(&self, commit: CommitId, blobs: &[ObjectId]) -> Result<Option<Note>> {
        let mut notes = Vec::new();
        for &blob in blobs {
            let bytes = self
                .repo
                .blob(blob, NOTE_LIMIT)?
                .ok_or_else(|| files::too_large("it", NOTE_LIMIT))?;
            notes.extend(Note::parse_all(&bytes)?);
        }
        // With notes.rewriteRef, git copies other commits' notes here, rightly or not.
        let name = commit.to_string();
        Ok(notes
            .into_iter()
            .filter(|note| note.commit == name)
            .map(Note::normalized)
            .reduce(Note::merge))
    }

    /// The bytes to store, unless the note adds nothing.
    fn merged(&self, commit: CommitId, note: &Note) -> Result<Option<Vec<u8>>> {
        let old = self.get(commit)?;
        let mut new = old
            .iter()
            .cloned()
            .fold(note.clone().normalized(), Note::merge);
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
        (!is_same).then(|| new.to_bytes()).transpose()
    }
}
