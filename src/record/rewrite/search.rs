//! Finds the commits that an unseen rewrite may have started from.
//!
//! The index names a bounded number of commits with reasons. Most are ruled out here by facts
//! that need no file's text: their date and their place in history. Each fact about a candidate is
//! found once, however many new commits it is tried against.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::alignment::is_same_authorship;
use super::commit_map::{self, CommitMap};
use super::departures::Departures;
use super::run::MAX_RUN_COMMITS;
use crate::error::Result;
use crate::git::{Change, Commit, CommitId, Graph, Move, Repo};
use crate::store::index::{Index, Key};
use crate::store::notes::Overlay;
use crate::store::queue::{Clues, SeenTips};

/// The index is asked for this many candidates, plus one for each new commit. That holds for each
/// file, and for the latest commits of any file.
const MIN_CANDIDATES: usize = 50;
const MAX_CANDIDATES: usize = 1000;
/// How many of a commit's files are looked up in the index.
const MAX_FILES: usize = 20;
/// How many branch ends are followed back in search of a candidate's later commits.
const MAX_TIPS: usize = 300;
/// How many branches through one candidate are tried.
const MAX_BRANCHES: usize = 20;
/// A branch through a candidate has room for a whole run on either side of it.
const MAX_BRANCH_COMMITS: usize = 2 * MAX_RUN_COMMITS;
/// How many commits on either side of a candidate may speak for it once its own lines are gone.
const MAX_NEIGHBOURS: usize = 10;
/// How many commits one step may replace, and still have each of them examined.
const MAX_REPLACED: usize = 50;
/// A copy is not committed before its source was written, give or take a wrong clock.
const CLOCK_SLACK_SECONDS: i64 = 2 * 24 * 3600;

/// What a recovery needs, gathered once for all of its commits.
pub struct Search<'r> {
    repo: &'r Repo,
    pub index: Index<'r>,
    /// The last moves of each worktree's `HEAD`, newest first.
    pub moves: Vec<Vec<Move>>,
    /// Commits that are or were on a remote.
    pushed_tips: Vec<CommitId>,
    /// Other tips, which may be gone by now.
    old_tips: Vec<CommitId>,
    /// How many candidates one look-up in the index may return.
    max_candidates: usize,
    latest: RefCell<HashMap<String, Rc<Vec<CommitId>>>>,
    candidates: RefCell<HashMap<CommitId, Option<Rc<Candidate>>>>,
    neighbours: RefCell<HashMap<CommitId, Rc<Neighbours>>>,
    pushed: RefCell<HashMap<CommitId, bool>>,
    graph: RefCell<Graph>,
    children: OnceCell<Children>,
    departures: OnceCell<Departures>,
    commit_map: OnceCell<CommitMap>,
}

/// Maps commits to their children.
#[derive(Default)]
struct Children {
    /// Those that have the commit as their first parent.
    direct: HashMap<CommitId, Vec<CommitId>>,
    /// The merges that bring the commit in.
    merges: HashMap<CommitId, Vec<CommitId>>,
}

/// A commit that may be a source.
pub struct Candidate {
    pub commit: Commit,
    changes: OnceCell<Vec<Change>>,
}

/// The commits near a candidate on its branch.
pub struct Neighbours {
    pub all: Vec<Rc<Candidate>>,
    /// The later ones that change one of its files.
    pub overwriters: Vec<Rc<Candidate>>,
}

impl Candidate {
    pub fn changes(&self, repo: &Repo) -> &[Change] {
        let find = || (repo.changes(&self.commit).ok().flatten()).unwrap_or_default();
        self.changes.get_or_init(find)
    }
}

impl<'r> Search<'r> {
    pub fn new(repo: &'r Repo, index: Index<'r>, new_commits: usize) -> Result<Self> {
        let seen = SeenTips::load(repo);
        Ok(Self {
            repo,
            index,
            moves: repo.all_head_moves(Clues::MAX_MOVES),
            pushed_tips: [SeenTips::now(repo)?.pushed, seen.pushed].concat(),
            old_tips: seen.tips,
            max_candidates: (MIN_CANDIDATES + new_commits).min(MAX_CANDIDATES),
            latest: RefCell::default(),
            candidates: RefCell::default(),
            neighbours: RefCell::default(),
            pushed: RefCell::default(),
            graph: RefCell::default(),
            children: OnceCell::new(),
            departures: OnceCell::new(),
            commit_map: OnceCell::new(),
        })
    }

    /// Returns the record of `git filter-repo`, which is read on first use.
    pub fn commit_map(&self) -> &CommitMap {
        self.commit_map.get_or_init(|| commit_map::load(self.repo))
    }

    /// Returns the commits that left a branch in the step that brought this one, oldest first. If
    /// they are too many to look at each, it returns none.
    pub fn replaced_with(&self, commit: CommitId) -> Vec<CommitId> {
        let change = self.departures().arrival(commit);
        let change = change.filter(|change| change.gone.len() <= MAX_REPLACED);
        let mut gone = Vec::from_iter(change.into_iter().flat_map(|change| &change.gone).copied());
        gone.sort();
        self.repo.parents_first(&gone)
    }

    pub(super) fn departures(&self) -> &Departures {
        let find = || Departures::new(self.repo, &self.moves, &self.pushed_tips);
        self.departures.get_or_init(find)
    }

