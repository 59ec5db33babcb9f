//! Follows a change that was taken out of history and committed again: after a reset, in a split,
//! or by `cherry-pick -n`.
//!
//! The hook's clues say which commits were abandoned, but not whether the new commit repeats them.
//! So each abandoned chain is first tried as a squash, and then reason by reason.

use std::collections::HashSet;
use std::rc::Rc;

use super::counts::{FileKey, Line, LineCounts, LineStats};
use super::fingerprint::Fingerprint;
use super::likeness::HALF;
use super::matcher::Matcher;
use super::overwrites::Removers;
use super::run::MAX_RUN_COMMITS;
use super::traced_reason::{Match, TracedReason, matches};
use super::verdict::{self, Overlap, Verdict};
use super::writers::Writers;
use crate::error::Result;
use crate::git::{Commit, CommitId};
use crate::note::Operation;
use crate::store::notes::Overlay;
use crate::store::queue::Clues;

/// How many branches, the most recently changed, may be the source of a `cherry-pick -n`.
const MAX_BRANCHES: usize = 50;

impl Matcher<'_> {
    /// Returns the chains of commits, each oldest first, that the target may have taken its change
    /// from.
    pub fn sources(
        &self,
        clues: &Clues,
        target: CommitId,
    ) -> Result<Vec<(Vec<CommitId>, Operation)>> {
        let commit = self.repo.commit(target)?;
        if commit.parents.len() > 1 {
            return Ok(Vec::new());
        }
        let mut ends: Vec<_> = clues
            .abandoned
            .iter()
            .map(|(from, to)| (*from, *to, Operation::Amend))
            .collect();
        if clues.after_merge && clues.squashed.is_empty() {
            let mut tips = clues.branches.clone();
            tips.retain(|tip| self.repo.has_commit(*tip));
            tips.sort_by_cached_key(|tip| {
                std::cmp::Reverse(
                    self.repo
                        .commit(*tip)
                        .map_or(0, |commit| commit.commit_time),
                )
            });
            // A branch that has gone on from the target since holds none of its sources.
            let others = tips
                .into_iter()
                .take(MAX_BRANCHES)
                .filter(|tip| !self.repo.reaches(*tip, target));
            ends.splice(..0, others.map(|tip| (tip, target, Operation::CherryPick)));
        }
        let mut seen = HashSet::new();
        let mut chains = Vec::new();
        for (from, to, operation) in ends.into_iter().filter(|end| seen.insert((end.0, end.1))) {
            let mut chain = self.repo.walk(&[from], &[to], MAX_RUN_COMMITS)?;
            if !chain.is_empty() && self.repo.reaches(target, from) {
                continue;
            }
            chain.retain(|id| *id == from || !self.repo.reaches(target, *id));
            chains.push((self.repo.parents_first(&chain), operation));
        }
        if is_revert(&commit) {
            let is_original = |id: &CommitId| {
                self.repo
                    .commit(*id)
                    .is_ok_and(|source| source.message == commit.message)
            };
            chains.retain(|(chain, _)| chain.iter().any(is_original));
        }
        Ok(chains)
    }

    /// Returns the reasons in those chains whose change the target carries.
    ///
    /// Content does not decide again about what came from the `known` sources, or was left behind
    /// there.
    pub fn recommitted(
        &self,
        notes: &Overlay<'_>,
        sources: &[(Vec<CommitId>, Operation)],
        target: CommitId,
        known: &[CommitId],
    ) -> Result<Vec<Match>> {
        let has_reasons =
            |chain: &[CommitId]| chain.iter().any(|id| !notes.reasons(*id).is_empty());
        // A chain without reasons matters only if it explains lines that an older one has too.
        let Some(oldest) = sources.iter().rposition(|(chain, _)| has_reasons(chain)) else {
            return Ok(Vec::new());
        };
        let mut settled: HashSet<String> = known
            .iter()
            .chain([&target])
            .flat_map(|id| notes.reasons(*id))
            .map(|reason| reason.id)
            .collect();
        let target = self.fingerprint(target)?;
        let mut explained = LineCounts(
            self.fingerprints(known)
                .iter()
                .flat_map(|source| self.aligned(source, &target).0)
                .collect(),
        );
        let mut found = Vec::new();
        for (ids, operation) in sources.iter().take(oldest + 1) {
            if !has_reasons(ids) && *operation != Operation::Amend {
                continue;
            }
            let chain = &self.fingerprints(ids);
            let all: Vec<TracedReason> = chain
                .iter()
                .flat_map(|source| self.traced_reasons(notes, source, &target))
                .collect();
            let recommit = Recommit::new(self, chain, &target, &explained);
            let run = self
                .best_run(chain, &target, *operation == Operation::CherryPick)
                .filter(|(_, likeness)| likeness.covers_both(verdict::SQUASH))
                .and_then(|(run, _)| chain.get(run));
            // An empty commit's reason follows a squash, but is no part of a single commit beside
            // it.
            let is_squash = run.is_some_and(|run| {
                run.len() == chain.len()
                    || run
                        .iter()
                        .filter(|fingerprint| !fingerprint.lines.is_empty())
                        .count()
                        > 1
            });
            let mut reasons = run
                .map(|run| self.reasons_of_run(notes, run, &target, false))
                .unwrap_or_default();
            reasons.retain(|traced| {
                !traced.source.lines.is_empty() || is_squash && *operation == Operation::Amend
            });

            let revert = chain.iter().find(|source| {
                is_revert(&target.commit) && source.commit.message == target.commit.message
            });
            // These lines of a reason are accounted for already, and so do not bring it along.
            let carried = |traced: &TracedReason| {
                let mut carried = self.carried_before(notes, traced, &target);
                carried.0.extend(traced.lines.within(&explained).0);
                if let Some(revert) = revert.filter(|revert| !Rc::ptr_eq(revert, &traced.source)) {
                    carried.0.extend(traced.lines.within(&revert.lines).0);
                }
                carried
            };
            // Each copy of a reason in a chain is a source, since they speak for different lines.
            reasons.retain(|traced| {
                !settled.contains(&traced.reason.id)
                    && recommit.is_new_to_target(traced, &carried(traced))
            });
            let key = |traced: &TracedReason| (traced.source.commit.id, traced.reason.id.clone());
            let in_run: HashSet<_> = reasons.iter().map(key).collect();
            for traced in all {
                if !settled.contains(&traced.reason.id)
                    && !in_run.contains(&key(&traced))
                    && !traced.lines.within(&target.lines).is_empty()
                    && recommit.supports(&traced, &carried(&traced))
                {
                    reasons.push(traced);
                }
            }
            settled.extend(reasons.iter().map(|traced| traced.reason.id.clone()));
            found.extend(matches(&reasons, &target, *operation));
            found.extend(self.overwriters(run.unwrap_or_default(), &reasons, &target, *operation));
            // The lines came from the latest run that had them, and not also from an older copy.
            if *operation == Operation::Amend || !reasons.is_empty() {
                for source in chain {
                    // What an older run undid stays explained by the later one.
                    let kept = explained.within(&target.lines);
                    explained.0.extend(self.aligned(source, &target).0);
                    explained.0.extend(kept.0);
                    explained.0.extend(written_by(source, &target).0);
                }
            }
        }
        Ok(found)
    }
}

