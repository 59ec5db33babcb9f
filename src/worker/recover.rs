//! Catching up on commits that no hook saw.

use super::{Batch, Report};
use crate::config::Config;
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::index::Index;
use crate::note::Operation;
use crate::notes::Store;
use crate::queue::{Clues, Seen};
use crate::rewrite::Search;

/// The most new commits that are looked at unasked; `annotate RANGE` takes any number.
const NEW_COMMITS: usize = 1000;
/// How far a chain of unseen rewrites is followed back.
const DEPTH: usize = 50;

/// Looks at the commits that have appeared on any branch since the last call.
pub fn recover_new(repo: &Repo, config: &Config, report: &mut Report) -> Result<()> {
    let (before, now) = (Seen::load(repo), Seen::now(repo)?);
    if before != now {
        let new = repo.walk(&now.tips, &before.tips, NEW_COMMITS)?;
        recover(repo, config, &new, report)?;
        now.save(repo)?;
    }
    Ok(())
}

pub fn recover(
    repo: &Repo,
    config: &Config,
    commits: &[CommitId],
    report: &mut Report,
) -> Result<()> {
    let mut batch = Batch::new(repo, config)?;
    let unseen: Vec<CommitId> = commits
        .iter()
        .copied()
        .filter(|commit| batch.is_unseen(*commit))
        .collect();
    if unseen.is_empty()
        || batch
            .start_search(unseen.len())?
            .index
            .find(crate::index::Key::AnyContext, 1)
            .is_empty()
    {
        return Ok(());
    }
    batch.recover_sources(&repo.parents_first(&unseen));
    report.recovered += unseen
        .iter()
        .filter(|commit| {
            batch
                .notes
                .new
                .get(commit)
                .is_some_and(|note| !note.contexts.is_empty())
        })
        .count();
    report.faults.extend(batch.finish()?);
    Ok(())
}

impl Batch<'_> {
    /// Before notes are copied from these commits, they must have their own.
    pub(super) fn recover_sources(&mut self, commits: &[CommitId]) {
        for &commit in commits {
            // An unseen amend of an unseen amend is followed from its start.
            let mut chain = Vec::new();
            let mut next = Some(commit);
            while let Some(commit) = next.filter(|commit| {
                chain.len() < DEPTH && self.is_unseen(*commit) && self.examined.insert(*commit)
            }) {
                let clues = self.clues_in_reflog(commit);
                let clues = self.tolerate(commit, clues).unwrap_or_default();
                next = clues.links.first().map(|link| link.source);
                chain.push((commit, clues));
            }
            for (commit, clues) in chain.into_iter().rev() {
                let outcome = self.recover_one(commit, &clues);
                self.tolerate(commit, outcome);
            }
        }
    }

    fn recover_one(&mut self, commit: CommitId, clues: &Clues) -> Result<()> {
        let outer = std::mem::replace(&mut self.is_recovering, true);
        self.inherit(commit, clues);
        self.is_recovering = outer;
        if let Some(search) = self
            .search
            .as_ref()
            .filter(|_| !self.matcher.is_explained(&self.notes, commit))
        {
            let matches = self.matcher.recover(&self.notes, search, commit)?;
            self.attach_all(commit, matches)?;
        }
        Ok(())
    }

    /// What a hook would have seen of a commit that `git commit` made here.
    fn clues_in_reflog(&mut self, commit: CommitId) -> Result<Clues> {
        let made_here = |moves: &&Vec<crate::git::Move>| {
            moves
                .iter()
                .any(|step| step.to == commit && step.message.starts_with("commit"))
        };
        let moves = self.start_search(0)?.moves.iter().find(made_here);
        Ok(moves
            .map(|moves| Clues::from_reflog(moves, commit))
            .unwrap_or_default())
    }

    /// A hook would have left a note of another operation, and contexts only come from one.
    fn is_unseen(&self, commit: CommitId) -> bool {
        self.repo.has_commit(commit)
            && self
                .notes
                .get(commit)
                .is_none_or(|note| note.provenance.operation == Operation::Backfill)
    }

    pub(super) fn start_search(&mut self, new_commits: usize) -> Result<&Search> {
        let search = match self.search.take() {
            Some(search) => search,
            None => {
                let index = Index::open(
                    self.repo,
                    Store::new(self.repo, self.config.notes_ref()),
                    &self.notes.stored,
                )?;
                let mut search =
                    Search::new(index, self.repo.all_head_moves(Clues::MOVES), new_commits);
                let seen = Seen::load(self.repo);
                search.pushed_tips = [self.repo.tips("refs/remotes/")?, seen.pushed].concat();
                search.old_tips = seen.tips;
                search
            }
        };
        Ok(self.search.insert(search))
    }
}
