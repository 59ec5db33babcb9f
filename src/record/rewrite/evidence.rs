//! Gathers the facts about a target and a possible source, for `verdict` to weigh.

use std::rc::Rc;

use super::alignment::{is_same_author, is_same_authorship};
use super::fingerprint::Fingerprint;
use super::likeness::{Likeness, OVER_HALF};
use super::matcher::Matcher;
use super::search::Search;
use super::verdict::Evidence;
use crate::git::{Commit, CommitId, Move};

impl Matcher<'_> {
    /// Gathers the facts about a run. There are none if it does not even share a file with the
    /// target.
    pub(super) fn evidence(
        &self,
        search: &Search<'_>,
        run: &[Rc<Fingerprint>],
        fingerprint: &Fingerprint,
    ) -> Option<Evidence> {
        let (sum, target) = (self.sum(run, fingerprint), &fingerprint.commit);
        if sum.files().is_disjoint(&fingerprint.lines.files()) {
            return None;
        }
        let likeness = Likeness::of(&sum, &fingerprint.lines);
        let first = &run.first()?.commit;
        let any = |fact: &dyn Fn(&Commit) -> bool| run.iter().any(|source| fact(&source.commit));
        let same_date = run.len() == 1 && first.author_time == target.author_time;
        let same_message = first.message == target.message;
        Some(Evidence {
            likeness,
            same_author: any(&|source| is_same_author(source, target)),
            same_name: first.author_name == target.author_name,
            same_date,
            same_commit_date: first.commit_time == target.commit_time,
            same_message,
            is_named: any(&|source| is_named(source, target)),
            departure: search.departures().of(self.repo, first.id, target.id),
            was_pushed: any(&|source| search.was_pushed(source.id)),
            has_other_origin: same_date
                && same_message
                && self.has_other_origin(search, fingerprint, likeness),
            is_elsewhere: OVER_HALF.is_met(likeness.moved, likeness.shared)
                && !self.has_base_changed_files_of(run, target),
        })
    }

    /// Whether the target more likely came from elsewhere. A script makes many commits in a second,
    /// so the date and message may agree by chance.
    fn has_other_origin(
        &self,
        search: &Search<'_>,
        target: &Fingerprint,
        likeness: Likeness,
    ) -> bool {
        let id = target.commit.id;
        let made_it = |step: &Move| step.to == id && step.message.starts_with("commit");
        if search.moves.iter().flatten().any(made_it) {
            return true;
        }
        if likeness.distance() == 0 {
            return false;
        }
        let arrival = search.departures().arrival(id).map(|change| change.to);
        let is_before = |step: &&Move| step.to != id && Some(step.to) != arrival;
        let reflogs = search.moves.iter();
        let rivals: Vec<CommitId> = reflogs
            .flat_map(|moves| moves.iter().rev().take_while(is_before))
            .filter_map(|step| self.repo.commit(step.to).ok())
            .filter(|rival| is_same_authorship(rival, &target.commit))
            .map(|rival| rival.id)
            .collect();
        self.fingerprints(&rivals).iter().any(|rival| {
            let theirs = Likeness::of(&self.aligned(rival, target), &target.lines);
            theirs.shared > likeness.shared
                || theirs.shared == likeness.shared
                    && theirs.shared > 0
                    && theirs.distance() < likeness.distance()
        })
    }

    /// Whether a file that the run changes differs between its base and the target's.
    fn has_base_changed_files_of(&self, run: &[Rc<Fingerprint>], target: &Commit) -> bool {
        let repo = self.repo;
        let base = |commit: &Commit| Some(repo.commit(*commit.parents.first()?).ok()?.tree);
        let ours = run.first().and_then(|first| base(&first.commit));
        let Some((ours, theirs)) = ours.zip(base(target)) else {
            return false;
        };
        let mut paths = run
            .iter()
            .flat_map(|source| &source.files)
            .map(|file| &file.change.old_path);
        paths.any(|path| repo.entry(ours, path) != repo.entry(theirs, path))
    }
}

/// Whether the target's message holds the source's subject, as a forge's squash usually does.
pub fn is_named(source: &Commit, target: &Commit) -> bool {
    !source.subject().is_empty() && target.message.contains(source.subject())
}
