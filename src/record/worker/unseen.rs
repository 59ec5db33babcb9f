//! Reads what is known about a commit that no hook saw, from the reflogs and from the record of
//! `git filter-repo`.

use super::batch::{Batch, MadeInStep};
use crate::error::Result;
use crate::git::{Commit, CommitId, Move, Repo};
use crate::note::Operation;
use crate::store::queue::Clues;
use crate::store::rewrite_log::Link;

/// How far a chain of unseen rewrites is followed back.
pub const MAX_DEPTH: usize = 50;

impl Batch<'_> {
    /// Whether no hook saw the commit being made. A hook leaves a note of another operation than a
    /// backfill, and so does anything that gives a reason.
    pub(super) fn is_unseen(&self, commit: CommitId) -> bool {
        self.repo.has_commit(commit)
            && self
                .notes
                .get(commit)
                .is_none_or(|note| note.provenance.operation == Operation::Backfill)
    }

    /// Returns what a hook would have seen of a commit that `git commit` made here.
    pub(super) fn clues_in_reflog(&mut self, commit: CommitId) -> Result<Clues> {
        let made_here = |moves: &&Vec<Move>| {
            moves
                .iter()
                .any(|step| step.to == commit && step.message.starts_with("commit"))
        };
        let moves = self.start_search(0)?.moves.iter().find(made_here);
        Ok(moves
            .map(|moves| Clues::from_reflog(moves, commit))
            .unwrap_or_default())
    }

    /// Returns the unseen commits that the reflogs show being made before this one, oldest first.
    pub(super) fn made_here_before(&mut self, commit: &Commit) -> Result<Vec<CommitId>> {
        if self.made_here.is_none() {
            let reflogs = self.start_search(0)?.moves.clone();
            let steps = |moves: &Vec<Move>| {
                let oldest_first = moves.iter().rev();
                oldest_first.map(|step| self.unseen_in(step)).collect()
            };
            self.made_here = Some(reflogs.iter().map(steps).collect());
        }
        let reflogs = self.made_here.iter().flatten();
        Ok(reflogs
            .flat_map(|steps| steps.iter().take_while(|step| step.to != commit.id))
            .flat_map(|step| &step.commits)
            .filter(|(_, time)| *time <= commit.commit_time)
            .map(|(id, _)| *id)
            .collect())
    }

    fn unseen_in(&self, step: &Move) -> MadeInStep {
        let made = (!Clues::only_moves(step)).then(|| made_in(self.repo, step));
        let unseen = made.into_iter().flatten().filter(|id| self.is_unseen(*id));
        let dated = |id| Some((id, self.repo.commit(id).ok()?.commit_time));
        MadeInStep {
            to: step.to,
            commits: unseen.filter_map(dated).collect(),
        }
    }

    /// Returns the links to this commit that `git filter-repo` recorded.
    pub(super) fn links_of_filter(&mut self, commit: CommitId) -> Result<Vec<Link>> {
        let map = self.start_search(0)?.commit_map();
        let mut sources = map.get(&commit).cloned().unwrap_or_default();
        // After a second run the record still starts from the first names, but reasons may have
        // been added between.
        let known = sources
            .iter()
            .flat_map(|old| self.matcher.links.leaving(*old));
        let between: Vec<CommitId> = known
            .filter(|link| link.operation == Operation::Recovered && link.target != commit)
            .map(|link| link.target)
            .collect();
        sources.extend(between);
        let link = |source| Link::new(source, commit, Operation::Recovered);
        Ok(sources.into_iter().map(link).collect())
    }

    /// Returns the commits that `git filter-repo` made from commits with notes.
    pub(super) fn filtered_with_notes(&mut self) -> Result<Vec<CommitId>> {
        let map = self.start_search(0)?.commit_map().clone();
        let has_note = |id: &CommitId| self.notes.stored.has(*id).unwrap_or(true);
        let noted = map.into_iter().filter(|(_, old)| old.iter().any(has_note));
        Ok(noted.map(|(new, _)| new).collect())
    }
}

/// Returns the commits that a move of `HEAD` made, oldest first. A tool may make several in one.
fn made_in(repo: &Repo, step: &Move) -> Vec<CommitId> {
    let is_child = |from: &CommitId| {
        repo.commit(step.to)
            .is_ok_and(|made| made.parents.contains(from))
    };
    let is_commit = step.message.starts_with("commit");
    let Some(from) = step.from.filter(|from| !is_commit && !is_child(from)) else {
        return vec![step.to];
    };
    repo.parents_first(
        &repo
            .walk(&[step.to], &[from], MAX_DEPTH)
            .unwrap_or_default(),
    )
}
