//! Whether another commit has the lines that a context speaks for.

use std::collections::HashSet;
use std::rc::Rc;

use super::alignment::Alignment;
use super::counts::{FileKey, Line, LineCounts, hash};
use super::fingerprint::Fingerprint;
use super::matcher::Matcher;
use crate::git::CommitId;
use crate::note::{Operation, Reason};
use crate::store::notes::Overlay;

/// How many of a commit's ancestors are searched for a context that they already carry.
const MAX_ANCESTORS: usize = 300;

/// Contexts of one commit that belong on another.
#[derive(Debug)]
pub struct Match {
    pub source: CommitId,
    pub operation: Operation,
    /// With their files narrowed to the new commit.
    pub contexts: Vec<Reason>,
    /// Whether the two commits make the very same change.
    pub is_unchanged: bool,
}

impl Match {
    /// Names a source, and brings only its acknowledgements and retractions.
    pub(super) fn without_contexts(source: CommitId, operation: Operation) -> Self {
        Self {
            source,
            operation,
            contexts: Vec::new(),
            is_unchanged: false,
        }
    }
}

/// A context on a source commit, seen from a target.
pub struct Claim {
    pub context: Reason,
    pub source: Rc<Fingerprint>,
    /// Its lines, aligned to the target. Empty when its change is, or was cancelled out.
    pub lines: LineCounts,
    /// The files that some of its lines have moved out of.
    left: HashSet<FileKey>,
    alignment: Rc<Alignment>,
}

impl Matcher<'_> {
    /// A source's contexts, each with its share of the source's lines.
    pub(super) fn claims(
        &self,
        notes: &Overlay<'_>,
        source: &Rc<Fingerprint>,
        target: &Fingerprint,
    ) -> Vec<Claim> {
        let shares = self.shares(notes, source);
        if shares.is_empty() {
            return Vec::new();
        }
        let alignment = Rc::new(Alignment::between(self.repo, source, target));
        let claim = |(context, lines): (Reason, LineCounts)| Claim {
            context,
            source: Rc::clone(source),
            lines: alignment.apply(&lines),
            left: alignment.files_left_by(&lines),
            alignment: Rc::clone(&alignment),
        };
        shares.into_iter().map(claim).collect()
    }

    /// Whether a known rewrite kept or reworked the claim's change, and did not remove it.
    pub(super) fn survives(&self, claim: &Claim, target: &Fingerprint) -> bool {
        let is_plain_and_kept =
            claim.lines.strong().is_empty() && !claim.lines.within(&target.lines).is_empty();
        if claim.lines.is_empty() || is_plain_and_kept || !claim.shared(target).is_empty() {
            return true;
        }
        // A line of its own that cancelled another's shows in reverse once the change is gone.
        let original = CommitId::parse(&claim.context.origin)
            .and_then(|origin| self.fingerprint(origin).ok())
            .map(|origin| self.aligned(&origin, target))
            .unwrap_or_default();
        let novel = target
            .lines
            .without(&claim.alignment.apply(&claim.source.lines))
            .only(|line, mark| !original.0.contains_key(line) || original.agrees(line, mark));
        // Lines that were edited as they moved have no place to compare, only their new file.
        let written = novel.only(|line, mark| {
            mark.is_added() && !mark.is_weak && !target.moved.contains(&line.text)
        });
        let moved = claim.lines.only(|_, mark| mark.is_moved && !mark.is_weak);
        if !moved.files().is_disjoint(&written.files()) {
            return true;
        }
        let (own_files, novel_files) = (claim.lines.files(), novel.files());
        claim.source.files.iter().any(|before| {
            let key = claim.alignment.file(before.key);
            let Some(after) = target
                .file(key)
                .filter(|_| own_files.contains(&key) && novel_files.contains(&key))
            else {
                return false;
            };
            // Lines that the new base already has were not replaced, whatever else is new.
            let added = claim
                .lines
                .only(|line, mark| line.file == key && mark.count > 0 && !mark.is_weak);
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
            let holds = |lines: &LineCounts, texts: &[u64]| {
                texts.iter().any(|text| {
                    lines.0.contains_key(&Line {
                        file: key,
                        text: *text,
                    })
                })
            };
            let mut places = before
                .hunks
                .iter()
                .filter(|(_, texts)| holds(&claim.lines, texts));
            places.any(|(was, _)| {
                after.hunks.iter().any(|(is, texts)| {
                    was.start <= is.end && is.start <= was.end && holds(&novel, texts)
                })
            })
        })
    }

    /// The lines that the target's ancestors already carry under this context. Typing them
    /// again, moving them, or reverting their revert does not bring the context along.
    pub(super) fn carried_before(
        &self,
        notes: &Overlay<'_>,
        claim: &Claim,
        target: &Fingerprint,
    ) -> LineCounts {
        let ancestors = self
            .repo
            .walk(
                &target.commit.parents,
                &[claim.source.commit.id],
                MAX_ANCESTORS,
            )
            .unwrap_or_default();
        let carriers: Vec<CommitId> = ancestors
            .into_iter()
            .filter(|id| {
                notes
                    .reasons(*id)
                    .iter()
                    .any(|context| context.id == claim.context.id)
            })
            .collect();
        LineCounts(
            self.fingerprints(&carriers)
                .iter()
                .flat_map(|carrier| self.aligned(carrier, target).0)
                .chain(claim.merely_moved_by(target).0)
                .collect(),
        )
    }
}

impl Claim {
    /// Its telling lines that the target has too.
    pub fn shared(&self, target: &Fingerprint) -> LineCounts {
        self.lines
            .strong()
            .within(&target.lines)
            .without(&self.merely_moved_by(target))
    }

    /// Its telling lines that the target takes from one file to another, where the claim does not.
    /// The target did not write those.
    fn merely_moved_by(&self, target: &Fingerprint) -> LineCounts {
        if target.moved.is_empty() {
            return LineCounts::default();
        }
        let own = self.lines.texts();
        self.lines.only(|line, mark| {
            !mark.is_weak
                && target.moved.contains(&line.text)
                && !own.contains(&(line.text, !mark.is_added()))
        })
    }

    /// The context, speaking only of the target's files that hold its change.
    pub fn narrowed(&self, target: &Fingerprint) -> Reason {
        let kept = self.shared(target);
        let holding = kept.files();
        let named = self.context.files.iter();
        let keys = named
            .map(|file| self.alignment.file(hash(file)))
            .filter(|key| !self.left.contains(key) || holding.contains(key) || holding.is_empty())
            .chain(kept.only(|_, mark| mark.is_moved).files());
        let files = keys.filter_map(|key| target.file(key));
        Reason {
            files: files.map(|file| file.change.path.clone()).collect(),
            ..self.context.clone()
        }
    }
}

/// One match for each source of these claims. Several sources make a squash.
pub fn matches(claims: &[Claim], target: &Fingerprint, operation: Operation) -> Vec<Match> {
    let groups: Vec<&[Claim]> = claims
        .chunk_by(|a, b| a.source.commit.id == b.source.commit.id)
        .collect();
    let operation = if groups.len() > 1 && operation != Operation::Recovered {
        Operation::Squash
    } else {
        operation
    };
    let to_match = |claims: &[Claim]| {
        let source = &claims.first()?.source;
        let contexts = claims.iter().map(|claim| claim.narrowed(target)).collect();
        Some(Match {
            source: source.commit.id,
            operation,
            contexts,
            is_unchanged: source.is_same_change(target),
        })
    };
    groups.into_iter().filter_map(to_match).collect()
}
