//! Finds the commits that an unseen rewrite may have started from.
//!
//! The index names a bounded number of commits with reasons. Most are ruled out here by facts
//! that need no file's text: their date and their place in history. Each fact about a candidate is
//! found once, however many new commits it is tried against.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::alignment::is_same_authorship;
use super::candidate::{Candidate, Children, Neighbours};
use super::commit_map::{self, CommitMap};
use super::departures::Departures;
use crate::error::Result;
use crate::git::{Commit, CommitId, Graph, Move, Repo};
use crate::store::index::{Index, Key};
use crate::store::notes::Overlay;
use crate::store::queue::{Clues, SeenTips};

/// The index is asked for this many candidates, plus one for each new commit. That holds for each
/// file, and for the latest commits of any file.
const MIN_CANDIDATES: usize = 50;
const MAX_CANDIDATES: usize = 1000;
/// How many of a commit's files are looked up in the index.
const MAX_FILES: usize = 20;
/// How many commits one step may replace, and still have each of them examined.
const MAX_REPLACED: usize = 50;
/// A copy is not committed before its source was written, give or take a wrong clock.
const CLOCK_SLACK_SECONDS: i64 = 2 * 24 * 3600;

/// What a recovery needs, gathered once for all of its commits.
pub struct Search<'r> {
    pub(super) repo: &'r Repo,
    pub index: Index<'r>,
    /// The last moves of each worktree's `HEAD`, newest first.
    pub moves: Vec<Vec<Move>>,
    /// Commits that are or were on a remote.
    pub(super) pushed_tips: Vec<CommitId>,
    /// Other tips, which may be gone by now.
    pub(super) old_tips: Vec<CommitId>,
    /// How many candidates one look-up in the index may return.
    max_candidates: usize,
    latest: RefCell<HashMap<String, Rc<Vec<CommitId>>>>,
    candidates: RefCell<HashMap<CommitId, Option<Rc<Candidate>>>>,
    pub(super) neighbours: RefCell<HashMap<CommitId, Rc<Neighbours>>>,
    pushed: RefCell<HashMap<CommitId, bool>>,
    graph: RefCell<Graph>,
    pub(super) children: OnceCell<Children>,
    departures: OnceCell<Departures>,
    commit_map: OnceCell<CommitMap>,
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
            // A fold also ends in `(continue)` after a conflict, but it adds no commit on top.
            step.to == target.id
                && step.is_one_of(&["(pick)", "(continue)"])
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

    /// Returns the commit that this one amends, if a reflog shows a rebase folding another into it.
    pub fn folded_into(&self, target: &Commit) -> Option<CommitId> {
        let is_fold = |step: &&Move| step.to == target.id && Clues::may_fold(step);
        let before = self.moves.iter().flatten().find(is_fold)?.from?;
        (self.repo.commit(before).ok()?.parents == target.parents).then_some(before)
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
    pub(super) fn candidate(&self, id: CommitId) -> Option<Rc<Candidate>> {
        let load = || {
            let commit = self.repo.commit(id).ok()?;
            (commit.parents.len() <= 1).then(|| Rc::new(Candidate::new(commit)))
        };
        self.candidates
            .borrow_mut()
            .entry(id)
            .or_insert_with(load)
            .clone()
    }
}
