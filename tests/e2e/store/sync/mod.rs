//! Sharing notes through a remote.

mod automatic;
mod faults;
mod history;
mod lfs;
mod merging;
mod model;
mod privacy;
mod pushes;
mod recipes;
mod setup;
mod transports;

use crate::harness::{NOTES_REF, Outcome, Repo, Sandbox, wait_until};

/// A bare remote with one commit on `main`, and no notes.
fn hub() -> Repo {
    let hub = Repo::plain().seeded().clone_as("hub.git", &["--bare"]);
    hub.config("uploadpack.allowFilter", "true");
    hub
}

/// A clone after `init`.
fn member(hub: &Repo, name: &str) -> Repo {
    hub.clone_as(name, &[]).init()
}

/// A clone that syncs only when told to.
fn manual(hub: &Repo, name: &str) -> Repo {
    let repo = member(hub, name);
    repo.ultragit(&["sync", "disable"]).ok();
    repo
}

fn automatic(hub: &Repo, name: &str) -> Repo {
    let repo = member(hub, name);
    repo.ultragit(&["sync", "enable"]).ok();
    repo
}

fn why(name: &str) -> String {
    format!("The reason for {name}.")
}

/// Commits a function of this name, with [`why`] as its reasoning.
#[track_caller]
fn work(repo: &Repo, name: &str) -> String {
    repo.stage_function(name);
    repo.commit_because(&format!("Add {name}"), &why(name))
}

/// [`work`], pushed and synced.
#[track_caller]
fn share(repo: &Repo, name: &str) -> String {
    let commit = work(repo, name);
    push(repo);
    sync(repo);
    commit
}

#[track_caller]
fn push(repo: &Repo) {
    repo.git(&["push", "-q", "origin", "HEAD"]).ok();
}

#[track_caller]
fn pull(repo: &Repo) {
    repo.git(&["pull", "-q", "--rebase", "origin", "main"]).ok();
}

#[track_caller]
fn sync(repo: &Repo) -> Outcome {
    repo.ultragit(&["sync"]).ok()
}

#[track_caller]
fn annotate(repo: &Repo, commit: &str, reasoning: &str) {
    repo.ultragit(&["annotate", "--commit", commit, "--reasoning", reasoning])
        .ok();
}

/// Retracts the one context of the commit.
#[track_caller]
fn retract(repo: &Repo, commit: &str) -> Outcome {
    let contexts = repo.contexts(commit);
    let id = contexts[0]["id"].as_str().unwrap();
    repo.ultragit(&["annotate", "--retract", id]).ok()
}

/// Waits until nothing runs in the background.
#[track_caller]
fn quiet(sandbox: &Sandbox) {
    wait_until("the background is quiet", || sandbox.processes().is_empty());
}

/// Whether any object of the repository has the text, reachable or not.
fn holds(repo: &Repo, text: &str) -> bool {
    let objects = repo.git(&["cat-file", "--batch-all-objects", "--batch"]);
    objects.ok().stdout.contains(text)
}

fn refs(repo: &Repo, prefix: &str) -> String {
    repo.git(&["for-each-ref", prefix]).ok().text()
}

/// Squashes a pushed branch onto `main` and deletes it, as a forge does, with no hook of ours.
fn forge_squash(hub: &Repo, branch: &str) -> String {
    let forge = hub.clone_as(&format!("forge-{branch}"), &[]);
    forge.stage_function(&format!("before_{branch}"));
    forge.commit("Other work");
    forge
        .git(&["merge", "--squash", &format!("origin/{branch}")])
        .ok();
    let squash = forge.commit("The pull request");
    forge
        .git(&["push", "-q", "origin", "main", &format!(":{branch}")])
        .ok();
    squash
}
