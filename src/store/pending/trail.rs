//! Reads from the reflog where `HEAD` has been since a reason was set, and which commits were made
//! on the way.
//!
//! Reflog times are whole seconds, and a script does much in one. So a position in the reflog is
//! remembered by a bookmark, which is the hash of the entries that were then the newest.

use crate::git::{CommitId, Move, Repo};
use crate::note::short_hash;
use crate::store::queue::Clues;

/// A bookmark covers several entries, because a single one can repeat, as a switch between two
/// branches does.
const BOOKMARK_ENTRIES: usize = 3;
/// These commands fetch or replay commits, which never take a pending reason.
const REPLAYING: [&str; 6] = ["rebase", "pull", "am", "cherry-pick", "absorb", "Branch"];

/// `HEAD`'s last moves, newest first, and the branch that it is on.
pub struct Trail {
    moves: Vec<Move>,
    pub branch: Option<String>,
}

/// A commit that would have taken the pending reason if it had run our hook.
pub struct UnseenCommit {
    pub commit: CommitId,
    /// Where `HEAD` was before it.
    pub before: Option<CommitId>,
    pub branch: Option<String>,
    /// Whether a `git switch` came between the bookmark and it.
    pub follows_switch: bool,
    /// Another program moved `HEAD` here, and may only have fetched the commit.
    pub is_by_other_program: bool,
}

impl Trail {
    pub fn read(repo: &Repo) -> Self {
        let mut moves = repo.head_moves(Clues::MAX_MOVES);
        let mut next_start = repo.head().ok().flatten();
        moves.retain(|step| {
            let head_after = std::mem::replace(&mut next_start, step.from);
            took_effect(repo, step, head_after)
        });
        Self {
            moves,
            branch: repo.branch(),
        }
    }

    /// Returns the bookmark of the position that lies this many moves back.
    pub fn bookmark(&self, back: usize) -> String {
        let mut text = String::new();
        for step in self.moves.iter().skip(back).take(BOOKMARK_ENTRIES) {
            text += &format!("{} {}\n", step.to, step.message);
        }
        short_hash(&text)
    }

    /// Returns the moves since a bookmark, newest first. If the bookmark is out of reach, it
    /// returns all moves.
    pub fn since(&self, bookmark: &str) -> &[Move] {
        let count = (0..self.moves.len()).find(|back| self.bookmark(*back) == bookmark);
        count
            .and_then(|count| self.moves.get(..count))
            .unwrap_or(&self.moves)
    }

    /// Returns where `HEAD` was this many moves ago.
    pub fn commit_at(&self, back: usize) -> Option<CommitId> {
        Some(self.moves.get(back)?.to)
    }

    /// Returns the branch that `HEAD` was on this many moves ago, which is the one that the next
    /// switch left.
    pub fn branch_at(&self, back: usize) -> Option<String> {
        match self.moves.iter().take(back).rev().find_map(switched_from) {
            Some(left) => CommitId::parse(left).is_none().then(|| left.to_owned()),
            None => self.branch.clone(),
        }
    }

    /// Tells whether the reflog shows that there was no `git switch` since the bookmark.
    pub fn has_stayed(&self, bookmark: &str) -> bool {
        !self.moves.is_empty() && !has_switch(self.since(bookmark))
    }

    /// Returns the commits made since a bookmark that was set at `time`, oldest first.
    pub fn made_since(&self, repo: &Repo, bookmark: &str, time: i64) -> Vec<UnseenCommit> {
        let since = self.since(bookmark);
        let (mut made, mut is_rebasing) = (Vec::new(), false);
        for (back, step) in self.moves.iter().enumerate().rev() {
            let (action, _) = step.message.split_once(": ").unwrap_or_default();
            if Clues::only_moves(step) && action != "reset" {
                is_rebasing = action.ends_with("(start)");
            }
            let Some((later, earlier)) = since.split_at_checked(back + 1) else {
                continue;
            };
            let is_undone = later.iter().any(|next| {
                next.message.starts_with("reset:")
                    && next.from == Some(step.to)
                    && next.to != step.to
            });
            let before = self.commit_at(back + 1);
            if !is_rebasing
                && !is_undone
                && let Some(is_by_other_program) = made_by_other_program(repo, step, before, time)
            {
                made.push(UnseenCommit {
                    commit: step.to,
                    before,
                    branch: self.branch_at(back),
                    follows_switch: has_switch(earlier),
                    is_by_other_program,
                });
            }
        }
        made
    }
}

/// Tells whether `HEAD` really made this move. Git writes the reflog first, so one that was killed
/// may never have moved the branch.
fn took_effect(repo: &Repo, step: &Move, head_after: Option<CommitId>) -> bool {
    // After a true first commit, a renamed or an orphan branch starts from nothing too.
    let is_on_a_branch = || {
        let tips = repo.tips("refs/heads/").unwrap_or_default();
        tips.into_iter().any(|tip| repo.reaches(tip, step.to))
    };
    head_after != step.from
        || head_after == Some(step.to)
        || step.from.is_none() && is_on_a_branch()
}

fn has_switch(moves: &[Move]) -> bool {
    moves.iter().any(|step| switched_from(step).is_some())
}

/// Returns the branch or commit that a `git switch` left.
fn switched_from(step: &Move) -> Option<&str> {
    let rest = step.message.strip_prefix("checkout: moving from ")?;
    rest.split(' ').next()
}

/// Tells whether a program other than git made this move's commit. Returns `None` if the move made
/// no new commit at `time` or later.
fn made_by_other_program(
    repo: &Repo,
    step: &Move,
    before: Option<CommitId>,
    time: i64,
) -> Option<bool> {
    let (action, detail) = step.message.split_once(": ").unwrap_or_default();
    let (verb, argument) = action.split_once(' ').unwrap_or((action, ""));
    // `git ultragit commit`, whose token is in the argument, has taken the pending reason itself.
    if Clues::only_moves(step)
        || REPLAYING.contains(&verb)
        || argument.contains("[ultragit ")
        || before == Some(step.to)
    {
        return None;
    }
    let commit = repo.commit(step.to).ok()?;
    let is_new = match verb {
        _ if commit.commit_time < time => false,
        "commit" => argument != "(cherry-pick)",
        "revert" => true,
        "merge" => detail.starts_with("Merge made") && !is_fetched(repo, argument),
        _ => {
            let amended = before.and_then(|before| repo.commit(before).ok());
            let follows = commit.parents.first().copied() == before
                || amended.is_some_and(|amended| amended.parents == commit.parents);
            return follows.then_some(true);
        }
    };
    is_new.then_some(false)
}

/// Tells whether a merge of `name` brings in fetched commits, as a pull does.
fn is_fetched(repo: &Repo, name: &str) -> bool {
    let tracking = format!("refs/remotes/{}", name.trim_start_matches("refs/remotes/"));
    name == "FETCH_HEAD"
        || name.contains("@{u")
        || repo.read_ref(&tracking).is_ok_and(|tip| tip.is_some())
}
