//! Finds the commits that an unseen rewrite may have started from.
//!
//! The index names a bounded number of commits with reasons. Most are ruled out here by facts
//! that need no file's text: their date, their place in history, their author and their paths.
//! Each fact about a candidate is found once, however many new commits it is tried against.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::alignment::is_same_author;
use super::commit_map::{self, CommitMap};
use super::departures::Departures;
use super::run::MAX_RUN_COMMITS;
use crate::error::Result;
use crate::git::{Change, Commit, CommitId, Move, Repo};
use crate::store::index::{Index, Key};
use crate::store::notes::Overlay;
use crate::store::queue::{Clues, SeenTips};

/// The index is asked for this many candidates, plus one for each new commit. That holds for each
/// file, and for the latest commits of any file.
const MIN_CANDIDATES: usize = 50;
const MAX_CANDIDATES: usize = 1000;
/// How many of a commit's files are looked up, in the index or in a tree.
const MAX_FILES: usize = 20;
/// How many branch ends are followed back in search of a candidate's later commits.
const MAX_TIPS: usize = 300;
/// How many branches through one candidate are tried.
const MAX_BRANCHES: usize = 20;
/// A branch through a candidate has room for a whole run on either side of it.
const MAX_BRANCH_COMMITS: usize = 2 * MAX_RUN_COMMITS;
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
    pushed: RefCell<HashMap<CommitId, bool>>,
    ancestor: RefCell<CommonAncestor>,
    children: OnceCell<HashMap<CommitId, Vec<CommitId>>>,
    departures: OnceCell<Departures>,
    commit_map: OnceCell<CommitMap>,
}

/// A commit with a reason.
pub struct Candidate {
    pub commit: Commit,
    changes: OnceCell<Vec<Change>>,
}

