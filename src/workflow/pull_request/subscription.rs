//! Remembers each branch's pull request, and keeps the `pr-subscription` file up to date.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::answer::Answer;
use super::branch;
use super::lookup::look_up;
use crate::git::Repo;
use crate::sys::env::Env;
use crate::sys::files;

/// This file holds the last answer for each branch.
const KNOWN: &str = "pull-requests.json";

/// Asks the forge and updates `pr-subscription`. If the forge cannot be asked, the last answer
/// stands.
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

/// Returns what the last lookup found for the current branch. It uses no network.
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

/// Updates `pr-subscription`. A failure is ignored, since the answer is still of use in a sandbox
/// whose git folder is read-only.
fn publish(repo: &Repo, number: Option<u64>) {
    let file = subscription_file(repo.git_dir());
    let _ = match number {
        Some(number) => files::replace(&file, format!("{number}\n").as_bytes(), None),
        None => files::remove(&file).map(drop),
    };
}

fn all_known(repo: &Repo) -> BTreeMap<String, u64> {
    files::read_json_or_default(&repo.shared_state(KNOWN))
}
