//! The open pull request of the current branch.

mod branch;
mod hosts;
mod programs;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::git::{Remote, Repo};
use crate::sys::env::Env;
use crate::sys::files;
use branch::Branch;

/// For the whole lookup. Only a network that drops packets gets this far.
const TIMEOUT: Duration = Duration::from_secs(8);
/// The last answer for each branch.
const KNOWN: &str = "pull-requests.json";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Answer {
    Open(u64),
    NoRequest,
    Failed,
}

/// Asks the forge, and keeps `pr-subscription` in step. If it cannot be asked, what was known stands.
pub fn subscribe(repo: &Repo, env: &Env) -> Option<u64> {
    let name = branch::current(repo)?;
    let number = match look_up(repo, env, &name) {
        Answer::Open(number) => Some(number),
        Answer::NoRequest => None,
        Answer::Failed => return resume(repo),
    };
    let mut all = all_known(repo);
    if all.remove(&name) != number {
        all.retain(|name, _| matches!(repo.read_ref(&format!("refs/heads/{name}")), Ok(Some(_))));
        all.extend(number.map(|number| (name, number)));
        let _ = files::write_json(&repo.shared_state(KNOWN), &all);
    }
    publish(repo, number);
    number
}

/// What the last lookup found for the current branch. Uses no network.
pub fn known(repo: &Repo) -> Option<u64> {
    all_known(repo).remove(&branch::current(repo)?)
}

/// Subscribes to the known pull request, if there is one. Uses no network.
pub fn resume(repo: &Repo) -> Option<u64> {
    known(repo).inspect(|&number| publish(repo, Some(number)))
}

pub fn announcement(number: u64) -> String {
    format!("📡 Subscribed to PR #{number}")
}

pub fn subscription_file(git_dir: &std::path::Path) -> PathBuf {
    git_dir.join("pr-subscription")
}

/// A sandbox may make the git folder read-only, and the answer is still of use there.
fn publish(repo: &Repo, number: Option<u64>) {
    let file = subscription_file(repo.git_dir());
    let _ = match number {
        Some(number) => files::replace(&file, format!("{number}\n").as_bytes(), None),
        None => files::remove(&file).map(drop),
    };
}

fn all_known(repo: &Repo) -> BTreeMap<String, u64> {
    let read = files::read_json(&repo.shared_state(KNOWN));
    read.ok().flatten().unwrap_or_default()
}

fn look_up(repo: &Repo, env: &Env, name: &str) -> Answer {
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

/// These refs name only a commit, and outlive their request.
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