/// An ancestor of all the targets so far. No commit that it reaches can be their source.
#[derive(Default)]
struct CommonAncestor {
    commit: Option<CommitId>,
    reaches: HashMap<CommitId, bool>,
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
            pushed: RefCell::default(),
            ancestor: RefCell::default(),
            children: OnceCell::new(),
            departures: OnceCell::new(),
            commit_map: OnceCell::new(),
        })
    }

    /// Returns the record of `git filter-repo`, which is read on first use.
    pub fn commit_map(&self) -> &CommitMap {
        self.commit_map.get_or_init(|| commit_map::load(self.repo))
    }

    /// Returns the commits that left a branch in the step that brought this one.
    pub fn replaced_with(&self, commit: CommitId) -> Vec<CommitId> {
        let change = self.departures().arrival(commit);
        let mut gone = Vec::from_iter(change.into_iter().flat_map(|change| &change.gone).copied());
        gone.sort();
        gone
    }

    pub(super) fn departures(&self) -> &Departures {
        let find = || Departures::new(self.repo, &self.moves, &self.pushed_tips);
        self.departures.get_or_init(find)
    }

    /// Returns the commits with reasons that are old enough to be the target's source, and not in
    /// its past.
    pub(super) fn candidates(
        &self,
        notes: &Overlay<'_>,
        target: &Commit,
        changes: &[Change],
    ) -> Vec<Rc<Candidate>> {
        let unstored = notes
            .new
            .iter()
            .filter(|(_, note)| !note.contexts.is_empty());
        let mut ids: Vec<CommitId> = unstored.map(|(id, _)| *id).take(MAX_CANDIDATES).collect();
        ids.extend(self.latest("").iter());
        for change in changes.iter().take(MAX_FILES) {
            ids.extend(self.latest(&change.old_path).iter());
        }
        let mut seen = HashSet::from([target.id]);
        ids.retain(|id| seen.insert(*id));
        self.drop_ancestors(&mut ids, target);
        let candidates = ids.into_iter().filter_map(|id| self.candidate(id));
        candidates
            .filter(|source| source.commit.author_time <= target.commit_time + CLOCK_SLACK_SECONDS)
            .collect()
    }

    /// Returns those of the candidates that may be in a run which the target squashes.
    ///
    /// That takes a file in common, or a base that has changed the source's files and so may have
    /// moved their code. Another author's commit takes only reasons that were pushed.
    pub(super) fn squashable(
        &self,
        candidates: &[Rc<Candidate>],
        target: &Commit,
        changes: &[Change],
    ) -> Vec<CommitId> {
        let paths: HashSet<&String> = changes
            .iter()
            .flat_map(|change| [&change.path, &change.old_path])
            .collect();
        let mut in_base = HashMap::new();
        let is_possible = |source: &&Rc<Candidate>| {
            let own = source.changes.get_or_init(|| {
                let changes = self.repo.changes(&source.commit);
                changes.ok().flatten().unwrap_or_default()
            });
            let is_shared =
                |change: &Change| paths.contains(&change.path) || paths.contains(&change.old_path);
            let differs_in_base = |change: &Change| {
                let find = || self.repo.entry(target.tree, &change.path);
                change.old != *in_base.entry(change.path.clone()).or_insert_with(find)
            };
            (own.iter().any(is_shared) || own.iter().take(MAX_FILES).any(differs_in_base))
                && (is_same_author(&source.commit, target) || self.was_pushed(source.commit.id))
        };
        let possible = candidates.iter().filter(is_possible);
        possible.map(|source| source.commit.id).collect()
    }

    pub(super) fn was_pushed(&self, source: CommitId) -> bool {
        let find = || {
            self.pushed_tips
                .iter()
                .any(|tip| self.repo.reaches(*tip, source))
        };
        *self.pushed.borrow_mut().entry(source).or_insert_with(find)
    }

    /// Whether a reflog shows `origin` being committed when `commit` was already there.
    pub(super) fn was_written_after(&self, origin: &str, commit: CommitId) -> bool {
        let origin = CommitId::parse(origin);
        let arrival = self.departures().arrival(commit).map(|change| change.to);
        self.moves.iter().any(|moves| {
            let written = moves.iter().rposition(|step| Some(step.to) == origin);
            let since = written.and_then(|at| moves.get(at..)?.split_first());
            since.is_some_and(|(made, earlier)| {
                made.message.starts_with("commit")
                    && earlier
                        .iter()
                        .any(|step| step.to == commit || Some(step.to) == arrival)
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
            let next = branch.last().and_then(|last| children.get(last));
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

    /// Removes most of the target's ancestors, in one walk that serves the next targets too.
    fn drop_ancestors(&self, ids: &mut Vec<CommitId>, target: &Commit) {
        let Some(&parent) = target
            .parents
            .first()
            .filter(|id| self.repo.has_commit(**id))
        else {
            return;
        };
        let ancestor = &mut *self.ancestor.borrow_mut();
        let common = ancestor
            .commit
            .and_then(|old| self.repo.merge_base(old, parent));
        let commit = common.unwrap_or(parent);
        if ancestor.commit.replace(commit) != Some(commit) {
            ancestor.reaches.clear();
        }
        let mut unknown = ids.clone();
        unknown.retain(|id| !ancestor.reaches.contains_key(id));
        if !unknown.is_empty()
            && let Ok(above) = self.repo.walk(&unknown, &[commit], usize::MAX)
        {
            ancestor
                .reaches
                .extend(unknown.into_iter().map(|id| (id, true)));
            ancestor
                .reaches
                .extend(above.into_iter().map(|id| (id, false)));
        }
        ids.retain(|id| ancestor.reaches.get(id) != Some(&true));
    }

    /// Maps commits to their children. Git keeps no such map, and the branch may be deleted, so
    /// this walks back from every known tip.
    fn find_children(&self) -> HashMap<CommitId, Vec<CommitId>> {
        let repo = self.repo;
        let tips = repo.branch_tips().unwrap_or_default();
        let mut ends = [&tips[..], &self.old_tips, &self.pushed_tips].concat();
        ends.sort_by_cached_key(|tip| {
            std::cmp::Reverse(repo.commit(*tip).map_or(0, |commit| commit.commit_time))
        });
        ends.truncate(MAX_TIPS);
        ends.extend(self.moves.iter().flatten().map(|step| step.to));
        ends.extend(self.index.find(Key::Hooked, MAX_TIPS));
        let (mut children, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for mut commit in ends {
            for _ in 0..MAX_RUN_COMMITS {
                let parent = seen
                    .insert(commit)
                    .then(|| repo.commit(commit).ok()?.parents.first().copied())
                    .flatten();
                let Some(parent) = parent else { break };
                children.entry(parent).or_default().push(commit);
                commit = parent;
            }
        }
        children
    }
}
