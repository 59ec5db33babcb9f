//! Undoing what git does to our notes when the user has set `notes.rewriteRef`.
//!
//! Git then copies notes along its own pairs, even a skipped commit's onto the upstream tip,
//! may overwrite the note that was there, and moves the ref without checking for a race.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::copies::COPY_SUBJECT;
use super::{Snapshot, Store};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{self, Note};
use crate::sys::files;

/// What git calls the notes commits that it makes after a rewrite.
const COPY_SUBJECTS: [&str; 3] = [
    "Notes added by 'git commit --amend'",
    COPY_SUBJECT,
    "Notes added by 'git rebase'",
];

impl<'r> Store<'r> {
    /// Repairs the notes, if git has copied any since our last write.
    pub fn repair(&self) -> Result<()> {
        if self.last_write_before_git(&self.snapshot()?).is_some() {
            self.merge(&BTreeMap::new(), false).map(drop)
        } else {
            Ok(())
        }
    }

    /// Returns the notes to write again, with what our last write held for each and what the user
    /// has copied there.
    pub(super) fn damaged(&self, now: &Snapshot<'r>) -> Result<BTreeMap<CommitId, Vec<Note>>> {
        let Some(ours) = self.last_write_before_git(now) else {
            return Ok(BTreeMap::new());
        };
        // Git may put a tree that it read before our write on top of that write, so
        // ancestry proves nothing. Only an edit by hand may take something away.
        let is_edited = now
            .tip()
            .zip(ours.tip())
            .is_some_and(|(now, ours)| self.is_edited_between(ours, now));
        let damaged = now
            .differences(&ours)?
            .into_iter()
            .filter(|commit| !is_edited || now.has_copy(*commit));
        let mut copies = self.copied_by_hand(&ours, now)?;
        Ok(damaged
            .filter(|commit| now.get(*commit).is_ok())
            .map(|commit| {
                let mut notes = copies.remove(&commit).unwrap_or_default();
                notes.extend(ours.get(commit).ok().flatten());
                (commit, notes)
            })
            .collect())
    }

    fn is_edited_between(&self, ours: CommitId, now: CommitId) -> bool {
        let is_copy = |id: &CommitId| self.is_copy(*id);
        let since = self.repo.walk(&[now], &[ours], usize::MAX);
        self.repo.reaches(now, ours) && !since.is_ok_and(|since| since.iter().all(is_copy))
    }

    fn is_copy(&self, id: CommitId) -> bool {
        let commit = self.repo.commit(id);
        commit.is_ok_and(|commit| COPY_SUBJECTS.contains(&commit.subject()))
    }

    fn last_write_before_git(&self, now: &Snapshot<'r>) -> Option<Snapshot<'r>> {
        let by_git = self
            .repo
            .commit(now.tip()?)
            .ok()?
            .message
            .starts_with("Notes added by 'git");
        if !by_git {
            return None;
        }
        let remembered = files::read(&self.last_write_path(), 1024)
            .ok()
            .flatten()
            .and_then(|last| CommitId::parse(String::from_utf8_lossy(&last).trim()))
            .filter(|last| self.repo.has_commit(*last));
        // Notes that plain git fetched have no write of ours, so what lies below the copies stands in.
        let below_copies = || {
            std::iter::successors(now.tip(), |id| self.first_parent(*id))
                .find(|id| !self.is_copy(*id))
        };
        let last = remembered.or_else(below_copies);
        self.at(Some(last.filter(|_| last != now.tip())?)).ok()
    }

    pub(super) fn remember_write(&self, tip: CommitId) {
        // If this fails, only a later repair is affected.
        let _ = files::write(&self.last_write_path(), tip.to_string().as_bytes());
    }

    fn last_write_path(&self) -> PathBuf {
        self.repo
            .shared_state(&format!("last-write-{}", note::short_hash(self.name)))
    }
}
