//! Works out what a rebase really did from the pairs of commits that it reported.
//!
//! Git pairs a skipped commit with whatever `HEAD` was, and an edited one with the
//! last commit made at its stop. So a pair counts only where the steps or the content agree.

use std::collections::{HashMap, HashSet};

use super::likeness::{Fraction, Likeness, OVER_TWO_THIRDS};
use super::matcher::Matcher;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Operation;
use crate::store::queue::{Rebase, Step};
use crate::store::rewrite_log::Link;

/// This separates a pick that was reworded from the upstream commit that git pairs with a skipped
/// one.
const REWORDED: Fraction = Fraction::AtLeast(1, 100);
/// This separates a commit that was folded into the target from one that was skipped after it.
const FOLDED: Fraction = OVER_TWO_THIRDS;

/// The commits that the rebase amended in turn, from the first pick to the result.
#[derive(Default)]
struct Fold {
    first: Option<CommitId>,
    sources: Vec<CommitId>,
}

impl Matcher<'_> {
    /// Returns the links that hold, and the commits that the rebase made.
    pub fn rebase(&self, rebase: &Rebase) -> Result<(Vec<Link>, Vec<CommitId>)> {
        let mut folds: HashMap<CommitId, Fold> = HashMap::new();
        let (mut later, mut settled) = (HashMap::new(), HashSet::new());
        for step in &rebase.steps {
            match *step {
                Step::Stopped { at } => settled.extend(at),
                Step::Amended { old, new, source } => {
                    let mut fold = folds.remove(&old).unwrap_or_default();
                    fold.first.get_or_insert(old);
                    fold.sources.extend(source);
                    settled.extend(source);
                    folds.insert(new, fold);
                    later.insert(old, new);
                }
            }
        }
        let result = |id: CommitId| {
            std::iter::successors(Some(id), |id| later.get(id).copied())
                .take(later.len() + 1)
                .last()
                .unwrap_or(id)
        };
        let operation = |id: CommitId| {
            if folds.get(&id).is_some_and(|fold| !fold.sources.is_empty()) {
                Operation::Squash
            } else {
                Operation::Rebase
            }
        };

        let targets: Vec<CommitId> = rebase
            .pairs
            .iter()
            .map(|pair| result(pair.1))
            .chain(folds.keys().copied())
            .collect();
        let fresh: HashSet<CommitId> = if rebase.old_tips.is_empty() {
            targets.iter().copied().collect()
        } else {
            let made = self.repo.walk(&targets, &rebase.old_tips, usize::MAX)?;
            made.into_iter().collect()
        };
        let mut links = Vec::new();
        let mut taken = HashSet::new();
        for &(source, reported) in &rebase.pairs {
            let target = result(reported);
            let is_first = taken.insert(target);
            if settled.contains(&source) || source == target || !fresh.contains(&target) {
                continue;
            }
            let pick = folds
                .get(&target)
                .and_then(|fold| fold.first)
                .unwrap_or(target);
            let is_new = rebase.old_tips.is_empty()
                || !rebase
                    .old_tips
                    .iter()
                    .any(|tip| pick != target && self.repo.reaches(*tip, pick));
            let same_message = self.repo.commit(source)?.message == self.repo.commit(pick)?.message;
            if is_first && is_new && (same_message || self.shares_lines(source, pick, REWORDED)?) {
                links.push(Link::new(source, target, operation(target)));
            } else if !folds.contains_key(&target) && self.shares_lines(source, target, FOLDED)? {
                // This is a squash whose steps no hook saw.
                links.push(Link {
                    keeps_all_reasons: false,
                    ..Link::new(source, target, Operation::Squash)
                });
            } else if is_first && rebase.old_tips.is_empty() {
                // Nothing else is known, so the pair stands, as long as the change is there.
                links.push(Link::new(source, target, Operation::Rebase));
            }
        }
        let had_stops = rebase
            .steps
            .iter()
            .any(|step| matches!(step, Step::Stopped { .. }));
        for (&target, fold) in &folds {
            // A pick's own copy has a reason only if the user could add one at a stop.
            let first = fold
                .first
                .filter(|_| had_stops || !links.iter().any(|link| link.target == target));
            links.extend(
                first
                    .iter()
                    .chain(&fold.sources)
                    .map(|source| Link::new(*source, target, operation(target))),
            );
        }
        Ok((
            links,
            targets
                .into_iter()
                .filter(|target| fresh.contains(target))
                .collect(),
        ))
    }

    /// Whether the target has at least this fraction of the source's telling lines.
    fn shares_lines(&self, source: CommitId, target: CommitId, fraction: Fraction) -> Result<bool> {
        let target = self.fingerprint(target)?;
        let source = self.fingerprint(source)?;
        // A merge's diff repeats the lines of the commits that it brings in.
        if target.commit.parents.len() > source.commit.parents.len().max(1) {
            return Ok(false);
        }
        let likeness = Likeness::of(&self.aligned(&source, &target), &target.lines);
        Ok(likeness.is_identical
            || fraction.is_met(likeness.shared, likeness.shared + likeness.only_source))
    }
}
