//! Whether another commit has the lines that a context speaks for.

use std::rc::Rc;

use super::Matcher;
use super::bag::{Bag, Line, Renames, hash};
use super::print::Print;
use crate::git::CommitId;
use crate::note::Context;
use crate::notes::Overlay;

/// How many of a commit's ancestors are searched for a context that they already carry.
const ANCESTORS: usize = 300;

/// A context on a source commit, seen from a target.
pub struct Claim {
    pub context: Context,
    pub source: Rc<Print>,
    /// Its lines, under the target's file names. Empty when its change is, or was cancelled out.
    pub lines: Bag,
    renames: Rc<Renames>,
}

impl Matcher<'_> {
    /// A source's contexts, each with its share of the source's lines.
    pub(super) fn claims(
        &self,
        notes: &Overlay<'_>,
        source: &Rc<Print>,
        target: &Print,
    ) -> Vec<Claim> {
        let shares = self.shares(notes, source);
        if shares.is_empty() {
            return Vec::new();
        }
        let renames = Rc::new(source.renames_to(target, self.repo));
        let claim = |(context, lines): (Context, Bag)| Claim {
            context,
            source: Rc::clone(source),
            lines: lines.renamed(&renames),
            renames: Rc::clone(&renames),
        };
        shares.into_iter().map(claim).collect()
    }

    /// Whether a known rewrite kept or reworked the claim's change, and did not remove it.
    pub(super) fn survives(&self, claim: &Claim, target: &Print) -> bool {
        let is_plain_and_kept =
            claim.lines.strong().is_empty() && !claim.lines.within(&target.lines).is_empty();
        if claim.lines.is_empty() || is_plain_and_kept || !claim.shared(target).is_empty() {
            return true;
        }
        // A line of its own that cancelled another's shows in reverse once the change is gone.
        let original = CommitId::parse(&claim.context.origin)
            .and_then(|origin| self.print(origin).ok())
            .map(|origin| origin.lines_as(target, self.repo))
            .unwrap_or_default();
        let novel = target
            .lines
            .without(&claim.source.lines.renamed(&claim.renames))
            .only(|line, mark| !original.0.contains_key(line) || original.agrees(line, mark));
        let (own_files, novel_files) = (claim.lines.files(), novel.files());
        claim.source.files.iter().any(|before| {
            let key = claim.renames.apply(before.key);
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
            let holds = |bag: &Bag, texts: &[u64]| {
                texts.iter().any(|text| {
                    bag.0.contains_key(&Line {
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
    /// again, or reverting their revert, does not bring the context along.
    pub(super) fn carried_before(&self, notes: &Overlay<'_>, claim: &Claim, target: &Print) -> Bag {
        let ancestors = self
            .repo
            .walk(&target.commit.parents, &[claim.source.commit.id], ANCESTORS)
            .unwrap_or_default();
        let carriers: Vec<CommitId> = ancestors
            .into_iter()
            .filter(|id| {
                notes
                    .contexts(*id)
                    .iter()
                    .any(|context| context.id == claim.context.id)
            })
            .collect();
        Bag(self
            .prints(&carriers)
            .iter()
            .flat_map(|carrier| carrier.lines_as(target, self.repo).0)
            .collect())
    }
}

impl Claim {
    /// Its telling lines that the target has too.
    pub fn shared(&self, target: &Print) -> Bag {
        self.lines.strong().within(&target.lines)
    }

    /// The context, speaking only of the target's files.
    pub fn narrowed(&self, target: &Print) -> Context {
        let keys = self
            .context
            .files
            .iter()
            .map(|file| self.renames.apply(hash(file)));
        let files = keys
            .filter_map(|key| target.file(key))
            .map(|file| file.change.path.clone())
            .collect();
        Context {
            files,
            ..self.context.clone()
        }
    }
}
