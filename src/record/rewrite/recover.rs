//! Recovers rewrites that no hook saw: patches, other tools, a forge's squash or rebase merge.
//!
//! For one new commit, this asks `evidence` about each source that `search` offers, first single
//! commits of the same date and then runs. Of those that `verdict` accepts, the closest wins:
//! two branches may make much the same change for different reasons.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;
use std::slice;

use super::alignment::{is_same_author, is_same_authorship};
use super::evidence::is_named;
use super::fingerprint::{ChangedFile, Fingerprint};
use super::likeness::OVER_HALF;
use super::matcher::Matcher;
use super::reset::{Recommit, is_revert};
use super::run::{autosquash_groups, autosquashed};
use super::search::Search;
use super::traced_reason::{Match, TracedReason, matches};
use super::verdict::{self, Departure, Evidence, Relation, Verdict};
use crate::error::Result;
use crate::git::{Commit, CommitId};
use crate::note::Operation;
use crate::store::notes::Overlay;
use crate::store::queue::Clues;

/// The order among accepted sources. The first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    was_replaced: bool,
    closeness: Reverse<usize>,
    /// Whether a source has the target's date and message.
    has_date_and_message: bool,
    is_identical: bool,
    /// A branch can have the same change before and after a rebase that skipped a commit.
    has_same_base: bool,
    reason_count: usize,
}

/// An accepted source or run, with what it brings.
struct Choice {
    rank: Rank,
    found: Recovered,
}

/// What recovery found for one commit.
#[derive(Default)]
pub struct Recovered {
    pub matches: Vec<Match>,
    /// All commits that it was made from, also those that brought nothing.
    pub sources: Vec<CommitId>,
}

/// The search for one commit's sources.
struct Recovery<'a, 'r> {
    matcher: &'a Matcher<'r>,
    notes: &'a Overlay<'r>,
    search: &'a Search<'r>,
    target: Rc<Fingerprint>,
    best: Option<Choice>,
    /// The sources whose acknowledgements follow. These have no reason to travel with.
    acknowledged_sources: BTreeSet<CommitId>,
}

impl<'r> Matcher<'r> {
    /// Returns the reasons that belong on a commit whose making no hook saw.
    pub fn recover(
        &self,
        notes: &Overlay<'r>,
        search: &Search<'r>,
        id: CommitId,
    ) -> Result<Recovered> {
        let commit = self.repo.commit(id)?;
        if commit.parents.len() > 1 {
            return Ok(Recovered::default());
        }
        let candidates = search.candidates(notes, &commit)?;
        let sources = candidates.iter().map(|source| &source.commit);
        let dated: Vec<CommitId> = sources
            .filter(|source| source.author_time == commit.author_time)
            .map(|source| source.id)
            .collect();
        let squashable = self.squashable(search, &candidates, &commit)?;
        if dated.is_empty() && squashable.is_empty() {
            return Ok(Recovered::default());
        }
        let mut recovery = Recovery {
            matcher: self,
            notes,
            search,
            target: self.fingerprint(id)?,
            best: None,
            acknowledged_sources: BTreeSet::new(),
        };
        for source in self.fingerprints(&dated) {
            if recovery.is_on_another_branch(source.commit.id) {
                recovery.consider(slice::from_ref(&source));
            }
        }
        if !recovery.is_settled() {
            recovery.consider_runs(&squashable)?;
        }
        if recovery
            .best
            .as_ref()
            .is_none_or(|best| !best.rank.is_identical)
        {
            recovery.consider_replaced();
            recovery.consider_rewrites_of_best();
        }
        Ok(recovery.finish())
    }

    /// Returns what left the branch as this commit came, if the commit has the author and date of
    /// one of those that left.
    pub fn replaced_by(&self, search: &Search<'_>, id: CommitId) -> Option<Clues> {
        let change = search.departures().arrival(id)?;
        let target = self.repo.commit(id).ok()?;
        let mut gone = change
            .gone
            .iter()
            .filter_map(|id| self.repo.commit(*id).ok());
        gone.any(|source| is_same_authorship(&source, &target))
            .then(|| Clues {
                abandoned: vec![(change.from, change.to)],
                ..Clues::default()
            })
    }

