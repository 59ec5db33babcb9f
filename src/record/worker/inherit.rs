//! Finds the sources of a new commit, and brings it their reasons.
//!
//! The two halves of this file call each other. A source may itself be a copy that no hook saw, so
//! it is recovered before anything is copied from it; and recovering a commit means inheriting from
//! its own sources. `Batch::examined` ends the recursion, as each commit is looked at once.

use super::batch::Batch;
use super::unseen::MAX_DEPTH;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Operation;
use crate::record::rewrite::{Match, Recovered};
use crate::store::queue::Clues;
use crate::store::rewrite_log::Link;

impl Batch<'_> {
    /// Brings a new commit the reasons of whatever it was made from.
    pub(super) fn inherit(&mut self, commit: CommitId, clues: &Clues) {
        self.follow_all(&clues.links);
        let outcome = self.inherit_by_content(commit, clues);
        self.tolerate(commit, outcome);
    }

    fn inherit_by_content(&mut self, commit: CommitId, clues: &Clues) -> Result<()> {
        let mut links = clues.links.clone();
        if !clues.squashed.is_empty() {
            self.recover_sources(&clues.squashed);
            let (squashed, matches) =
                self.matcher
                    .squash(&self.notes, &clues.squashed, commit, clues.after_merge)?;
            self.follow_all(&squashed);
            self.attach_all(commit, matches)?;
            links.extend(squashed);
        }
        let sources = self.matcher.sources(clues, commit)?;
        for (chain, _) in &sources {
            self.recover_sources(chain);
        }
        let known: Vec<_> = links
            .iter()
            .filter(|link| link.target == commit)
            .map(|link| link.source)
            .collect();
        let mut matches = self
            .matcher
            .recommitted(&self.notes, &sources, commit, &known)?;
        if self.recover_ancestors(commit, &matches)? {
            matches = self
                .matcher
                .recommitted(&self.notes, &sources, commit, &known)?;
        }
        self.attach_all(commit, matches)
    }

    /// Carries notes along rewrites that are known, and remembers them for reasons that come later.
    pub fn follow_all(&mut self, links: &[Link]) {
        let mut links = links.to_vec();
        links.retain(|link| link.source != link.target);
        for links in links.chunk_by(|a, b| a.target == b.target) {
            let target = links[0].target;
            self.examined.insert(target);
            for &link in links {
                self.recover_sources(&[link.source]);
                self.matcher.links.add(link);
            }
            if self.follow(target, links) {
                self.pass_on(target);
            }
        }
    }

    /// Recovers those of the commits that no hook saw. They must have their own reasons before any
    /// are copied from them.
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

    /// Recovers the commit's unseen ancestors, which may carry these reasons already. Returns
    /// whether there was one to look at.
    fn recover_ancestors(&mut self, commit: CommitId, matches: &[Match]) -> Result<bool> {
        if matches.is_empty() {
            return Ok(false);
        }
        let sources: Vec<_> = matches.iter().map(|found| found.source).collect();
        self.recover_between(&[commit], &sources)
    }

    /// Recovers the unseen commits that `tips` reach and `hidden` do not. Returns whether there
    /// were any.
    fn recover_between(&mut self, tips: &[CommitId], hidden: &[CommitId]) -> Result<bool> {
        if tips.is_empty() {
            return Ok(false);
        }
        let mut ancestors = self.repo.walk(tips, hidden, MAX_DEPTH)?;
        ancestors.retain(|id| self.is_unseen(*id) && !self.examined.contains(id));
        self.recover_sources(&self.repo.parents_first(&ancestors));
        Ok(!ancestors.is_empty())
    }

    /// Tries each kind of evidence, the surest first: a filter's record, the reflog, the content,
    /// and what the commit replaced on its branch.
    fn recover_one(&mut self, commit: CommitId, clues: &Clues) -> Result<()> {
        let made = self.repo.commit(commit)?;
        let mut links = self.links_of_filter(commit)?;
        if links.is_empty() {
            let source = self.start_search(0)?.picked_from(&made);
            links.extend(source.map(|source| Link::new(source, commit, Operation::Rebase)));
        }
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
        // A merge's diff repeats the lines of others, so its content says nothing.
        if made.parents.len() > 1 || self.matcher.is_explained(&self.notes, commit) {
            return Ok(());
        }
        // An amend of only the message has its source's reasons, even if those are none. So has a
        // commit that repeats what was reset.
        if clues.links.iter().any(|link| self.matcher.is_copy(link))
            || self.matcher.is_recommit(clues, commit)?
        {
            return Ok(());
        }
        // The commits that it was made from may be unseen copies themselves, and on no branch by
        // now.
        let mut earlier = self.made_here_before(&made)?;
        earlier.retain(|id| !self.examined.contains(id));
        let ancestors = self.repo.reached_from(&[commit], &earlier);
        earlier.retain(|id| !ancestors.contains(id));
        let alike = self.matcher.sharing_lines_with(&earlier, commit)?;
        self.recover_sources(&alike);
        // A commit that it replaced, or that those were made on, may have been overwritten, and so
        // share no line.
        let replaced = self.start_search(0)?.replaced_with(commit);
        self.recover_sources(&replaced);
        self.recover_between(&alike, &[commit])?;
        let mut found = self.find_sources(commit)?;
        // The other commits of a run that it squashes may be unseen copies too.
        let has_unseen_sources = self.recover_between(&found.sources, &[commit])?;
        let has_unseen_ancestors = self.recover_ancestors(commit, &found.matches)?;
        if has_unseen_sources || has_unseen_ancestors {
            found = self.find_sources(commit)?;
        }
        self.attach_all(commit, found.matches)?;
        // A rewrite may have folded commits that were not neighbours, or found a part already
        // upstream.
        if !self.matcher.is_explained(&self.notes, commit)
            && let Some(search) = self.search.as_ref()
        {
            let mut reflogs = search.moves.iter();
            let rebased = reflogs.find_map(|moves| Clues::from_rebase(moves, commit));
            if let Some(mut clues) = rebased.or_else(|| self.matcher.replaced_by(search, commit)) {
                let amended = search.folded_into(&made);
                clues
                    .links
                    .extend(amended.map(|source| Link::new(source, commit, Operation::Rebase)));
                self.inherit_unseen(commit, &clues);
            }
        }
        Ok(())
    }

    fn find_sources(&self, commit: CommitId) -> Result<Recovered> {
        match &self.search {
            Some(search) => self.matcher.recover(&self.notes, search, commit),
            None => Ok(Recovered::default()),
        }
    }

    /// Works like `inherit`, and marks the notes as recovered.
    fn inherit_unseen(&mut self, commit: CommitId, clues: &Clues) {
        let outer = std::mem::replace(&mut self.is_recovering, true);
        self.inherit(commit, clues);
        self.is_recovering = outer;
    }
}
