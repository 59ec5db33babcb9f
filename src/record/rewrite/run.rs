//! Matches a squash with the run of commits that it was made from.
//!
//! Fingerprints add up, so the run is the stretch of a branch whose sum is closest to the target.
//! Every reason in it follows, also one whose lines a later commit of the run overwrote.

use std::ops::Range;
use std::rc::Rc;

use super::alignment::Alignment;
use super::counts::{Line, LineCounts};
use super::fingerprint::Fingerprint;
use super::likeness::{HALF, Likeness, OVER_HALF};
use super::matcher::Matcher;
use super::overwrites::written_in_place_of;
use super::traced_reason::{Match, TracedReason, matches};
use super::writers::Writers;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Operation;
use crate::store::notes::Overlay;
use crate::store::rewrite_log::Link;

/// The most commits in a run that is looked for by content.
pub const MAX_RUN_COMMITS: usize = 100;

/// In the distance between two changes, a telling line weighs as much as this many weak ones.
const TELLING_WEIGHT: i64 = 4;

impl Matcher<'_> {
    /// Finds the run in `chain` (oldest first) whose sum is most like the target, and of equals the
    /// longest.
    ///
    /// A copy is no squash of its sources with other work that was undone. So a `likely_copy` takes
    /// the shortest of equals, and a commit with one source's message and change takes that source.
    pub(super) fn best_run(
        &self,
        chain: &[Rc<Fingerprint>],
        target: &Fingerprint,
        likely_copy: bool,
    ) -> Option<(Range<usize>, Likeness)> {
        let counts = Alignment::of_run(self.repo, chain, target);
        if counts
            .iter()
            .all(|lines| lines.within(&target.lines).is_empty())
        {
            return None;
        }
        // The distance is kept up to date line by line, so a run costs only its own lines.
        let weight = |line: &_, sum: &LineCounts| match (sum.0.get(line), target.lines.0.get(line))
        {
            (Some(ours), Some(theirs)) if ours.count == theirs.count => 0,
            (ours, theirs) => ours
                .into_iter()
                .chain(theirs)
                .map(|stats| if stats.is_weak { 1 } else { TELLING_WEIGHT })
                .sum::<i64>(),
        };
        let mut best = None;
        for start in 0..counts.len() {
            let (mut sum, mut distance) = (LineCounts::default(), 0);
            for (end, lines) in counts.iter().enumerate().skip(start) {
                distance -= lines.0.keys().map(|line| weight(line, &sum)).sum::<i64>();
                sum.add(lines);
                distance += lines.0.keys().map(|line| weight(line, &sum)).sum::<i64>();
                let preference = if likely_copy {
                    (counts.len() - (end - start), counts.len() - start)
                } else {
                    (end - start, start)
                };
                best = best.max(Some((-distance, preference, start, end)));
            }
        }
        let (_, _, start, end) = best?;
        let mut run = start..end + 1;
        let members = chain.get(run.clone())?;
        let original = members.iter().position(|fingerprint| {
            fingerprint.commit.message == target.commit.message
                && fingerprint.is_same_change(target)
        });
        let has_more_work = members
            .iter()
            .filter(|fingerprint| !fingerprint.lines.is_empty())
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

    /// Widens a run by the commits beside it that the target has in an edited form.
    ///
    /// Such a commit adds lines to a file in which the run leaves some of the target's unexplained.
    /// It also accounts for a difference between the two, by having a line that only the target has
    /// and half of its own lines there, or by removing one that only the run has; or else the
    /// target's message names it.
    pub(super) fn with_edited_neighbours(
        &self,
        chain: &[Rc<Fingerprint>],
        mut run: Range<usize>,
        target: &Fingerprint,
    ) -> Range<usize> {
        let mut sum = self.sum(chain.get(run.clone()).unwrap_or_default(), target);
        let rest = target.lines.without(&sum).telling();
        let edited_files = rest.only(|_, stats| stats.is_added()).files();
        let is_edited = |source: &Rc<Fingerprint>, surplus: &LineCounts| {
            let lines = self.aligned(source, target);
            let added = lines.only(|_, stats| stats.is_added() && !stats.is_weak);
            let is_named =
                target.commit.message.lines().skip(1).any(|line| {
                    line.trim_start_matches(['*', '-', ' ']) == source.commit.subject()
                });
            let removes_surplus = lines
                .0
                .iter()
                .any(|(line, stats)| !stats.is_added() && surplus.0.contains_key(line));
            let explains_some = !lines.within(&rest).is_empty()
                && HALF.is_met(lines.telling().within(&target.lines).len(), added.len());
            !added.files().is_disjoint(&edited_files)
                && (is_named || removes_surplus || explains_some)
        };
        if !edited_files.is_empty() {
            let before = chain.iter().take(run.start).rev();
            let nothing = LineCounts::default();
            run.start -= before
                .take_while(|source| is_edited(source, &nothing))
                .count();
            for source in chain.iter().skip(run.end) {
                let surplus = sum
                    .without(&target.lines)
                    .only(|_, stats| stats.is_added() && !stats.is_weak);
                if !is_edited(source, &surplus) {
                    break;
                }
                sum.add(&self.aligned(source, target));
                run.end += 1;
            }
        }
        run
    }

    /// Returns the change of the whole run, aligned to the target.
    pub(super) fn sum(&self, run: &[Rc<Fingerprint>], target: &Fingerprint) -> LineCounts {
        let mut sum = LineCounts::default();
        for lines in Alignment::of_run(self.repo, run, target) {
            sum.add(&lines);
        }
        sum
    }

    /// Returns the reasons of a squashed run: all but those whose lasting lines the target lacks.
    ///
    /// Where the squash `is_edited`, new lines in the same file count as standing in their place.
    pub(super) fn reasons_of_run(
        &self,
        notes: &Overlay<'_>,
        run: &[Rc<Fingerprint>],
        target: &Fingerprint,
        is_edited: bool,
    ) -> Vec<TracedReason> {
        let sum = self.sum(run, target);
        let edited_files = target
            .lines
            .without(&sum)
            .only(|_, stats| stats.is_added() && !stats.is_weak)
            .files();
        let (writers, texts_in_sum) = (Writers::of(run), sum.texts());
        let belongs = |traced: &TracedReason| {
            let lasting = traced.lines.within(&sum);
            let was_overwritten =
                lasting.len() < traced.lines.len() && lasting.telling().is_empty();
            // A few lines that another commit of the run writes too may be that commit's.
            let shared = traced.shared(target);
            let is_own = |line: &Line| !writers.has_other_than(&traced.source, line);
            let is_shared =
                |of: usize| shared.0.keys().any(is_own) || OVER_HALF.is_met(shared.len(), of);
            // Lines that the run took to another file are missing from the sum, but not overwritten.
            let telling = traced.lines.telling();
            let moved = telling.without(&sum).texts();
            if OVER_HALF.is_met(moved.intersection(&texts_in_sum).count(), telling.len()) {
                return is_shared(telling.len());
            }
            let is_there = is_shared(lasting.telling().len()) || lasting.is_within(&target.lines);
            let was_edited = is_edited && !lasting.telling().files().is_disjoint(&edited_files);
            // A part of the squash may lack what was written in their place, and all new lines too.
            let lacks_heirs = || {
                let written = |source| self.written_over(&telling, source, target).telling().0;
                let heirs = run.iter().map(Rc::as_ref).flat_map(written);
                let heirs = LineCounts(heirs.collect()).within(&sum);
                !heirs.is_empty()
                    && heirs.within(&target.lines).is_empty()
                    && heirs.files().is_disjoint(&edited_files)
            };
            if was_overwritten && lacks_heirs() {
                return false;
            }
            is_there
                || was_edited
                || was_overwritten && lasting.files().is_subset(&target.lines.files())
        };
        run.iter()
            .flat_map(|source| self.traced_reasons(notes, source, target))
            .filter(|traced| {
                belongs(traced) || self.has_rename_of(traced, target, &LineCounts::default())
            })
            .collect()
    }

    /// Returns matches without reasons for the other commits of a run that overwrote these reasons'
    /// lines. The note must name them as sources, or a later split could not tell whose the new
    /// lines are.
    pub(super) fn overwriters(
        &self,
        run: &[Rc<Fingerprint>],
        reasons: &[TracedReason],
        target: &Fingerprint,
        operation: Operation,
    ) -> Vec<Match> {
        let lost = reasons.iter().map(|it| it.lines.without(&target.lines));
        let mut lost = Vec::from_iter(lost.filter(|lines| !lines.is_empty()));
        let mut found = Vec::new();
        let has_reason = |source| {
            reasons
                .iter()
                .any(|traced| Rc::ptr_eq(&traced.source, source))
        };
        for source in run.iter().filter(|source| !has_reason(source)) {
            let mut has_overwritten = false;
            for lines in &mut lost {
                let written = written_in_place_of(lines, source);
                has_overwritten |= !written.is_empty();
                lines.0.extend(written.without(&target.lines).0);
            }
            if has_overwritten {
                found.push(Match::without_reasons(source.commit.id, operation));
            }
        }
        found
    }

    /// Follows the commits that `merge --squash` named. It returns links if the target is the whole
    /// squash, matches if it is a part, and neither if the squash was abandoned.
    pub fn squash(
        &self,
        notes: &Overlay<'_>,
        sources: &[CommitId],
        target: CommitId,
        had_conflicts: bool,
    ) -> Result<(Vec<Link>, Vec<Match>)> {
        let (run, fingerprint) = (self.fingerprints(sources), self.fingerprint(target)?);
        let sum = self.sum(&run, &fingerprint);
        let link = |source: &CommitId| Link::new(*source, target, Operation::Squash);
        let likeness = Likeness::of(&sum, &fingerprint.lines);
        let is_whole = likeness.is_identical || likeness.shared > 0 && likeness.only_source == 0;
        let is_part = likeness.shared > likeness.only_source.min(likeness.only_target)
            && !likeness.shares_only_removals;
        // A resolution may keep none of the lines, but then it replaces some, as the sources did.
        let cut_files = |lines: &LineCounts| lines.only(|_, stats| stats.count < 0).files();
        let is_resolved = had_conflicts
            && (is_part || !cut_files(&sum).is_disjoint(&cut_files(&fingerprint.lines)));
        if is_whole || is_resolved && sum.files().is_subset(&fingerprint.lines.files()) {
            return Ok((
                sources
                    .iter()
                    .filter(|source| self.repo.has_commit(**source))
                    .map(link)
                    .collect(),
                Vec::new(),
            ));
        }
        let reasons = if is_part || is_resolved {
            self.reasons_of_run(notes, &run, &fingerprint, false)
        } else {
            Vec::new()
        };
        Ok((
            Vec::new(),
            matches(&reasons, &fingerprint, Operation::Squash),
        ))
    }
}

