//! Finds which commits have left their branch, and which came in their place.
//!
//! A tool that fires no hook still moves the branch. The reflog, or the backup that `git
//! filter-branch` keeps in `refs/original/`, shows the tip before and after.

use std::collections::HashSet;

use super::verdict::Departure;
use crate::git::{CommitId, Move, Repo};

/// The most tip changes, counted from the latest, that are looked at in each reflog.
const MAX_TIP_CHANGES: usize = 20;
/// The most commits that are listed on each side of a tip change.
const MAX_COMMITS: usize = 1000;

/// A step in which a branch lost commits.
pub struct TipChange {
    pub from: CommitId,
    pub to: CommitId,
    /// The commits that the branch lost.
    pub gone: HashSet<CommitId>,
    /// The commits that were made in this step.
    arrived: HashSet<CommitId>,
}

pub struct Departures {
    /// The steps that lost commits, oldest first.
    tip_changes: Vec<TipChange>,
    local_tips: Vec<CommitId>,
}

impl Departures {
    pub fn new(repo: &Repo, reflogs: &[Vec<Move>], pushed_tips: &[CommitId]) -> Self {
        let backup = |(name, from): (String, CommitId)| {
            let to = repo.read_ref(name.strip_prefix("refs/original/")?).ok()??;
            Some((from, to, Vec::new()))
        };
        let backups = repo.refs_under("refs/original/refs/heads/");
        let steps = reflogs.iter().flat_map(|moves| steps(moves, pushed_tips));
        let change = |(from, to, mut existing): (_, _, Vec<_>)| {
            let walk = |tip, hidden: &[_]| -> HashSet<_> {
                let commits = repo.walk(&[tip], hidden, MAX_COMMITS);
                commits.into_iter().flatten().collect()
            };
            let gone = walk(from, &[to]);
            existing.push(from);
            (!gone.is_empty()).then(|| TipChange {
                from,
                to,
                gone,
                arrived: walk(to, &existing),
            })
        };
        let steps = steps.chain(backups.into_iter().flatten().filter_map(backup));
        let mut local_tips = repo.tips("refs/heads/").unwrap_or_default();
        local_tips.extend(repo.head().ok().flatten());
        Self {
            tip_changes: steps.filter_map(change).collect(),
            local_tips,
        }
    }

    /// Returns the step that first brought this commit to a branch in the place of others.
    pub fn arrival(&self, target: CommitId) -> Option<&TipChange> {
        self.tip_changes
            .iter()
            .find(|change| change.arrived.contains(&target))
    }

    /// Says whether the source has left its branch, and whether the target took its place.
    pub fn of(&self, repo: &Repo, source: CommitId, target: CommitId) -> Departure {
        let has_dropped = |change: &TipChange| change.gone.contains(&source);
        let is_on_no_branch = || {
            let unreached = repo.walk(&[source], &self.local_tips, 1);
            unreached.is_ok_and(|commits| !commits.is_empty())
        };
        if self.arrival(target).is_some_and(has_dropped) {
            Departure::Replaced
        } else if self.tip_changes.iter().any(has_dropped) || is_on_no_branch() {
            Departure::Left
        } else {
            Departure::Stayed
        }
    }
}

/// Returns the latest steps of a reflog that may have dropped commits, oldest first. Each is the
/// old tip, the new tip, and the tips whose commits the step did not make. A whole rebase is one
/// step.
fn steps(moves: &[Move], pushed_tips: &[CommitId]) -> Vec<(CommitId, CommitId, Vec<CommitId>)> {
    // These commands never take a commit off a branch unseen.
    const ADDING_COMMANDS: [&str; 7] = [
        "checkout",
        "commit",
        "cherry-pick",
        "revert",
        "am",
        "merge",
        "pull",
    ];
    let (mut steps, mut rebase) = (Vec::new(), None);
    for step in moves.iter().rev() {
        let Some(from) = step.from else { continue };
        let action = step.message.split(':').next().unwrap_or_default();
        let verb = action.split(' ').next().unwrap_or_default();
        if action.ends_with("(start)") {
            rebase = Some((from, step.to));
        } else if action.ends_with("(finish)") {
            steps.extend(
                rebase
                    .take()
                    .map(|(from, onto)| (from, step.to, vec![onto])),
            );
        } else if verb == "reset" {
            // A reset to a remote's branch brings commits that others made.
            steps.push((from, step.to, pushed_tips.to_vec()));
        } else if !action.ends_with(')') && !ADDING_COMMANDS.contains(&verb) {
            steps.push((from, step.to, Vec::new()));
        }
    }
    steps.retain(|(from, to, _)| from != to);
    steps.split_off(steps.len().saturating_sub(MAX_TIP_CHANGES))
}
