//! Decides whether another commit has the lines that a reason speaks for.
//!
//! A `TracedReason` is a reason with its own lines, aligned to one target. Those that belong on the
//! target become a `Match`, which is what the worker writes into the note.

use std::collections::HashSet;
use std::rc::Rc;

use super::alignment::Alignment;
use super::counts::{FileKey, LineCounts, hash};
use super::fingerprint::{ChangedFile, Fingerprint, Hunk};
use super::matcher::Matcher;
use crate::git::CommitId;
use crate::note::{Operation, Reason};
use crate::store::notes::Overlay;

/// How many of a commit's ancestors are searched for a reason that they already carry.
const MAX_ANCESTORS: usize = 300;

/// The reasons of one source that belong on the target.
#[derive(Debug)]
pub struct Match {
    pub source: CommitId,
    pub operation: Operation,
    /// The reasons, each naming only the target's files that hold its change.
    pub reasons: Vec<Reason>,
    /// Whether the two commits make the very same change.
    pub is_unchanged: bool,
}

impl Match {
    /// Makes a match that names a source, and brings only its acknowledgements and retractions.
    pub(super) fn without_reasons(source: CommitId, operation: Operation) -> Self {
        Self {
            source,
            operation,
            reasons: Vec::new(),
            is_unchanged: false,
        }
    }
}

/// A reason on a source commit, with the lines that it speaks for.
pub struct TracedReason {
    pub reason: Reason,
    pub source: Rc<Fingerprint>,
    /// The reason's lines, aligned to the target. There are none if its change is empty or was
    /// cancelled out.
    pub lines: LineCounts,
    /// Whether it had no telling line even before the alignment, which cancels those of a move
    /// that the target does not make.
    is_plain: bool,
    /// The files that some of its lines have moved out of.
    vacated_files: HashSet<FileKey>,
    alignment: Rc<Alignment>,
}

impl Matcher<'_> {
    /// Returns the source's reasons, each with its own lines aligned to the target.
    pub(super) fn traced_reasons(
        &self,
        notes: &Overlay<'_>,
        source: &Rc<Fingerprint>,
        target: &Fingerprint,
    ) -> Vec<TracedReason> {
        let owned_lines = self.owned_lines(notes, source);
        if owned_lines.is_empty() {
            return Vec::new();
        }
        let alignment = Rc::new(self.alignment(source, target));
        let trace = |(reason, lines): (Reason, LineCounts)| TracedReason {
            reason,
            source: Rc::clone(source),
            lines: alignment.apply(&lines),
            is_plain: lines.0.values().all(|stats| stats.is_weak),
            vacated_files: alignment.files_left_by(&lines),
            alignment: Rc::clone(&alignment),
        };
        owned_lines.into_iter().map(trace).collect()
    }

    /// Whether a known rewrite kept or reworked the reason's change, and did not remove it.
    pub(super) fn survives(&self, traced: &TracedReason, target: &Fingerprint) -> bool {
        let is_kept = || traced.lines.is_empty() || !traced.lines.within(&target.lines).is_empty();
        if traced.is_plain && is_kept()
            || !traced.shared(target).is_empty()
            || self.has_rename_of(traced, target, &LineCounts::default())
        {
            return true;
        }
        // If the target takes all of the lines from another file, its base has them already.
        let added = (traced.lines).only(|_, stats| stats.is_added() && !stats.is_weak);
        if !added.is_empty() && added.is_within(&traced.merely_moved_by(target)) {
            return false;
        }
        // A line of the reason that cancelled another's shows in reverse once the change is gone.
        let original = self
            .origin(&traced.reason)
            .map(|origin| self.aligned(&origin, target))
            .unwrap_or_default();
        let novel = target
            .lines
            .without(&traced.alignment.apply(&traced.source.lines))
            .only(|line, stats| !original.0.contains_key(line) || original.agrees(line, stats));
        // Lines that were edited as they moved have no place to compare, only their new file.
        let written = novel.only(|line, stats| {
            stats.is_added() && !stats.is_weak && !target.moved.contains(&line.text)
        });
        let moved = traced
            .lines
            .only(|_, stats| stats.is_moved && !stats.is_weak);
        if !moved.files().is_disjoint(&written.files()) {
            return true;
        }
        // If the new base has what the reason added, all that is left may be its removal, and that
        // in a file which the base split off.
        let removed =
            novel.only(|line, stats| !stats.is_added() && !target.moved.contains(&line.text));
        !removed.texts().is_disjoint(&traced.lines.telling().texts())
            || self.is_reworked_in_place(traced, target, &novel)
    }

    /// Whether some of the target's `novel` lines stand where the reason's lines stood.
    fn is_reworked_in_place(
        &self,
        traced: &TracedReason,
        target: &Fingerprint,
        novel: &LineCounts,
    ) -> bool {
        // A closing brace does not make a file the reason's, and moving lines is no rework of it.
        let own_files = match traced.lines.telling() {
            telling if telling.is_empty() => traced.lines.files(),
            telling => telling.files(),
        };
        let edits = novel.telling();
        let edited = edits.only(|line, _| !target.moved.contains(&line.text));
        let only_moved = &edits.files() - &edited.files();
        let novel_files = &novel.files() - &only_moved;
        traced.source.files.iter().any(|before| {
            let key = traced.alignment.file(before.key);
            let Some(after) = target
                .file(key)
                .filter(|_| own_files.contains(&key) && novel_files.contains(&key))
            else {
                return false;
            };
            // A rename is not the rework of an edit.
            if after.is_only_renamed() && !traced.lines.telling().is_empty() {
                return false;
            }
            // Nor is an edit the rework of a rename.
            let paths = || traced.alignment.apply(&before.count_paths());
            if before.is_renamed() && !after.is_renamed() && traced.lines.is_within(&paths()) {
                return false;
            }
            // Lines that the new base already has were not replaced, whatever else is new.
            let added = (traced.lines)
                .only(|line, stats| line.file == key && stats.is_added() && !stats.is_weak);
            if !added.is_empty() && after.began_with(&added, self.repo) {
                return false;
            }
            // Places can be compared only where both start from the same version of the file.
            if before.change.old != after.change.old
                || before.hunks.is_empty()
                || after.hunks.is_empty()
            {
                return true;
            }
            let holds = |lines: &LineCounts, hunk: &Hunk| {
                hunk.lines(key).any(|line| lines.0.contains_key(&line))
            };
            let mut own_hunks = before
                .hunks
                .iter()
                .filter(|hunk| holds(&traced.lines, hunk));
            own_hunks.any(|own| {
                after
                    .hunks
                    .iter()
                    .any(|new| own.touches(new) && holds(novel, new))
            })
        })
    }

    /// Whether the target makes a rename that the reason was written for, and that is not `carried`
    /// already. Such a part of a split has no telling line of the reason to be known by.
    pub(super) fn has_rename_of(
        &self,
        traced: &TracedReason,
        target: &Fingerprint,
        carried: &LineCounts,
    ) -> bool {
        let is_own = |paths: LineCounts| {
            paths.is_within(&traced.lines)
                && paths.within(carried).is_empty()
                && (self.origin(&traced.reason))
                    .is_some_and(|origin| paths.is_within(&origin.lines))
        };
        let renamed = target.files.iter().filter(|file| file.is_renamed());
        renamed.map(ChangedFile::count_paths).any(is_own)
    }

    /// Returns the lines that the target's ancestors already carry under this reason. Typing them
    /// again, moving them, or reverting their revert does not bring the reason along.
    pub(super) fn carried_before(
        &self,
        notes: &Overlay<'_>,
        traced: &TracedReason,
        target: &Fingerprint,
    ) -> LineCounts {
        let ancestors = self
            .repo
            .walk(
                &target.commit.parents,
                &[traced.source.commit.id],
                MAX_ANCESTORS,
            )
            .unwrap_or_default();
        let carriers: Vec<CommitId> = ancestors
            .into_iter()
            .filter(|id| {
                notes
                    .reasons(*id)
                    .iter()
                    .any(|reason| reason.id == traced.reason.id)
            })
            .collect();
        LineCounts(
            self.fingerprints(&carriers)
                .iter()
                .flat_map(|carrier| self.aligned(carrier, target).0)
                .chain(traced.merely_moved_by(target).within(&target.lines).0)
                .collect(),
        )
    }
}

