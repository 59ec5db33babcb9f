//! A change that was put down and committed again: after a reset, in a split, or by `cherry-pick -n`.

use std::collections::HashSet;
use std::rc::Rc;

use super::claim::{Claim, Match, matches};
use super::counts::{Line, LineCounts};
use super::fingerprint::Fingerprint;
use super::matcher::Matcher;
use super::run::MAX_RUN;
use super::verdict::{self, Overlap, Verdict};
use crate::error::Result;
use crate::git::{Commit, CommitId};
use crate::note::Operation;
use crate::store::notes::Overlay;
use crate::store::queue::Clues;

/// How many branches, the most recently changed, may be the source of a `cherry-pick -n`.
const MAX_BRANCHES: usize = 50;

impl Matcher<'_> {
    /// The runs of commits, each oldest first, that the target may have taken its change from.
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
            let mut chain = self.repo.walk(&[from], &[to], MAX_RUN)?;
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

    /// The contexts in those runs whose change the target carries.
    ///
    /// What came from the `known` sources, or was left behind there, is not for content to decide again.
    pub fn recommitted(
        &self,
        notes: &Overlay<'_>,
        sources: &[(Vec<CommitId>, Operation)],
        target: CommitId,
        known: &[CommitId],
    ) -> Result<Vec<Match>> {
        let sources: Vec<_> = sources
            .iter()
            .filter(|(chain, _)| chain.iter().any(|id| !notes.reasons(*id).is_empty()))
            .collect();
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        let mut settled: HashSet<String> = known
            .iter()
            .chain([&target])
            .flat_map(|id| notes.reasons(*id))
            .map(|context| context.id)
            .collect();
        let target = self.fingerprint(target)?;
        let mut explained = LineCounts(
            self.fingerprints(known)
                .iter()
                .flat_map(|source| self.aligned(source, &target).0)
                .collect(),
        );
        let chains: Vec<(Vec<Rc<Fingerprint>>, Operation)> = sources
            .iter()
            .map(|(chain, operation)| (self.fingerprints(chain), *operation))
            .collect();
        let mut found = Vec::new();
        for (chain, operation) in &chains {
            let all: Vec<Claim> = chain
                .iter()
                .flat_map(|source| self.claims(notes, source, &target))
                .collect();
            let recommit = Recommit::new(self, chain, &target);
            let run = self
                .best_run(chain, &target, *operation == Operation::CherryPick)
                .filter(|(_, likeness)| likeness.covers_both(verdict::SQUASH))
                .and_then(|(run, _)| chain.get(run));
            // An empty commit's context follows a squash, but is no part of a single commit beside it.
            let is_squash = run.is_some_and(|run| {
                run.len() == chain.len()
                    || run
                        .iter()
                        .filter(|fingerprint| !fingerprint.lines.is_empty())
                        .count()
                        > 1
            });
            let mut claims = run
                .map(|run| self.claims_of_run(notes, run, &target, false))
                .unwrap_or_default();
            claims.retain(|claim| {
                !claim.source.lines.is_empty() || is_squash && *operation == Operation::Amend
            });
            let in_run = claims.len();
            let revert = chain.iter().find(|source| {
                is_revert(&target.commit) && source.commit.message == target.commit.message
            });
            claims.extend(all);
            let (mut position, mut taken) = (0, HashSet::new());
            claims.retain(|claim| {
                position += 1;
                // Each copy of a context in the run is a source, since they speak for different lines.
                if settled.contains(&claim.context.id)
                    || position > in_run && taken.contains(&claim.context.id)
                    || position > in_run && claim.lines.within(&target.lines).is_empty()
                {
                    return false;
                }
                let mut carried = self.carried_before(notes, claim, &target);
                carried.0.extend(claim.lines.within(&explained).0);
                if let Some(revert) = revert.filter(|revert| !Rc::ptr_eq(revert, &claim.source)) {
                    carried.0.extend(claim.lines.within(&revert.lines).0);
                }
                let belongs = if position <= in_run {
                    recommit.is_news(claim, &carried)
                } else {
                    recommit.supports(claim, &carried)
                };
                if belongs {
                    taken.insert(claim.context.id.clone());
                }
                belongs
            });
            settled.extend(taken);
            found.extend(matches(&claims, &target, *operation));
            found.extend(self.overwriters(run.unwrap_or_default(), &claims, &target, *operation));
            // The lines came from the latest run that had them, and not also from an older copy.
            if *operation == Operation::Amend || !claims.is_empty() {
                explained.0.extend(
                    chain
                        .iter()
                        .flat_map(|source| self.aligned(source, &target).0),
                );
            }
        }
        Ok(found)
    }
}

/// What one run of sources says about a target.
pub struct Recommit<'a> {
    target: &'a Fingerprint,
    /// The target's lines that no source has.
    novel: LineCounts,
    /// Lines that the sources add more than once, in whatever file.
    common: HashSet<u64>,
}

impl<'a> Recommit<'a> {
    pub fn new(matcher: &Matcher<'_>, chain: &[Rc<Fingerprint>], target: &'a Fingerprint) -> Self {
        let novel = matcher.novel(target, chain.iter().cloned());
        let mut seen = HashSet::new();
        let common = chain
            .iter()
            .flat_map(|source| &source.lines.0)
            .filter(|(line, mark)| mark.count > 0 && !seen.insert(line.text))
            .map(|(line, _)| line.text)
            .collect();
        Self {
            target,
            novel,
            common,
        }
    }

    /// Whether the target has any of the claim that its ancestors do not already carry.
    fn is_news(&self, claim: &Claim, carried: &LineCounts) -> bool {
        carried.is_empty() || !claim.shared(self.target).without(carried).is_empty()
    }

    /// Whether the target carries some of the claim's change, and does not just resemble it.
    pub fn supports(&self, claim: &Claim, carried: &LineCounts) -> bool {
        let telling = |lines: &LineCounts| {
            lines.only(|line: &Line, mark| !mark.is_weak && !self.common.contains(&line.text))
        };
        if telling(&claim.lines).is_empty() {
            // Its whole change is commonplace, so all of it must be there, and nothing new beside it.
            return carried.is_empty()
                && claim.lines.is_within(&self.target.lines)
                && self.novel.is_empty();
        }
        let own = telling(&claim.lines).without(carried);
        let shared = own.within(&self.target.lines);
        let files = shared.files();
        let adds_its_own = self
            .novel
            .only(|line, mark| !mark.is_weak && files.contains(&line.file))
            .added()
            > 0;
        let target = self.target.lines.strong().len();
        let overlap = Overlap {
            own: own.len(),
            own_added: own.added(),
            shared: shared.len(),
            shared_added: shared.added(),
            target,
            target_explained: target.saturating_sub(self.novel.strong().len()),
            has_a_whole_file: files
                .iter()
                .any(|file| own.only(|line, _| line.file == *file).is_within(&shared)),
            adds_its_own,
            same_subject: claim.source.commit.subject() == self.target.commit.subject(),
        };
        matches!(verdict::judge_overlap(&overlap), Verdict::Attach(_))
    }
}

/// A revert, even of a revert, inherits by content only as a copy of itself.
pub fn is_revert(commit: &Commit) -> bool {
    let mut lines = commit.message.lines();
    lines.any(|line| line.starts_with("This reverts commit "))
}
