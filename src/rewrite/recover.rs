//! Rewrites that no hook saw: patches, other tools, a forge's squash or rebase merge.
//!
//! Nothing vouches for these, so the content must agree closely. The cost follows the
//! number of new commits: the index names a bounded number of candidates for each.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::claim::Claim;
use super::print::Print;
use super::run::{LONGEST, Likeness};
use super::{Match, Matcher, is_revert, matches};
use crate::error::Result;
use crate::git::{Commit, CommitId, Move};
use crate::index::{Index, Key};
use crate::note::Operation;
use crate::notes::Overlay;

/// Candidates for each file, and among the latest of any file, beyond one for each new commit.
const CANDIDATES: usize = 50;
const MOST_CANDIDATES: usize = 1000;
/// How many branch ends are followed back in search of a candidate's later commits.
const ENDS: usize = 300;
/// A copy is not committed before its source was written, give or take a wrong clock.
const CLOCK_SLACK: i64 = 2 * 24 * 3600;
/// Fewer telling lines than this may well be typed twice.
const DISTINCTIVE: usize = 3;

/// What a recovery needs, gathered once for all of its commits.
pub struct Search<'r> {
    pub index: Index<'r>,
    /// The last moves of each worktree's `HEAD`.
    pub moves: Vec<Vec<Move>>,
    /// Commits that are or were on a remote.
    pub pushed_tips: Vec<CommitId>,
    /// Other tips, which may be gone by now.
    pub old_tips: Vec<CommitId>,
    limit: usize,
    found: RefCell<HashMap<String, Rc<Vec<CommitId>>>>,
    children: OnceCell<HashMap<CommitId, Vec<CommitId>>>,
}

impl<'r> Search<'r> {
    pub fn new(index: Index<'r>, moves: Vec<Vec<Move>>, new_commits: usize) -> Self {
        let limit = (CANDIDATES + new_commits).min(MOST_CANDIDATES);
        Self {
            index,
            moves,
            pushed_tips: Vec::new(),
            old_tips: Vec::new(),
            limit,
            found: RefCell::default(),
            children: OnceCell::new(),
        }
    }

    /// Whether a reflog shows `origin` being committed when `commit` was already there.
    fn was_written_after(&self, origin: &str, commit: CommitId) -> bool {
        let origin = CommitId::parse(origin);
        self.moves.iter().any(|moves| {
            let written = moves.iter().rposition(|step| Some(step.to) == origin);
            let since = written.and_then(|at| moves.get(at..)?.split_first());
            since.is_some_and(|(made, earlier)| {
                made.message.starts_with("commit") && earlier.iter().any(|step| step.to == commit)
            })
        })
    }

    /// The latest commits with a context on this file, or for no file on any.
    fn latest(&self, file: &str) -> Rc<Vec<CommitId>> {
        let key = if file.is_empty() {
            Key::AnyContext
        } else {
            Key::File(file)
        };
        Rc::clone(
            self.found
                .borrow_mut()
                .entry(file.to_owned())
                .or_insert_with(|| Rc::new(self.index.find(key, self.limit))),
        )
    }
}