    /// Returns the commits with reasons that are old enough to be the target's source, without
    /// those that are known to be its ancestors or descendants.
    pub(super) fn candidates(
        &self,
        notes: &Overlay<'_>,
        target: &Commit,
    ) -> Result<Vec<Rc<Candidate>>> {
        let unstored = notes
            .new
            .iter()
            .filter(|(_, note)| !note.contexts.is_empty());
        let mut ids: Vec<CommitId> = unstored.map(|(id, _)| *id).take(MAX_CANDIDATES).collect();
        let latest = self.latest("");
        ids.extend(latest.iter());
        // A shorter list holds every commit with a reason, so the files would add none.
        if latest.len() >= self.max_candidates {
            for change in self.repo.changes(target)?.iter().flatten().take(MAX_FILES) {
                ids.extend(self.latest(&change.old_path).iter());
            }
        }
        let mut seen = HashSet::from([target.id]);
        ids.retain(|id| seen.insert(*id));
        let mut sources: Vec<_> = ids
            .into_iter()
            .filter_map(|id| self.candidate(id))
            .collect();
        sources
            .retain(|source| source.commit.author_time <= target.commit_time + CLOCK_SLACK_SECONDS);

        let commits = || sources.iter().map(|source| &source.commit).chain([target]);
        let oldest = commits().map(|commit| commit.commit_time).min();
        let graph = &mut *self.graph.borrow_mut();
        let tips = commits().map(|commit| commit.id);
        graph.load(self.repo, tips, oldest.unwrap_or_default());
        let lineal = graph.lineal(target.id);
        sources.retain(|source| !lineal.contains(source.commit.id));
        Ok(sources)
    }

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

    /// Finds out in one walk which of the commits were pushed. In doubt a commit is private.
    pub(super) fn learn_pushed(&self, commits: impl Iterator<Item = CommitId>) {
        let pushed = &mut *self.pushed.borrow_mut();
        let unknown: Vec<_> = commits.filter(|id| !pushed.contains_key(id)).collect();
        if unknown.is_empty() {
            return;
        }
        let reached = self.repo.reached_from(&self.pushed_tips, &unknown);
        pushed.extend(unknown.into_iter().map(|id| (id, reached.contains(&id))));
    }

    pub(super) fn was_pushed(&self, source: CommitId) -> bool {
        self.learn_pushed([source].into_iter());
        self.pushed.borrow().get(&source) == Some(&true)
    }

    /// Returns the commit that this one was picked from, if a reflog shows a rebase making it and
    /// only one of those that it replaced has its author, date and message.
    pub fn picked_from(&self, target: &Commit) -> Option<CommitId> {
        let is_pick = |step: &Move| {
            let action = step.message.split(": ").next().unwrap_or_default();
            // A fold also ends in `(continue)` after a conflict, but it adds no commit on top.
            step.to == target.id
                && (action.ends_with("(pick)") || action.ends_with("(continue)"))
                && target.parents == step.from.as_slice()
        };
        self.moves.iter().flatten().find(|step| is_pick(step))?;
        let replaced = self.replaced_with(target.id).into_iter();
        let mut sources = replaced
            .filter_map(|id| self.repo.commit(id).ok())
            .filter(|source| {
                is_same_authorship(source, target) && source.message == target.message
            });
        let source = sources.next()?;
        sources.next().is_none().then_some(source.id)
    }

    /// Whether a reflog shows `source` being made when `target` was already there.
    pub(super) fn was_made_after(&self, source: CommitId, target: &Commit) -> bool {
        // Some tools do not say in the reflog whether they made a commit or only went to it.
        let is_as_new = || {
            (self.repo.commit(source)).is_ok_and(|source| source.commit_time >= target.commit_time)
        };
        // A step that brings several commits names only the last.
        let arrival = |id| self.departures().arrival(id).map(|change| change.to);
        let brings = |step: &Move, id, tip| step.to == id || Some(step.to) == tip;
        let (source_tip, target_tip) = (arrival(source), arrival(target.id));
        self.moves.iter().any(|moves| {
            let first = moves
                .iter()
                .rposition(|step| brings(step, source, source_tip));
            let since = first.and_then(|at| moves.get(at..)?.split_first());
            since.is_some_and(|(made, earlier)| {
                earlier
                    .iter()
                    .any(|step| brings(step, target.id, target_tip))
                    && (made.message.starts_with("commit")
                        || !Clues::only_moves(made) && is_as_new())
            })
        })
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

    /// Returns the latest commits with a reason on this file, or on any file if the name is empty.
    fn latest(&self, file: &str) -> Rc<Vec<CommitId>> {
        let key = if file.is_empty() {
            Key::AnyReason
        } else {
            Key::File(file)
        };
        let find = || Rc::new(self.index.find(key, self.max_candidates));
        Rc::clone(
            self.latest
                .borrow_mut()
                .entry(file.to_owned())
                .or_insert_with(find),
        )
    }

    /// Loads a candidate. A pruned commit is none, and nor is a merge, whose diff repeats the lines
    /// of others.
    fn candidate(&self, id: CommitId) -> Option<Rc<Candidate>> {
        let load = || {
            let commit = self.repo.commit(id).ok()?;
            (commit.parents.len() <= 1).then(|| {
                Rc::new(Candidate {
                    commit,
                    changes: OnceCell::new(),
                })
            })
        };
        self.candidates
            .borrow_mut()
            .entry(id)
            .or_insert_with(load)
            .clone()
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