    /// Returns those of the commits that share a telling line with the target, in whatever file.
    pub fn sharing_lines_with(
        &self,
        commits: &[CommitId],
        target: CommitId,
    ) -> Result<Vec<CommitId>> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let target = self.fingerprint(target)?;
        let mut sources = self.fingerprints(commits);
        sources.retain(|source| source.texts().shared_with(target.texts()).telling > 0);
        Ok(sources.iter().map(|source| source.commit.id).collect())
    }
}

impl Recovery<'_, '_> {
    /// Whether the source is neither before nor after the target in history.
    fn is_on_another_branch(&self, source: CommitId) -> bool {
        let (repo, target) = (self.matcher.repo, self.target.commit.id);
        !repo.reaches(target, source) && !repo.reaches(source, target)
    }

    /// Whether the best source so far is the very same commit, which no run can beat.
    fn is_settled(&self) -> bool {
        self.best.as_ref().is_some_and(|Choice { rank, .. }| {
            let arrival = self.search.departures().arrival(self.target.commit.id);
            rank.is_identical
                && rank.has_date_and_message
                && (rank.was_replaced || arrival.is_none())
        })
    }

    /// Considers the likeliest run on each branch through these commits.
    fn consider_runs(&mut self, sources: &[CommitId]) -> Result<()> {
        let (matcher, target) = (self.matcher, Rc::clone(&self.target));
        let (files, mut tried) = (target.lines.files(), HashSet::new());
        for source in matcher.fingerprints(sources) {
            let id = source.commit.id;
            let shares_a_file = !source.lines.files().is_disjoint(&files)
                || !matcher
                    .aligned(&source, &target)
                    .files()
                    .is_disjoint(&files);
            if !shares_a_file || !self.is_on_another_branch(id) {
                continue;
            }
            for mut branch in self.search.branches_through(id, target.commit.id)? {
                // A later copy of the target would fit it better than its sources do.
                let is_later = |id: &CommitId| self.search.was_made_after(*id, &target.commit);
                branch.truncate(branch.iter().position(is_later).unwrap_or(branch.len()));
                if !tried.insert(branch.clone()) {
                    continue;
                }
                self.consider_chain(&matcher.fingerprints(&branch));
            }
        }
        Ok(())
    }

    /// Considers the commits that the target replaced. They may have no reason, and so be no
    /// candidates, yet fit it better than one that has.
    fn consider_replaced(&mut self) {
        let target = Rc::clone(&self.target);
        let replaced = self
            .matcher
            .fingerprints(&self.search.replaced_with(target.commit.id));
        if self.best.is_some() {
            self.consider_chain(&replaced);
        }
        for group in autosquash_groups(&replaced) {
            if let [first, _, ..] = &group[..]
                && is_same_authorship(&first.commit, &target.commit)
            {
                self.consider(&group);
            }
        }
    }

    /// Considers what known rewrites made of the best sources. One that left their reasons behind is
    /// no candidate, yet the target may be its exact copy.
    fn consider_rewrites_of_best(&mut self) {
        let sources = self.best.iter().flat_map(|best| &best.found.sources);
        let links = sources.flat_map(|source| self.matcher.links.leaving(*source));
        let mut copies = Vec::from_iter(links.map(|link| link.target));
        copies.retain(|id| self.has_no_reason(*id) && self.is_on_another_branch(*id));
        for copy in self.matcher.fingerprints(&copies) {
            self.consider(slice::from_ref(&copy));
        }
    }

