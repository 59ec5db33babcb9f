//! Catching up on commits that no hook saw.

use std::collections::BTreeSet;

use super::{Batch, Report};
use crate::error::Result;
use crate::git::{CommitId, Move, Repo};
use crate::note::Operation;
use crate::record::rewrite::{Match, Search};
use crate::store::config::Config;
use crate::store::index::Index;
use crate::store::notes::Store;
use crate::store::queue::{Clues, SeenTips};
use crate::store::rewrite_log::Link;

/// The most new commits that are looked at unasked; `annotate RANGE` takes any number.
const MAX_NEW_COMMITS: usize = 1000;
/// How far a chain of unseen rewrites is followed back.
const MAX_DEPTH: usize = 50;

/// Looks at the commits that have appeared on any branch since the last call.
pub fn recover_new(repo: &Repo, config: &Config, report: &mut Report) -> Result<()> {
    let (before, now) = (SeenTips::load(repo), SeenTips::now(repo)?);
    if before != now {
        let mut new = repo.walk(&now.tips, &before.tips, MAX_NEW_COMMITS)?;
        if new.len() == MAX_NEW_COMMITS {
            // A filter rewrites a history of any length, and its record needs no search.
            let filtered = Batch::new(repo, config)?.filtered_with_notes()?;
            new = BTreeSet::from_iter(new.into_iter().chain(filtered))
                .into_iter()
                .collect();
        }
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
            .find(crate::store::index::Key::AnyReason, 1)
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
                chain.len() < MAX_DEPTH && self.is_unseen(*commit) && self.examined.insert(*commit)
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

    /// An unseen ancestor may carry these contexts already. Says whether there was one to look at.
    pub(super) fn recover_ancestors(
        &mut self,
        commit: CommitId,
        matches: &[Match],
    ) -> Result<bool> {
        if matches.is_empty() {
            return Ok(false);
        }
        let sources: Vec<_> = matches.iter().map(|found| found.source).collect();
        self.recover_between(&[commit], &sources)
    }

    /// Recovers the unseen commits that `tips` reach and `hidden` do not. Says whether there were any.
    fn recover_between(&mut self, tips: &[CommitId], hidden: &[CommitId]) -> Result<bool> {
        let mut ancestors = self.repo.walk(tips, hidden, MAX_DEPTH)?;
        ancestors.retain(|id| self.is_unseen(*id) && !self.examined.contains(id));
        self.recover_sources(&self.repo.parents_first(&ancestors));
        Ok(!ancestors.is_empty())
    }

    fn recover_one(&mut self, commit: CommitId, clues: &Clues) -> Result<()> {
        let links = self.links_of_filter(commit)?;
        if !links.is_empty() {
            self.inherit_unseen(
                commit,
                &Clues {
                    links,
                    ..Clues::default()
                },
            );
            return Ok(());
        }
        self.inherit_unseen(commit, clues);
        if self.matcher.is_explained(&self.notes, commit) {
            return Ok(());
        }
        // The commits that it was made from may be unseen copies themselves, and on no branch by now.
        let mut earlier = self.made_here_before(commit)?;
        let replaced = self.start_search(0)?.replaced_with(commit);
        if replaced.len() <= MAX_DEPTH {
            earlier.extend(self.repo.parents_first(&replaced));
        }
        earlier.retain(|id| !self.examined.contains(id) && self.is_unseen(*id));
        self.recover_sources(&self.matcher.akin(&earlier, commit)?);
        let mut matches = self.find_sources(commit)?;
        // So may the other commits of a run that it squashes.
        let sources: Vec<_> = matches.iter().map(|found| found.source).collect();
        if !sources.is_empty() && self.recover_between(&sources, &[commit])? {
            matches = self.find_sources(commit)?;
        }
        self.attach_all(commit, matches)?;
        // A rewrite may have folded commits that were not neighbours, or found a part already upstream.
        if !self.matcher.is_explained(&self.notes, commit)
            && let Some(search) = self.search.as_ref()
        {
            let mut reflogs = search.moves.iter();
            let rebased = reflogs.find_map(|moves| Clues::from_rebase(moves, commit));
            if let Some(clues) = rebased.or_else(|| self.matcher.replaced_by(search, commit)) {
                self.inherit_unseen(commit, &clues);
            }
        }
        Ok(())
    }

    fn find_sources(&self, commit: CommitId) -> Result<Vec<Match>> {
        match &self.search {
            Some(search) => self.matcher.recover(&self.notes, search, commit),
            None => Ok(Vec::new()),
        }
    }

    /// The commits that `git filter-repo` made from commits with notes.
    fn filtered_with_notes(&mut self) -> Result<Vec<CommitId>> {
        let map = self.start_search(0)?.commit_map().clone();
        let has_note = |id: &CommitId| self.notes.stored.has(*id).unwrap_or(true);
        let noted = map.into_iter().filter(|(_, old)| old.iter().any(has_note));
        Ok(noted.map(|(new, _)| new).collect())
    }

    /// The links to this commit that `git filter-repo` recorded.
    fn links_of_filter(&mut self, commit: CommitId) -> Result<Vec<Link>> {
        let map = self.start_search(0)?.commit_map();
        let mut sources = map.get(&commit).cloned().unwrap_or_default();
        // After a second run the record still starts from the first names, but words may have been added between.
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

    /// The commits that the reflogs show being made before this one, oldest first.
    fn made_here_before(&mut self, commit: CommitId) -> Result<Vec<CommitId>> {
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

    fn inherit_unseen(&mut self, commit: CommitId, clues: &Clues) {
        let outer = std::mem::replace(&mut self.is_recovering, true);
        self.inherit(commit, clues);
        self.is_recovering = outer;
    }

    /// What a hook would have seen of a commit that `git commit` made here.
    fn clues_in_reflog(&mut self, commit: CommitId) -> Result<Clues> {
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

    /// A hook would have left a note of another operation, and contexts only come from one.
    fn is_unseen(&self, commit: CommitId) -> bool {
        self.repo.has_commit(commit)
            && self
                .notes
                .get(commit)
                .is_none_or(|note| note.provenance.operation == Operation::Backfill)
    }

    pub(super) fn start_search(&mut self, new_commits: usize) -> Result<&Search<'_>> {
        let search = match self.search.take() {
            Some(search) => search,
            None => {
                let index = Index::open(
                    self.repo,
                    Store::new(self.repo, self.config.notes_ref()),
                    &self.notes.stored,
                )?;
                Search::new(self.repo, index, new_commits)?
            }
        };
        Ok(self.search.insert(search))
    }
}

/// The commits that a move of `HEAD` made, oldest first. A tool may make several in one.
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
