//! Decides which commit a pending reason is for, from where and over what work it was set.
//!
//! The work itself is the best evidence: a reason goes to a commit that resembles it, on any
//! branch. Failing that, it goes to the next commit on its own branch, or on a branch that was made
//! since. It is held instead if its work is in a stash, or if it may have been meant for a commit
//! that ran no hook.

use serde::{Deserialize, Serialize};

use super::trail::{Trail, UnseenCommit};
use super::work::Work;
use crate::git::{CommitId, Repo, Sides};
use crate::store::queue::Clues;

const BRANCHES: &str = "refs/heads/";
/// At most this many stashes, or reflog entries of a branch, are searched.
const MAX_EVENTS: usize = 1000;

/// The state of the repository when a reason was set.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// The time, in seconds since 1970.
    time: i64,
    /// The branch, or `None` on a detached `HEAD`.
    branch: Option<String>,
    head: Option<CommitId>,
    /// The branches that already existed. The reason follows onto any other branch.
    branches: Vec<String>,
    /// The position in the reflog up to which commits have been considered.
    bookmark: String,
    work: Work,
    /// Once other work has been committed first, the reason no longer follows onto new branches.
    is_held: bool,
    /// The stash that holds the reason's work.
    stash: Option<CommitId>,
    /// A commit that ran no hook, and that the reason may have been for.
    unseen: Option<CommitId>,
}

/// What becomes of a waiting reason.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// The reason is for the commit in question.
    Due,
    /// The reason was for this earlier commit, which ran no hook.
    Overdue(CommitId),
    Held(Hold),
}

/// Why a reason is not for the commit in question.
#[derive(Debug, Clone)]
pub enum Hold {
    Stashed(CommitId),
    /// The reason was set on this branch, or on a detached `HEAD`.
    Elsewhere(Option<String>),
    /// The reason may have been for this commit, which ran no hook.
    InDoubt(CommitId),
}

impl Origin {
    pub fn here(repo: &Repo, time: i64) -> Self {
        let trail = Trail::read(repo);
        Self {
            time,
            bookmark: trail.bookmark(0),
            branch: trail.branch,
            head: repo.head().ok().flatten(),
            branches: branches(repo),
            work: Work::in_progress(repo),
            ..Self::default()
        }
    }

    /// Reconstructs the origin of a file that records none, from what the reflogs show of the
    /// second in which it was written.
    pub(super) fn at(repo: &Repo, trail: &Trail, time: i64) -> Self {
        let events = repo.ref_events("HEAD", Clues::MAX_MOVES);
        let back = events.iter().take_while(|event| event.time > time).count();
        let mut branches = branches(repo);
        branches.retain(|name| {
            let is_new = || {
                let events = repo.ref_events(&format!("{BRANCHES}{name}"), MAX_EVENTS);
                events.last().is_some_and(|first| first.time > time)
            };
            !(back > 0 && trail.branch.as_ref() == Some(name) && is_new())
        });
        Self {
            time,
            bookmark: trail.bookmark(back),
            branch: trail.branch_at(back),
            head: trail.commit_at(back),
            branches,
            ..Self::default()
        }
    }

    /// Decides for a commit that was just made, or with `None` for the one that would come next.
    pub(super) fn judge(&self, repo: &Repo, trail: &Trail, commit: Option<CommitId>) -> Verdict {
        let stash = self.find_stash(repo, trail);
        let mut work = self.work.clone();
        if let Some(stash) = stash.filter(|_| stash != self.stash) {
            work = Work::stashed(repo, stash);
            work.add(self.work.clone());
        }
        let mut unseen = self.unseen;
        for made in trail.made_since(repo, &self.bookmark, self.time) {
            if Some(made.commit) == commit {
                continue;
            }
            let sides = made.before.map_or(Sides::Commit(made.commit), |before| {
                Sides::Between(before, made.commit)
            });
            if !work.is_empty() && work.resembles(&Work::of(repo, sides)) {
                return Verdict::Overdue(made.commit);
            }
            if stash.is_none()
                && unseen.is_none()
                && self.continues_work(repo, &made.branch, Some(made.commit), !made.follows_switch)
            {
                if work.is_empty() && is_own(repo, &made) {
                    return Verdict::Overdue(made.commit);
                }
                unseen = Some(made.commit);
            }
        }
        let head = commit.or_else(|| repo.head().ok().flatten());
        let hold = match (stash, unseen) {
            (Some(stash), _) => Hold::Stashed(stash),
            (None, Some(unseen)) => Hold::InDoubt(unseen),
            _ if self.continues_work(
                repo,
                &trail.branch,
                head,
                trail.has_stayed(&self.bookmark),
            ) =>
            {
                return Verdict::Due;
            }
            _ => Hold::Elsewhere(self.branch.clone()),
        };
        let present = || match commit {
            Some(commit) => Work::of(repo, Sides::Commit(commit)),
            None => Work::about_to_commit(repo),
        };
        match !work.is_empty() && work.resembles(&present()) {
            true => Verdict::Due,
            false => Verdict::Held(hold),
        }
    }

