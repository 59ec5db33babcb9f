//! Where `HEAD` has been since words were set, and which commits were made on the way.
//!
//! Reflog times are whole seconds, and a script does much in one. So a place in the reflog is
//! remembered by a bookmark: the hash of the entries that were then the newest.

use crate::git::{CommitId, Move, Repo};
use crate::note::short_hash;
use crate::store::queue::Clues;

/// One entry can repeat, as a switch between two branches does.
const BOOKMARK_ENTRIES: usize = 3;
/// Commands that bring or replay commits. None of theirs takes pending words.
const REPLAYING: [&str; 6] = ["rebase", "pull", "am", "cherry-pick", "absorb", "Branch"];

/// `HEAD`'s last moves, newest first, and the branch that it is on.
pub struct Trail {
    moves: Vec<Move>,
    pub branch: Option<String>,
}

/// A commit that would have taken pending words, had it run our hook.
pub struct Made {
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
        Self {
            moves: repo.head_moves(Clues::MAX_MOVES),
            branch: repo.branch(),
        }
    }

    /// Marks the place that lies this many moves back.
    pub fn bookmark(&self, back: usize) -> String {
        let mut text = String::new();
        for step in self.moves.iter().skip(back).take(BOOKMARK_ENTRIES) {
            text += &format!("{} {}\n", step.to, step.message);
        }
        short_hash(&text)
    }

    /// The moves since a bookmark, newest first. All are, if it has scrolled out of reach.
    pub fn since(&self, bookmark: &str) -> &[Move] {
        let count = (0..self.moves.len()).find(|back| self.bookmark(*back) == bookmark);
        count
            .and_then(|count| self.moves.get(..count))
            .unwrap_or(&self.moves)
    }

    /// Where `HEAD` was this many moves ago.
    pub fn commit_at(&self, back: usize) -> Option<CommitId> {
        Some(self.moves.get(back)?.to)
    }

    /// The branch that `HEAD` was on this many moves ago: the one that the next switch left.
    pub fn branch_at(&self, back: usize) -> Option<String> {
        match self.moves.iter().take(back).rev().find_map(switched_from) {
            Some(left) => CommitId::parse(left).is_none().then(|| left.to_owned()),
            None => self.branch.clone(),
        }
    }

    /// Whether the reflog shows that no `git switch` came since the bookmark.
    pub fn has_stayed(&self, bookmark: &str) -> bool {
        !self.moves.is_empty() && !has_switch(self.since(bookmark))
    }

    /// The commits made since a bookmark that was set at `time`, oldest first.
    pub fn made_since(&self, repo: &Repo, bookmark: &str, time: i64) -> Vec<Made> {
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
                && let Some(is_by_other_program) = maker(repo, step, before, time)
            {
                made.push(Made {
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

fn has_switch(moves: &[Move]) -> bool {
    moves.iter().any(|step| switched_from(step).is_some())
}

/// The branch or commit that a `git switch` left.
fn switched_from(step: &Move) -> Option<&str> {
    let rest = step.message.strip_prefix("checkout: moving from ")?;
    rest.split(' ').next()
}

/// `None` unless the move made a new commit at `time` or later. Then, whether git did not make it.
fn maker(repo: &Repo, step: &Move, before: Option<CommitId>, time: i64) -> Option<bool> {
    let (action, detail) = step.message.split_once(": ").unwrap_or_default();
    let (verb, argument) = action.split_once(' ').unwrap_or((action, ""));
    // `ultragit commit` has dealt with pending words itself.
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

/// Merging what a fetch brought is a pull by another name.
fn is_fetched(repo: &Repo, name: &str) -> bool {
    let tracking = format!("refs/remotes/{}", name.trim_start_matches("refs/remotes/"));
    name == "FETCH_HEAD"
        || name.contains("@{u")
        || repo.read_ref(&tracking).is_ok_and(|tip| tip.is_some())
}
