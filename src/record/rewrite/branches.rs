//! Finds the commits around a candidate: its neighbours, and the branches that run through it.

use std::collections::HashSet;
use std::rc::Rc;

use super::candidate::{Candidate, Children, Neighbours};
use super::run::MAX_RUN_COMMITS;
use super::search::Search;
use crate::error::Result;
use crate::git::CommitId;
use crate::store::index::Key;

/// How many branch ends are followed back in search of a candidate's later commits.
const MAX_TIPS: usize = 300;
/// How many branches through one candidate are tried.
const MAX_BRANCHES: usize = 20;
/// A branch through a candidate has room for a whole run on either side of it.
const MAX_BRANCH_COMMITS: usize = 2 * MAX_RUN_COMMITS;
/// How many commits on either side of a candidate may speak for it once its own lines are gone.
const MAX_NEIGHBOURS: usize = 10;

impl Search<'_> {
    /// Returns the commits just before and after the candidate, by their first parents.
    pub(super) fn neighbours(&self, source: &Candidate) -> Rc<Neighbours> {
        let find = || {
            let parent = |id: &CommitId| self.repo.commit(*id).ok()?.parents.first().copied();
            let earlier = std::iter::successors(parent(&source.commit.id), parent);
            let children = self.children.get_or_init(|| self.find_children());
            let (mut later, mut generation) = (Vec::new(), vec![source.commit.id]);
            for _ in 0..MAX_NEIGHBOURS {
                let next = generation.iter().filter_map(|id| children.direct.get(id));
                generation = next.flatten().copied().take(MAX_BRANCHES).collect();
                later.extend(generation.iter().filter_map(|id| self.candidate(*id)));
            }
            let own = source.changes(self.repo);
            let own: HashSet<&String> = own.iter().map(|change| &change.path).collect();
            let overwrites = |other: &&Rc<Candidate>| {
                let mut changes = other.changes(self.repo).iter();
                changes.any(|change| own.contains(&change.old_path))
            };
            let overwriters = later.iter().filter(overwrites).cloned().collect();
            let earlier = earlier
                .take(MAX_NEIGHBOURS)
                .filter_map(|id| self.candidate(id));
            let all = later.into_iter().chain(earlier).collect();
            Rc::new(Neighbours { all, overwriters })
        };
        let known = &mut *self.neighbours.borrow_mut();
        Rc::clone(known.entry(source.commit.id).or_insert_with(find))
    }

    /// Returns each branch that `source` is on, from where it leaves the target's history, oldest
    /// first.
    pub(super) fn branches_through(
        &self,
        source: CommitId,
        target: CommitId,
    ) -> Result<Vec<Vec<CommitId>>> {
        let children = self.children.get_or_init(|| self.find_children());
        let start = self.repo.walk(&[source], &[target], MAX_RUN_COMMITS)?;
        let mut open = vec![self.repo.parents_first(&start)];
        let mut branches = Vec::new();
        while let Some(branch) = open.pop().filter(|_| branches.len() < MAX_BRANCHES) {
            // A side branch goes on in the one that merged it.
            let last = branch.last();
            let next =
                last.and_then(|last| children.direct.get(last).or(children.merges.get(last)));
            match next.filter(|_| branch.len() < MAX_BRANCH_COMMITS) {
                Some(next) => {
                    open.extend(next.iter().map(|child| [&branch[..], &[*child]].concat()))
                }
                None => branches.push(branch),
            }
        }
        // A branch that merged another holds that one's commits too.
        let is_merge = |id: &CommitId| {
            self.repo
                .commit(*id)
                .is_ok_and(|commit| commit.parents.len() > 1)
        };
        let mut merged = Vec::new();
        for branch in &branches {
            let mut later = branch.iter().skip(start.len());
            if let Some(&end) = branch.last().filter(|_| later.any(is_merge)) {
                let mut all = self.repo.walk(&[end], &[target], MAX_BRANCH_COMMITS)?;
                if self.repo.reaches(end, target) {
                    all.retain(|id| !self.repo.reaches(*id, target));
                }
                merged.push(self.repo.parents_first(&all));
            }
        }
        Ok([branches, merged].concat())
    }

    /// Git keeps no map of children, and the branch may be deleted, so this walks back from every
    /// known tip.
    fn find_children(&self) -> Children {
        let repo = self.repo;
        let tips = repo.branch_tips().unwrap_or_default();
        let mut ends = [&tips[..], &self.old_tips, &self.pushed_tips].concat();
        ends.sort_by_cached_key(|tip| {
            std::cmp::Reverse(repo.commit(*tip).map_or(0, |commit| commit.commit_time))
        });
        ends.truncate(MAX_TIPS);
        ends.extend(self.moves.iter().flatten().map(|step| step.to));
        ends.extend(self.index.find(Key::Hooked, MAX_TIPS));
        let (mut children, mut seen) = (Children::default(), HashSet::new());
        for mut commit in ends {
            for _ in 0..MAX_RUN_COMMITS {
                let found = seen.insert(commit).then(|| repo.commit(commit).ok());
                let parents = found.flatten().map(|it| it.parents).unwrap_or_default();
                let Some((&parent, merged)) = parents.split_first() else {
                    break;
                };
                children.direct.entry(parent).or_default().push(commit);
                for side in merged {
                    children.merges.entry(*side).or_default().push(commit);
                }
                commit = parent;
            }
        }
        children
    }
}
