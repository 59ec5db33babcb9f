//! A run of commits that was squashed into one.

use std::ops::Range;
use std::rc::Rc;

use super::bag::Bag;
use super::claim::Claim;
use super::print::Print;
use super::{Match, Matcher, matches};
use crate::error::Result;
use crate::git::CommitId;
use crate::links::Link;
use crate::note::Operation;
use crate::notes::Overlay;

/// The longest run that is looked for by content.
pub const LONGEST: usize = 100;

/// How alike two changes are.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// Telling lines that both have, and that each has alone.
    pub shared: usize,
    pub only_source: usize,
    pub only_target: usize,
    /// Lines of any kind that only one has.
    differences: usize,
    shares_an_addition: bool,
    adds: bool,
}

impl Likeness {
    pub fn of(source: &Bag, target: &Bag) -> Self {
        // Whether a line is repeated in its file can differ between the two, so weak on either side is weak.
        let shared = source.only(|line, mark| {
            !mark.is_weak
                && target.agrees(line, mark)
                && target.0.get(line).is_some_and(|mark| !mark.is_weak)
        });
        let (only_source, only_target) = (source.without(target), target.without(source));
        Self {
            shared: shared.len(),
            only_source: only_source.strong().len(),
            only_target: only_target.strong().len(),
            differences: if source.is_empty() {
                usize::MAX
            } else {
                only_source.len() + only_target.len()
            },
            shares_an_addition: shared.added() > 0,
            adds: only_source.strong().added() > 0,
        }
    }

    pub fn is_identical(self) -> bool {
        self.differences == 0
    }

    /// Whether at least `percent` of each side is shared. Two rewrites of the same
    /// lines share all that they remove, so removals alone do not count.
    pub fn is_at_least(self, percent: usize) -> bool {
        let enough = |alone: usize| 100 * self.shared >= percent * (self.shared + alone);
        self.is_identical()
            || self.shared > 0
                && enough(self.only_source)
                && enough(self.only_target)
                && (self.shares_an_addition || !self.adds)
    }
}

impl Matcher<'_> {
    /// The run in `chain` (oldest first) whose sum is most like the target, and of equals the longest.
    ///
    /// A copy is no squash of its sources with other work that was undone. So a `likely_copy` takes
    /// the shortest of equals, and a commit with one source's message and change takes that source.
    pub(super) fn best_run(
        &self,
        chain: &[Rc<Print>],
        target: &Print,
        likely_copy: bool,
    ) -> Option<(Range<usize>, Likeness)> {
        let bags: Vec<Bag> = chain
            .iter()
            .map(|print| print.lines_as(target, self.repo))
            .collect();
        if bags.iter().all(|bag| bag.within(&target.lines).is_empty()) {
            return None;
        }
        // The distance is kept up to date line by line, so a run costs only its own lines.
        let weight = |line: &_, sum: &Bag| match (sum.0.get(line), target.lines.0.get(line)) {
            (Some(ours), Some(theirs)) if ours.count == theirs.count => 0,
            (ours, theirs) => ours
                .into_iter()
                .chain(theirs)
                .map(|mark| if mark.is_weak { 1 } else { 4 })
                .sum::<i64>(),
        };
        let mut best = None;
        for start in 0..bags.len() {
            let (mut sum, mut distance) = (Bag::default(), 0);
            for (end, bag) in bags.iter().enumerate().skip(start) {
                distance -= bag.0.keys().map(|line| weight(line, &sum)).sum::<i64>();
                sum.add(bag);
                distance += bag.0.keys().map(|line| weight(line, &sum)).sum::<i64>();
                let preference = if likely_copy {
                    (bags.len() - (end - start), bags.len() - start)
                } else {
                    (end - start, start)
                };
                best = best.max(Some((-distance, preference, start, end)));
            }
        }
        let (_, _, start, end) = best?;
        let mut run = start..end + 1;
        let members = chain.get(run.clone())?;
        let original = members.iter().position(|print| {
            print.commit.message == target.commit.message && print.is_same_change(target)
        });
        let has_more_work = members
            .iter()
            .filter(|print| !print.lines.is_empty())
            .count()
            > 1;
        if let Some(at) = original.filter(|_| has_more_work) {
            run = start + at..start + at + 1;
        }
        Some((
            run.clone(),
            Likeness::of(&self.sum(chain.get(run)?, target), &target.lines),
        ))
    }

    fn sum(&self, run: &[Rc<Print>], target: &Print) -> Bag {
        let mut sum = Bag::default();
        run.iter()
            .for_each(|print| sum.add(&print.lines_as(target, self.repo)));
        sum
    }

    /// The contexts of a squashed run: all but those whose lasting lines the target lacks.
    pub(super) fn claims_of_run(
        &self,
        notes: &Overlay<'_>,
        run: &[Rc<Print>],
        target: &Print,
    ) -> Vec<Claim> {
        let sum = self.sum(run, target);
        let belongs = |claim: &Claim| {
            let lasting = claim.lines.within(&sum);
            let was_overwritten = lasting.len() < claim.lines.len() && lasting.strong().is_empty();
            let is_there = !claim.shared(target).is_empty() || lasting.is_within(&target.lines);
            is_there || was_overwritten && lasting.files().is_subset(&target.lines.files())
        };
        run.iter()
            .flat_map(|source| self.claims(notes, source, target))
            .filter(belongs)
            .collect()
    }

    /// What follows from the commits that `merge --squash` named, if that squash was not abandoned.
    pub fn squash(
        &self,
        notes: &Overlay<'_>,
        sources: &[CommitId],
        target: CommitId,
        had_conflicts: bool,
    ) -> Result<(Vec<Link>, Vec<Match>)> {
        let (run, print) = (self.prints(sources), self.print(target)?);
        let sum = self.sum(&run, &print);
        let link = |source: &CommitId| Link::new(*source, target, Operation::Squash);
        let likeness = Likeness::of(&sum, &print.lines);
        let is_whole = likeness.is_identical() || likeness.shared > 0 && likeness.only_source == 0;
        let is_part = likeness.shared > likeness.only_source.min(likeness.only_target)
            && (likeness.shares_an_addition || !likeness.adds);
        // A resolution may keep none of the lines, but then it replaces some, as the sources did.
        let cut_files = |lines: &Bag| lines.only(|_, mark| mark.count < 0).files();
        let is_resolved =
            had_conflicts && (is_part || !cut_files(&sum).is_disjoint(&cut_files(&print.lines)));
        if is_whole || is_resolved && sum.files().is_subset(&print.lines.files()) {
            return Ok((
                sources
                    .iter()
                    .filter(|source| self.repo.has_commit(**source))
                    .map(link)
                    .collect(),
                Vec::new(),
            ));
        }
        let claims = if is_part || is_resolved {
            self.claims_of_run(notes, &run, &print)
        } else {
            Vec::new()
        };
        Ok((Vec::new(), matches(&claims, &print, Operation::Squash)))
    }
}
