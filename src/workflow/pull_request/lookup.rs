//! Finds a branch's open pull request through `gh` or `glab`, or else through the remote's refs.

use std::time::{Duration, Instant};

use super::answer::Answer;
use super::branch::Branch;
use super::programs;
use crate::git::{Remote, Repo};
use crate::sys::env::Env;

/// This limits the whole lookup. Only a network that drops packets reaches it.
const TIMEOUT: Duration = Duration::from_secs(8);

pub(super) fn look_up(repo: &Repo, env: &Env, name: &str) -> Answer {
    let Ok(branch) = Branch::describe(repo, name) else {
        return Answer::Failed;
    };
    let deadline = Instant::now() + TIMEOUT;
    let left = || deadline.checked_duration_since(Instant::now());
    let mut outcome = Answer::NoRequest;
    for target in &branch.targets {
        let answer = programs::ask(env, &branch, target, deadline)
            .or_else(|| by_refs(repo, &branch, &target.name, left()?))
            .unwrap_or(Answer::Failed);
        match answer {
            Answer::Open(_) => return answer,
            Answer::NoRequest => {}
            Answer::Failed => outcome = answer,
        }
    }
    outcome
}

/// Looks for the branch's tip among the remote's pull request refs. They name only a commit, and
/// stay after the request is closed.
fn by_refs(repo: &Repo, branch: &Branch, remote: &str, timeout: Duration) -> Option<Answer> {
    if branch.tips.is_empty() {
        return Some(Answer::NoRequest);
    }
    let patterns = ["HEAD", "refs/pull/*/head", "refs/merge-requests/*/head"];
    let remote = Remote::new(repo, remote, Some(timeout));
    let refs = remote.list(&patterns).ok()?;
    let number = |name: &str| name.split('/').nth(2)?.parse::<u64>().ok();
    // A request whose head is the default branch has been merged.
    let unmerged = (branch.tips.iter()).take_while(|tip| refs.get("HEAD") != Some(tip));
    let mut found = unmerged.filter_map(|tip| {
        let at_tip = refs.iter().filter(|(_, id)| *id == tip);
        at_tip.filter_map(|(name, _)| number(name)).max()
    });
    Some(found.next().map_or(Answer::NoRequest, Answer::Open))
}