    /// Records why the reason is held, and that every commit so far has been considered.
    pub(super) fn hold(&mut self, repo: &Repo, trail: &Trail, hold: &Hold) {
        self.is_held = true;
        self.bookmark = trail.bookmark(0);
        match *hold {
            Hold::Stashed(stash) if self.stash != Some(stash) => {
                let earlier = std::mem::replace(&mut self.work, Work::stashed(repo, stash));
                self.work.add(earlier);
                self.stash = Some(stash);
            }
            Hold::InDoubt(commit) => self.unseen = Some(commit),
            _ => {}
        }
    }

    /// Tells whether a commit on this branch continues the work that the reason was set on.
    fn continues_work(
        &self,
        repo: &Repo,
        branch: &Option<String>,
        commit: Option<CommitId>,
        has_stayed: bool,
    ) -> bool {
        if has_stayed && !self.is_held {
            return true;
        }
        match branch {
            Some(name) => {
                *branch == self.branch
                    || !self.is_held && !self.branches.contains(name)
                    || self.was_renamed_to(repo, name)
            }
            None => {
                let builds_on_head = |(commit, head)| repo.reaches(commit, head);
                (self.branch.is_none() || !self.is_held)
                    && commit.zip(self.head).is_some_and(builds_on_head)
            }
        }
    }

    /// Tells whether the reason's branch is now called `new`. A branch keeps its reflog through any
    /// number of renames.
    fn was_renamed_to(&self, repo: &Repo, new: &str) -> bool {
        let Some(old) = self.branch.as_ref().map(|name| format!("{BRANCHES}{name}")) else {
            return false;
        };
        let sign = format!("Branch: renamed {old} to ");
        repo.read_ref(&old).is_ok_and(|tip| tip.is_none())
            && repo
                .ref_events(&format!("{BRANCHES}{new}"), MAX_EVENTS)
                .iter()
                .any(|event| event.message.starts_with(&sign))
    }

    /// Finds the stash that took the reason's work away, while it is in the stash list.
    ///
    /// A stash of the whole working tree ends in a reset, which shows in this worktree's reflog
    /// unless `HEAD` is detached. A stash of some paths, or in another worktree, does not.
    fn find_stash(&self, repo: &Repo, trail: &Trail) -> Option<CommitId> {
        let mut bases = Vec::new();
        for (back, step) in trail.since(&self.bookmark).iter().enumerate() {
            // Once the reason is held, a stash on another branch holds other work.
            if step.message == "reset: moving to HEAD"
                && (!self.is_held || trail.branch_at(back) == self.branch)
            {
                bases.push(step.to);
            }
        }
        bases.extend(self.head.filter(|_| self.branch.is_none()));
        if bases.is_empty() && self.stash.is_none() {
            return None;
        }
        let took_work = |stash: CommitId| {
            let stash = repo.commit(stash);
            stash.is_ok_and(|stash| stash.parents.first().is_some_and(|id| bases.contains(id)))
        };
        let stashes = repo.ref_events("refs/stash", MAX_EVENTS);
        let found = stashes.iter().rfind(|stash| {
            Some(stash.to) == self.stash || stash.time >= self.time && took_work(stash.to)
        });
        found.map(|stash| stash.to)
    }
}

fn branches(repo: &Repo) -> Vec<String> {
    let refs = repo.refs_under(BRANCHES).unwrap_or_default();
    let names = refs
        .iter()
        .filter_map(|(name, _)| name.strip_prefix(BRANCHES));
    names.map(str::to_owned).collect()
}

/// Tells whether the user made the commit. Another program may have moved `HEAD` to a teammate's
/// new commit.
fn is_own(repo: &Repo, made: &UnseenCommit) -> bool {
    !made.is_by_other_program
        || (repo.commit(made.commit)).is_ok_and(|commit| repo.is_user_email(&commit.author_email))
}
