//! Reads what is known about a commit that no hook saw, from the reflogs and from the record of
//! `git filter-repo`.

use super::batch::Batch;
use crate::error::Result;
use crate::git::{CommitId, Move, Repo};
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

    /// Returns the commits that the reflogs show being made before this one, oldest first.
    pub(super) fn made_here_before(&mut self, commit: CommitId) -> Result<Vec<CommitId>> {
        let repo = self.repo;
        let time = repo.commit(commit)?.commit_time;
        let reflogs = self.start_search(0)?.moves.iter();
        Ok(reflogs
            .flat_map(|moves| moves.iter().rev().take_while(|step| step.to != commit))
            .filter(|step| !Clues::only_moves(step))
            .flat_map(|step| made_in(repo, step))
            .filter(|id| repo.commit(*id).is_ok_and(|made| made.commit_time <= time))
            .collect())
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