    /// Considers the likeliest run among these commits, which are oldest first.
    fn consider_chain(&mut self, chain: &[Rc<Fingerprint>]) {
        let (matcher, target) = (self.matcher, Rc::clone(&self.target));
        if !has_enough_lines(chain, &target) {
            return;
        }
        for chain in autosquashed(chain).as_deref().into_iter().chain([chain]) {
            if let Some((run, _)) = matcher.best_run(chain, &target, true) {
                let run = matcher.with_edited_neighbours(chain, run, &target);
                self.consider(chain.get(run).unwrap_or_default());
            }
        }
    }

    /// Judges one source or run, and keeps its reasons if it is the best so far.
    fn consider(&mut self, run: &[Rc<Fingerprint>]) {
        let target = &self.target.commit;
        let has_its_message = |source: &Rc<Fingerprint>| source.commit.message == target.message;
        if is_revert(target) && !run.iter().any(has_its_message) {
            return;
        }
        let Some(evidence) = self.matcher.evidence(self.search, run, &self.target) else {
            return;
        };
        let verdict = verdict::judge(&evidence);
        log::debug!("{}: {verdict:?} on {evidence:?}", target.id.short());
        let Verdict::Attach(relation) = verdict else {
            return;
        };
        // A run may have several authors, and each one's reasons are private until pushed.
        let may_publish = |source: &Commit| {
            let own = Evidence {
                same_author: is_same_author(source, target),
                was_pushed: self.search.was_pushed(source.id),
                is_named: is_named(source, target),
                ..evidence
            };
            verdict::doubt_about_author(&own).is_none()
        };
        // An acknowledgement is of one exact change.
        let has_acknowledgements = |source: &&Commit| {
            evidence.likeness.is_identical
                && self
                    .notes
                    .get(source.id)
                    .is_some_and(|note| !note.acknowledged.is_empty())
                && may_publish(source)
        };
        let acknowledged_sources = run
            .iter()
            .map(|source| &source.commit)
            .filter(has_acknowledgements);
        self.acknowledged_sources
            .extend(acknowledged_sources.map(|source| source.id));
        let mut reasons = self.supported_reasons(run, relation);
        reasons.retain(|traced| {
            may_publish(&traced.source.commit) && self.is_new_to_target(traced, relation)
        });
        let rank = Rank {
            was_replaced: evidence.departure == Departure::Replaced,
            closeness: Reverse(evidence.likeness.distance()),
            has_date_and_message: run.iter().any(|source| {
                source.commit.author_time == target.author_time && has_its_message(source)
            }),
            is_identical: evidence.likeness.is_identical,
            has_same_base: (run.first()).is_some_and(|it| it.commit.parents == target.parents),
            reason_count: reasons.len(),
        };
        // A copy of commits that have no reason must not take one from a commit that is less alike.
        let has_no_reason = |source: &Rc<Fingerprint>| self.has_no_reason(source.commit.id);
        // The worker examines the commits that the target replaced first, so theirs are known too.
        let was_examined = || !self.search.replaced_with(target.id).is_empty();
        let is_plain_copy = rank.is_identical
            && (evidence.same_date && evidence.same_message && run.iter().all(has_no_reason)
                || reasons.is_empty() && rank.was_replaced && was_examined());
        let can_win = !reasons.is_empty() || is_plain_copy;
        if can_win && self.best.as_ref().is_none_or(|best| rank > best.rank) {
            let (target, operation) = (&self.target, Operation::Recovered);
            let mut found = matches(&reasons, target, operation);
            // An overwriter brings its acknowledgements, so it too must not be private.
            let mut overwriters = self.matcher.overwriters(run, &reasons, target, operation);
            overwriters.retain(|other| {
                run.iter()
                    .any(|source| source.commit.id == other.source && may_publish(&source.commit))
            });
            found.extend(overwriters);
            let found = Recovered {
                matches: found,
                sources: run.iter().map(|source| source.commit.id).collect(),
            };
            self.best = Some(Choice { rank, found });
        }
    }