/// A comparison of a target with one chain of sources that it may repeat.
pub struct Recommit<'a> {
    matcher: &'a Matcher<'a>,
    target: &'a Fingerprint,
    /// The target's lines that no source has, in this chain or elsewhere.
    novel: LineCounts,
    /// How many of the target's telling lines are not known to come from elsewhere.
    unexplained: usize,
    writers: Writers,
    removers: Removers,
}

impl<'a> Recommit<'a> {
    /// The `explained` lines of the target are known to come from other sources.
    pub fn new(
        matcher: &'a Matcher<'a>,
        chain: &[Rc<Fingerprint>],
        target: &'a Fingerprint,
        explained: &LineCounts,
    ) -> Self {
        Self {
            matcher,
            target,
            novel: matcher
                .novel(target, chain.iter().cloned())
                .without(explained),
            unexplained: target.lines.telling().without(explained).len(),
            writers: Writers::of(chain),
            removers: Removers::of(chain),
        }
    }

    /// Whether the target has any of the reason's lines that its ancestors do not already carry.
    fn is_new_to_target(&self, traced: &TracedReason, carried: &LineCounts) -> bool {
        carried.is_empty() || !traced.shared(self.target).without(carried).is_empty()
    }

    /// Whether half of the telling lines in the hunks around these lines come from no source.
    fn is_amid_new_work(&self, shared: &LineCounts) -> bool {
        let hunks = self
            .target
            .hunks()
            .filter(|hunk| hunk.iter().any(|line| shared.0.contains_key(line)));
        let around: HashSet<Line> = hunks.flatten().collect();
        let count = |lines: &LineCounts| {
            lines
                .only(|line, stats| !stats.is_weak && around.contains(line))
                .len()
        };
        HALF.is_met(count(&self.novel), count(&self.target.lines))
    }