impl TracedReason {
    /// Returns the reason's telling lines that the target has too.
    pub fn shared(&self, target: &Fingerprint) -> LineCounts {
        self.lines
            .telling()
            .within(&target.lines)
            .without(&self.merely_moved_by(target))
    }

    /// Returns the reason's telling lines that the target takes from one file to another, where the
    /// source does not. The target did not write those.
    fn merely_moved_by(&self, target: &Fingerprint) -> LineCounts {
        if target.moved.is_empty() {
            return LineCounts::default();
        }
        let own = self.lines.texts();
        let undone = self.lines.only(|line, stats| {
            !stats.is_weak
                && target.texts().contains(line.text, !stats.is_added())
                && !own.contains(&(line.text, !stats.is_added()))
        });
        // A line that the target also types somewhere else has still moved with its neighbours.
        let moved = undone.only(|line, _| target.moved.contains(&line.text));
        let files = moved.files();
        undone.only(|line, _| files.contains(&line.file))
    }

    /// Returns the reason, naming only those of the target's files that hold its change.
    pub fn narrowed(&self, target: &Fingerprint) -> Reason {
        let kept = self.shared(target);
        let holding = kept.files();
        let named = self.reason.files.iter();
        let keys = named
            .map(|file| self.alignment.file(hash(file)))
            .filter(|key| {
                !self.vacated_files.contains(key) || holding.contains(key) || holding.is_empty()
            })
            .chain(kept.only(|_, stats| stats.is_moved).files());
        let files = keys.filter_map(|key| target.file(key));
        Reason {
            files: files.map(|file| file.change.path.clone()).collect(),
            ..self.reason.clone()
        }
    }
}

/// Groups the reasons into one match for each source. Several sources make a squash.
pub fn matches(reasons: &[TracedReason], target: &Fingerprint, operation: Operation) -> Vec<Match> {
    let groups: Vec<&[TracedReason]> = reasons
        .chunk_by(|a, b| a.source.commit.id == b.source.commit.id)
        .collect();
    let operation = if groups.len() > 1 && operation != Operation::Recovered {
        Operation::Squash
    } else {
        operation
    };
    let to_match = |group: &[TracedReason]| {
        let source = &group.first()?.source;
        let reasons = group.iter().map(|traced| traced.narrowed(target)).collect();
        Some(Match {
            source: source.commit.id,
            operation,
            reasons,
            is_unchanged: source.is_same_change(target),
        })
    };
    groups.into_iter().filter_map(to_match).collect()
}