/// Orders the chain as `rebase --autosquash` does, or returns `None` if that moves nothing.
pub fn autosquashed(chain: &[Rc<Fingerprint>]) -> Option<Vec<Rc<Fingerprint>>> {
    let ordered = autosquash_groups(chain).concat();
    let is_same = ordered.iter().zip(chain).all(|(a, b)| Rc::ptr_eq(a, b));
    (!is_same).then_some(ordered)
}

/// Groups each commit of the chain with the fixups that name it.
pub fn autosquash_groups(chain: &[Rc<Fingerprint>]) -> Vec<Vec<Rc<Fingerprint>>> {
    let mut groups: Vec<Vec<Rc<Fingerprint>>> = Vec::new();
    for source in chain {
        let named = fixup_target(source.commit.subject());
        let is_named = |other: &Rc<Fingerprint>| {
            named.is_some_and(|name| {
                other.commit.subject().starts_with(name)
                    || other.commit.id.to_string().starts_with(name)
            })
        };
        match groups.iter_mut().find(|group| group.iter().any(is_named)) {
            Some(group) => group.push(Rc::clone(source)),
            None => groups.push(vec![Rc::clone(source)]),
        }
    }
    groups
}

/// Returns what a subject such as `fixup! fixup! Add a pool` names.
fn fixup_target<'a>(subject: &'a str) -> Option<&'a str> {
    let strip = |text: &&'a str| {
        let mut prefixes = ["fixup! ", "squash! ", "amend! "].into_iter();
        prefixes.find_map(|prefix| text.strip_prefix(prefix))
    };
    std::iter::successors(strip(&subject), strip).last()
}