    /// Whether the commit is known to have no reason. One that no hook saw may yet recover some.
    fn has_no_reason(&self, id: CommitId) -> bool {
        self.notes.get(id).is_some_and(|note| {
            note.contexts.is_empty() && note.provenance.operation != Operation::Backfill
        })
    }

    /// Returns the run's reasons whose own lines are in the target, by the rule that fits the
    /// relation.
    fn supported_reasons(&self, run: &[Rc<Fingerprint>], relation: Relation) -> Vec<TracedReason> {
        let (matcher, notes, target) = (self.matcher, self.notes, &*self.target);
        let all = run
            .iter()
            .flat_map(|source| matcher.traced_reasons(notes, source, target));
        match relation {
            Relation::Copy => matcher.reasons_of_run(notes, run, target, false),
            Relation::Squash | Relation::EditedSquash => {
                matcher.reasons_of_run(notes, run, target, true)
            }
            Relation::Successor => all
                .filter(|traced| matcher.survives(traced, target))
                .collect(),
            Relation::Part => {
                let recommit = Recommit::new(matcher, run, target, &Default::default());
                all.filter(|traced| recommit.supports(traced, &Default::default()))
                    .collect()
            }
        }
    }

    /// Whether the reason was there before the target, and the target's ancestors lack its lines.
    fn is_new_to_target(&self, traced: &TracedReason, relation: Relation) -> bool {
        let (target, shared) = (&self.target, traced.shared(&self.target));
        // Work that was done and undone after the target was made is no part of it.
        let is_later = traced.source.commit.commit_time > target.commit.commit_time
            && shared.is_empty()
            && !traced.lines.is_within(&target.lines);
        // A commit that was made from the target, as by folding it in, is not its source.
        let origin = CommitId::parse(&traced.reason.origin);
        let mut holders = origin.into_iter().chain([traced.source.commit.id]);
        if traced.source.lines.is_empty()
            || is_later
            || holders.any(|holder| self.search.was_made_after(holder, &target.commit))
        {
            return false;
        }
        // As in a rebase that a hook saw, it does not matter if the new base once had the lines.
        let telling = traced.lines.telling();
        if relation == Relation::Successor && OVER_HALF.is_met(shared.len(), telling.len()) {
            return true;
        }
        let carried = self.matcher.carried_before(self.notes, traced, target);
        // A successor that reworked all of the lines shares none, so no ancestor can have them.
        carried.is_empty()
            || !shared.without(&carried).is_empty()
            || self.matcher.has_rename_of(traced, target, &carried)
            || relation == Relation::Successor
                && shared.is_empty()
                && telling.within(&carried).is_empty()
    }

    fn finish(mut self) -> Recovered {
        let mut found = self.best.map(|best| best.found).unwrap_or_default();
        self.acknowledged_sources
            .retain(|source| found.matches.iter().all(|other| other.source != *source));
        let acknowledged_sources = self.acknowledged_sources.into_iter();
        found.matches.extend(
            acknowledged_sources.map(|source| Match::without_reasons(source, Operation::Recovered)),
        );
        found
    }
}

/// Whether the chain has over half of the target's lines, or the target names one of its commits.
/// No verdict accepts less, so this saves aligning the others.
fn has_enough_lines(chain: &[Rc<Fingerprint>], target: &Fingerprint) -> bool {
    if chain.iter().any(|it| is_named(&it.commit, &target.commit)) {
        return true;
    }
    let texts: HashSet<_> = chain
        .iter()
        .flat_map(|source| source.lines.texts())
        .collect();
    // If the chain renames a file or moves code, the target may move lines that the chain lacks.
    let moves = (chain.iter())
        .any(|source| !source.moved.is_empty() || source.files.iter().any(ChangedFile::is_renamed));
    let telling = target.lines.telling();
    let found = telling.only(|line, stats| {
        texts.contains(&(line.text, stats.is_added())) || moves && target.moved.contains(&line.text)
    });
    telling.is_empty() || OVER_HALF.is_met(found.len(), telling.len())
}
