//! Merges in the notes of another notes commit, and builds a notes commit for a remote.

use std::collections::BTreeMap;

use super::{Refused, Snapshot, Store};
use crate::error::Result;
use crate::git::{CommitId, Identity, ObjectId};
use crate::note::Note;

/// One ref update takes at most this many notes, which bounds memory.
const BATCH_NOTES: usize = 2000;

#[derive(Default)]
pub struct Taken {
    /// How many of our notes gained something.
    pub changed: usize,
    /// The commits among those whose notes have reasons, retractions or a model's text, which their
    /// copies should get too.
    pub with_reasons: Vec<CommitId>,
    pub refused: Refused,
}

impl Taken {
    fn count(&mut self, commit: CommitId, note: &Note) {
        self.changed += 1;
        if !note.contexts.is_empty() || !note.retracted.is_empty() || note.is_enriched() {
            self.with_reasons.push(commit);
        }
    }
}

impl<'r> Store<'r> {
    /// Merges in what `theirs` holds for these commits.
    pub fn take_from(&self, theirs: &Snapshot<'r>, commits: &[CommitId]) -> Result<Taken> {
        if let Some(taken) = self.adopt(theirs)? {
            return Ok(taken);
        }
        let mut taken = Taken::default();
        for commits in commits.chunks(BATCH_NOTES) {
            let (ours, mut notes) = (self.snapshot()?, BTreeMap::new());
            for &commit in commits {
                let is_news = |note: &Note| {
                    ours.get(commit)
                        .ok()
                        .flatten()
                        .is_none_or(|old| old.clone().merge(note.clone()) != old)
                };
                match theirs.fetched(commit) {
                    Ok(note) => notes.extend(note.filter(is_news).map(|note| (commit, note))),
                    Err(error) => _ = taken.refused.insert(commit, error),
                }
            }
            let refused = if notes.is_empty() {
                Refused::new()
            } else {
                self.merge(&notes, true)?
            };
            notes
                .iter()
                .filter(|(commit, _)| !refused.contains_key(commit))
                .for_each(|(commit, note)| taken.count(*commit, note));
            taken.refused.extend(refused);
        }
        Ok(taken)
    }

    /// Takes over their whole tree, apart from unreadable notes, if we have no notes of our own.
    fn adopt(&self, theirs: &Snapshot<'r>) -> Result<Option<Taken>> {
        let ours = self.snapshot()?;
        if !ours.is_empty() {
            return Ok(None);
        }
        let mut taken = Taken::default();
        for commit in theirs.differences(&ours)? {
            match theirs.fetched(commit) {
                Ok(Some(note)) => taken.count(commit, &note),
                Ok(None) => {}
                Err(error) => _ = taken.refused.insert(commit, error),
            }
        }
        let unreadable = taken.refused.keys().map(|commit| (*commit, None)).collect();
        let mut is_adopted = false;
        self.update(|now| {
            is_adopted = now.is_empty();
            is_adopted
                .then(|| self.replacement(now, theirs, &unreadable))
                .transpose()
        })?;
        Ok(is_adopted.then_some(taken))
    }
}

impl Snapshot<'_> {
    /// Works like [`Self::get`], for notes that came from a remote.
    pub fn fetched(&self, commit: CommitId) -> Result<Option<Note>> {
        self.own_values(commit).map_err(|error| {
            let tip = self.tip().map(CommitId::short).unwrap_or_default();
            error
                .during(format_args!(
                    "cannot read the remote's note of {}",
                    commit.short()
                ))
                .hint(format!(
                    "it is left as it is; see who wrote it with: git log {tip}"
                ))
        })
    }

    /// Writes a notes commit on top of this one, without moving any ref.
    pub fn extended(
        &self,
        blobs: &BTreeMap<CommitId, Option<ObjectId>>,
        author: &Identity,
    ) -> Result<CommitId> {
        self.tree.commit(
            blobs,
            self.tip().as_slice(),
            "Notes published by Ultragit",
            author,
        )
    }
}