impl Matcher<'_> {
    /// The contexts that belong on a commit whose making no hook saw.
    pub fn recover(
        &self,
        notes: &Overlay<'_>,
        search: &Search,
        id: CommitId,
    ) -> Result<Vec<Match>> {
        let commit = self.repo.commit(id)?;
        let unstored = notes
            .new
            .iter()
            .filter(|(_, note)| !note.contexts.is_empty())
            .map(|(id, _)| *id);
        let mut candidates: Vec<CommitId> = unstored
            .take(MOST_CANDIDATES)
            .chain(search.latest("").iter().copied())
            .collect();
        let is_older = |source: &CommitId| {
            *source != id
                && self
                    .repo
                    .commit(*source)
                    .is_ok_and(|source| source.author_time <= commit.commit_time + CLOCK_SLACK)
        };
        if candidates.is_empty() || commit.parents.len() > 1 {
            return Ok(Vec::new());
        }
        for change in self
            .repo
            .changes(&commit)?
            .unwrap_or_default()
            .iter()
            .take(20)
        {
            candidates.extend(search.latest(&change.old_path).iter());
        }
        let mut seen = HashSet::new();
        candidates.retain(|source| seen.insert(*source) && is_older(source));
        if candidates.is_empty() {
            return Ok(Vec::new());
        }

        let target = self.print(id)?;
        let files = target.lines.files();
        let mut best: Option<(_, Vec<Claim>)> = None;
        let (mut tried, mut reviews) = (HashSet::new(), BTreeSet::new());
        for source in self.prints(&candidates) {
            let lines = source.lines_as(&target, self.repo);
            let source_id = source.commit.id;
            if lines.files().is_disjoint(&files)
                || self.repo.reaches(id, source_id)
                || self.repo.reaches(source_id, id)
            {
                continue;
            }
            let likeness = Likeness::of(&lines, &target.lines);
            let is_copy = is_same_authorship(&source.commit, &commit)
                && likeness.is_at_least(if source.commit.message == commit.message {
                    51
                } else {
                    67
                });
            let mut runs: Vec<(Vec<Rc<Print>>, Likeness)> = is_copy
                .then(|| (vec![Rc::clone(&source)], likeness))
                .into_iter()
                .collect();
            for chain in self
                .branches_through(search, source_id, id)?
                .into_iter()
                .filter(|chain| tried.insert(chain.clone()))
            {
                let chain = self.prints(&chain);
                let run = self
                    .best_run(&chain, &target, true)
                    .filter(|(_, likeness)| likeness.is_at_least(80));
                runs.extend(
                    run.and_then(|(run, likeness)| Some((chain.get(run)?.to_vec(), likeness))),
                );
            }
            runs.retain(|(run, _)| {
                !is_revert(&commit)
                    || run
                        .iter()
                        .all(|source| source.commit.message == commit.message)
            });
            for (run, likeness) in runs {
                // An acknowledgement is of one exact change, and may have no context to travel with.
                let is_review = |source: &&Commit| {
                    likeness.is_identical()
                        && notes
                            .get(source.id)
                            .is_some_and(|note| !note.acknowledged.is_empty())
                        && self.may_publish(search, source, &commit, likeness)
                };
                let sources = run.iter().map(|source| &source.commit);
                reviews.extend(sources.filter(is_review).map(|source| source.id));
                let mut claims = self.claims_of_run(notes, &run, &target);
                claims.retain(|claim| {
                    // Work that was done and undone after the target was made is no part of it.
                    let is_later = claim.source.commit.commit_time > commit.commit_time
                        && claim.shared(&target).is_empty()
                        && !claim.lines.is_within(&target.lines);
                    !claim.source.lines.is_empty()
                        && !is_later
                        && !search.was_written_after(&claim.context.origin, id)
                        && self.may_publish(search, &claim.source.commit, &commit, likeness)
                });
                claims.retain(|claim| {
                    let carried = self.carried_before(notes, claim, &target);
                    carried.is_empty() || !claim.shared(&target).without(&carried).is_empty()
                });
                // The closest source wins: two branches may make much the same change for different reasons.
                let is_kin = run.iter().any(|source| {
                    is_same_authorship(&source.commit, &commit)
                        && source.commit.message == commit.message
                });
                let rank = (
                    std::cmp::Reverse(likeness.only_source + likeness.only_target),
                    is_kin,
                    likeness.is_identical(),
                    claims.len(),
                );
                if !claims.is_empty() && best.as_ref().is_none_or(|(best, _)| rank > *best) {
                    best = Some((rank, claims));
                }
            }
        }
        let claims = best.map(|(_, claims)| claims).unwrap_or_default();
        let mut found = matches(&claims, &target, Operation::Recovered);
        reviews.retain(|source| found.iter().all(|other| other.source != *source));
        found.extend(reviews.into_iter().map(|source| Match {
            source,
            operation: Operation::Recovered,
            contexts: Vec::new(),
            is_unchanged: false,
        }));
        Ok(found)
    }

    /// Whether the commit has contexts, and their sources account for all of its change.
    pub fn is_explained(&self, notes: &Overlay<'_>, id: CommitId) -> bool {
        let Some(note) = notes.get(id).filter(|note| !note.contexts.is_empty()) else {
            return false;
        };
        let Ok(target) = self.print(id) else {
            return true;
        };
        let sources = note.provenance.derived_from.iter();
        let sources: Vec<_> = sources.filter_map(|id| CommitId::parse(id)).collect();
        let rest = self
            .prints(&sources)
            .iter()
            .fold(target.lines.strong(), |rest, source| {
                rest.without(&source.lines_as(&target, self.repo))
            });
        sources.is_empty() || rest.is_empty()
    }

    /// Those of these commits that share a telling line with the target.
    pub fn akin(&self, commits: &[CommitId], target: CommitId) -> Result<Vec<CommitId>> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let lines = self.print(target)?.lines.strong();
        let prints = self.prints(commits).into_iter();
        Ok(prints
            .filter(|print| !lines.within(&print.lines).is_empty())
            .map(|print| print.commit.id)
            .collect())
    }

    /// A stranger's identical change must not publish private words, nor take a teammate's by chance.
    fn may_publish(
        &self,
        search: &Search,
        source: &Commit,
        target: &Commit,
        likeness: Likeness,
    ) -> bool {
        let is_named = !source.subject().is_empty() && target.message.contains(source.subject());
        let was_pushed = || {
            search
                .pushed_tips
                .iter()
                .any(|tip| self.repo.reaches(*tip, source.id))
        };
        is_same_author(source, target)
            || (likeness.shared >= DISTINCTIVE || is_named) && was_pushed()
    }

    /// Each branch that `source` is on, from where it leaves the target's history, oldest first.
    fn branches_through(
        &self,
        search: &Search,
        source: CommitId,
        target: CommitId,
    ) -> Result<Vec<Vec<CommitId>>> {
        let children = search.children.get_or_init(|| self.children(search));
        let mut open =
            vec![
                self.repo
                    .parents_first(&self.repo.walk(&[source], &[target], LONGEST)?),
            ];
        let mut branches = Vec::new();
        while let Some(branch) = open.pop().filter(|_| branches.len() < 20) {
            let next = branch
                .last()
                .and_then(|last| children.get(last))
                .filter(|_| branch.len() < 2 * LONGEST);
            match next {
                Some(next) => {
                    open.extend(next.iter().map(|child| [&branch[..], &[*child]].concat()))
                }
                None => branches.push(branch),
            }
        }
        Ok(branches)
    }

    /// Git keeps no way from a commit to its children, and the branch may be deleted: so walk back from every end we know.
    fn children(&self, search: &Search) -> HashMap<CommitId, Vec<CommitId>> {
        let mut ends = [
            self.repo.branch_tips().unwrap_or_default(),
            search.old_tips.clone(),
            search.pushed_tips.clone(),
        ]
        .concat();
        ends.sort_by_cached_key(|tip| {
            std::cmp::Reverse(
                self.repo
                    .commit(*tip)
                    .map_or(0, |commit| commit.commit_time),
            )
        });
        ends.truncate(ENDS);
        ends.extend(search.moves.iter().flatten().map(|step| step.to));
        ends.extend(search.index.find(Key::Hooked, ENDS));
        let (mut children, mut seen) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for mut commit in ends {
            for _ in 0..LONGEST {
                let parent = seen
                    .insert(commit)
                    .then(|| self.repo.commit(commit).ok()?.parents.first().copied())
                    .flatten();
                let Some(parent) = parent else { break };
                children.entry(parent).or_default().push(commit);
                commit = parent;
            }
        }
        children
    }
}

/// A forge keeps the name of a squash's author, but may change the address.
fn is_same_author(a: &Commit, b: &Commit) -> bool {
    let is_masked = [a, b]
        .iter()
        .any(|commit| commit.author_email.contains("noreply"));
    a.author_email.eq_ignore_ascii_case(&b.author_email)
        || is_masked && a.author_name == b.author_name
}

fn is_same_authorship(a: &Commit, b: &Commit) -> bool {
    is_same_author(a, b) && a.author_time == b.author_time
}
