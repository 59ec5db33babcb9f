//! Where and over what work words were set, which decides the commit that they are for.
//!
//! The work itself is the best evidence: words go to a commit that resembles it, anywhere.
//! Failing that they go to the next commit on their branch, or on one that was made since,
//! unless their work is in a stash or an unseen commit may have been the one that was meant.

use serde::{Deserialize, Serialize};

use super::trail::{Made, Trail};
use super::work::Work;
use crate::git::{CommitId, Repo, Sides};
use crate::store::queue::Clues;

const BRANCHES: &str = "refs/heads/";
/// How many stashes, and how many events of a branch, are looked through.
const MAX_EVENTS: usize = 1000;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Seconds since 1970.
    time: i64,
    /// `None` on a detached `HEAD`.
    branch: Option<String>,
    head: Option<CommitId>,
    /// The branches that were there already. Words follow onto any other.
    branches: Vec<String>,
    /// The place in the reflog up to which commits have been considered.
    bookmark: String,
    work: Work,
    /// Once other work has gone ahead, the words no longer follow onto new branches.
    is_held: bool,
    /// The stash that has their work.
    stash: Option<CommitId>,
    /// A commit that ran no hook, and that they may have been for.
    unseen: Option<CommitId>,
}

/// What becomes of waiting words.
#[derive(Debug, Clone)]
pub enum Verdict {
    /// They are for the commit in question.
    Due,
    /// They were for this earlier commit, which ran no hook.
    Overdue(CommitId),
    Held(Hold),
}

/// Why words are not for the commit in question.
#[derive(Debug, Clone)]
pub enum Hold {
    Stashed(CommitId),
    /// They were set on this branch, or on a detached `HEAD`.
    Elsewhere(Option<String>),
    /// They may have been for this commit, which ran no hook.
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

    /// For a file that does not say: what the reflogs show of the second in which it was written.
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
                && self.is_place(repo, &made.branch, Some(made.commit), !made.follows_switch)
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
            _ if self.is_place(repo, &trail.branch, head, trail.has_stayed(&self.bookmark)) => {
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

    /// Remembers why the words wait, and that every commit so far has been considered.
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

    /// Whether a commit on this branch continues the line of work that the words were set on.
    fn is_place(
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

    /// A branch's reflog goes with it through any number of renames.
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

    /// The stash that took the words' work away, while it is in the list.
    ///
    /// A stash of the whole working tree ends in a reset, which shows in this worktree's reflog
    /// unless `HEAD` is detached. A stash of some paths, or in another worktree, does not.
    fn find_stash(&self, repo: &Repo, trail: &Trail) -> Option<CommitId> {
        let mut bases = Vec::new();
        for (back, step) in trail.since(&self.bookmark).iter().enumerate() {
            // Once the words are held, a stash on another branch has the work that went ahead.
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

/// Another program's move of `HEAD` may have been to a teammate's new commit.
fn is_own(repo: &Repo, made: &Made) -> bool {
    let is_by_user = || {
        let user = repo.git(["var", "GIT_AUTHOR_IDENT"]).text().ok()?;
        let author = repo.commit(made.commit).ok()?.author_email;
        Some(user.contains(&format!("<{author}>")))
    };
    !made.is_by_other_program || is_by_user() == Some(true)
}