    /// Whether the target carries some of the reason's change, and does not just resemble it.
    pub fn supports(&self, traced: &TracedReason, carried: &LineCounts) -> bool {
        if self.matcher.has_rename_of(traced, self.target, carried)
            && self.novel.telling().is_empty()
        {
            return true;
        }
        let source = &traced.source;
        // Code that the source moved may be gone from its old file because another removed it.
        let is_removed_again = |line: &Line| {
            source.moved.contains(&line.text)
                && !self.target.moved.contains(&line.text)
                && self.removers.has_other_in_any_file(source.commit.id, line)
        };
        let telling = |lines: &LineCounts| {
            lines.only(|line: &Line, stats| {
                !stats.is_weak
                    && !self.writers.has_other_than(source, line)
                    && (stats.is_added() || !is_removed_again(line))
            })
        };
        if telling(&traced.lines).is_empty() {
            // The reason's whole change is commonplace, so all of it must be there, and nothing new
            // beside it.
            return carried.is_empty()
                && traced.lines.is_within(&self.target.lines)
                && self.novel.is_empty();
        }
        let own = telling(&traced.lines).without(carried);
        let mut shared = own.within(&self.target.lines);
        let files = shared.files();
        // If the source also moved the code that it edited, the old lines may be in the new file.
        let is_removed_there = |line: &Line, stats: &LineStats| {
            let is_in = |&file: &FileKey| self.target.lines.agrees(&Line { file, ..*line }, stats);
            !stats.is_added() && !source.moved.is_empty() && files.iter().any(is_in)
        };
        shared.0.extend(own.only(is_removed_there).0);
        let adds_its_own = self
            .novel
            .only(|line, stats| !stats.is_weak && files.contains(&line.file))
            .added()
            > 0;
        let target = self.unexplained;
        let overlap = Overlap {
            own: own.len(),
            own_added: own.added(),
            has_additions: telling(&traced.lines).added() > 0,
            shared: shared.len(),
            shared_added: shared.added(),
            target,
            target_explained: target.saturating_sub(self.novel.telling().len()),
            is_amid_new_work: self.is_amid_new_work(&shared),
            has_a_whole_file: files
                .iter()
                .any(|file| own.only(|line, _| line.file == *file).is_within(&shared)),
            adds_its_own,
            same_subject: traced.source.commit.subject() == self.target.commit.subject(),
        };
        matches!(verdict::judge_overlap(&overlap), Verdict::Attach(_))
    }
}

/// Returns the target's lines that the source writes too, in whatever file.
fn written_by(source: &Fingerprint, target: &Fingerprint) -> LineCounts {
    target.lines.only(|line, stats| {
        source.texts().contains(line.text, stats.is_added()) && !source.moved.contains(&line.text)
    })
}

/// Whether `git revert` made the commit. A revert, even of a revert, inherits by content only as a
/// copy of itself.
pub fn is_revert(commit: &Commit) -> bool {
    let mut lines = commit.message.lines();
    lines.any(|line| line.starts_with("This reverts commit "))
}
