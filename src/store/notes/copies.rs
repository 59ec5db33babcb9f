//! Keeping the copies that the user makes with `git notes copy`.
//!
//! A copied note still names its old commit, so it counts for nothing until it is rewritten
//! for the new one. A rebase under `notes.rewriteRef` makes copies with the very same
//! command, and those can be wrong. So a copy is the user's unless that setting covers our
//! ref and the reflog shows a rebase passing through the commit.

use std::cell::LazyCell;
use std::collections::{BTreeMap, HashSet};

use wildmatch::WildMatch;

use super::{Snapshot, Store};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Note;
use crate::sys::env::{Env, parse_bool};

pub const COPY_SUBJECT: &str = "Notes added by 'git notes copy'";
/// How far back in each worktree's reflog a rebase is looked for.
const MAX_MOVES: usize = 20_000;

/// The commits onto which git may have copied notes by itself.
enum AutomaticCopies {
    Nowhere,
    Onto(HashSet<CommitId>),
    /// Without a reflog there is no telling.
    Anywhere,
}

impl<'r> Store<'r> {
    /// Returns the notes that the user has copied since our write `ours`, rewritten for their new
    /// commits.
    pub(super) fn copied_by_hand(
        &self,
        ours: &Snapshot<'r>,
        now: &Snapshot<'r>,
    ) -> Result<BTreeMap<CommitId, Vec<Note>>> {
        let automatic = LazyCell::new(|| self.automatic_copies());
        let mut copies: BTreeMap<CommitId, Vec<Note>> = BTreeMap::new();
        for id in self
            .repo
            .walk(now.tip().as_slice(), ours.tip().as_slice(), usize::MAX)?
        {
            let step = self.repo.commit(id)?;
            if step.subject() != COPY_SUBJECT {
                continue;
            }
            let (before, after) = (self.at(step.parents.first().copied())?, self.at(Some(id))?);
            for commit in after.differences(&before)? {
                // The user may have removed the copy again.
                let is_kept = now.has_copy(commit)
                    && match &*automatic {
                        AutomaticCopies::Nowhere => true,
                        AutomaticCopies::Onto(commits) => !commits.contains(&commit),
                        AutomaticCopies::Anywhere => false,
                    };
                if is_kept {
                    let values = after.values(commit).unwrap_or_default().into_iter();
                    let notes = values.map(|note| self.rewritten_for(commit, note));
                    copies.entry(commit).or_default().extend(notes);
                }
            }
        }
        Ok(copies)
    }

    fn rewritten_for(&self, commit: CommitId, mut note: Note) -> Note {
        let source = std::mem::replace(&mut note.commit, commit.to_string());
        if source == note.commit {
            return note;
        }
        note.provenance.derived_from.insert(source);
        // The rewrite may have moved files. A context left with none speaks for the whole commit.
        let changes = (self.repo.commit(commit)).and_then(|commit| self.repo.changes(&commit));
        if let Ok(Some(changes)) = changes {
            let paths: HashSet<String> = changes.into_iter().map(|change| change.path).collect();
            for context in &mut note.contexts {
                context.files.retain(|file| paths.contains(file));
            }
        }
        note
    }

    fn automatic_copies(&self) -> AutomaticCopies {
        let Ok(entries) = self.repo.config_entries() else {
            return AutomaticCopies::Anywhere;
        };
        let values = |key: &'static str| {
            let entries = entries.iter().filter(move |entry| entry.key == key);
            entries.filter_map(|entry| entry.value.as_deref())
        };
        let in_env = Env::capture().get("GIT_NOTES_REWRITE_REF");
        let is_covered = values("notes.rewriteref")
            .chain(in_env.iter().flat_map(|list| list.split(':')))
            .any(|pattern| pattern.contains('[') || WildMatch::new(pattern).matches(self.name));
        let logs_refs = values("core.logallrefupdates").next_back();
        if !is_covered {
            AutomaticCopies::Nowhere
        } else if logs_refs.and_then(parse_bool) == Some(false) {
            AutomaticCopies::Anywhere
        } else {
            AutomaticCopies::Onto(self.commits_of_rebases())
        }
    }

    /// Returns every commit that `HEAD` was at during a rebase.
    fn commits_of_rebases(&self) -> HashSet<CommitId> {
        let mut commits = HashSet::new();
        for moves in self.repo.all_head_moves(MAX_MOVES) {
            let mut is_rebasing = false;
            for step in moves.iter().rev() {
                let is = |stage: &str| step.message.contains(&format!(" ({stage}): "));
                is_rebasing |= is("start") || is("pick");
                commits.extend(is_rebasing.then_some(step.to));
                is_rebasing &= !is("finish") && !is("abort");
            }
        }
        commits
    }
}
