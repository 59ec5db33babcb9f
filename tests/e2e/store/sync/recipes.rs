//! The CI scripts of docs/teams.md, as that page has them.

use std::thread;

use super::*;
use crate::harness::Call;

const PAGE: &str = include_str!("../../../../docs/teams.md");

fn recipe(job: &Repo, name: &str, args: &[&str]) -> Call {
    let title = format!("sh\n# ci/{name}.sh ");
    let block = PAGE.split("```").find(|block| block.starts_with(&title));
    let script = block.unwrap().strip_prefix("sh\n").unwrap();
    job.call("sh", &["-c", script, name])
        .args(args)
        .env("CI", "true")
}

/// A pull request of two commits, whose notes are published.
fn pull_request(hub: &Repo) -> Repo {
    let author = manual(hub, "author");
    author.git(&["switch", "-qc", "topic"]).ok();
    work(&author, "cache");
    share(&author, "pool");
    hub.git(&["update-ref", "refs/pull/1/head", "topic"]).ok();
    author
}

#[test]
fn squash_carries_notes_onto_a_squash_merge() {
    let hub = hub();
    pull_request(&hub);
    let squash = forge_squash(&hub, "topic");
    recipe(
        &hub.clone_as("job", &[]),
        "squash",
        &[&squash, "refs/pull/1/head"],
    )
    .ok();
    assert_eq!(hub.reasons(&squash), [why("cache"), why("pool")]);
}

#[test]
fn squash_piles_nothing_onto_the_end_of_a_rebase_merge() {
    let hub = hub();
    pull_request(&hub);
    let forge = hub.clone_as("forge", &[]);
    forge.commit("Other work");
    forge.git(&["cherry-pick", "..origin/topic"]).ok();
    push(&forge);
    recipe(
        &hub.clone_as("job", &[]),
        "squash",
        &[&hub.rev("main"), "refs/pull/1/head"],
    )
    .ok();
    assert!(!hub.reasons("main").contains(&why("cache")));
}

#[test]
fn import_brings_a_forks_notes_for_merged_commits_only() {
    let hub = hub();
    let fork = hub.clone_as("fork.git", &["--bare"]);
    let author = manual(&fork, "author");
    let merged = work(&author, "pool");
    share(&author, "plan");
    hub.git(&["fetch", "-q", &fork.url(), &format!("{merged}:main")])
        .ok();
    recipe(&hub.clone_as("job", &[]), "import", &[&fork.url()]).ok();
    assert_eq!(hub.reasons(&merged), [why("pool")]);
    assert!(!holds(&hub, &why("plan")));
}

#[test]
fn four_shards_in_four_clones_equal_one_whole_backfill() {
    let hub = hub();
    let whole = hub.clone_as("whole", &[]);
    for n in 0..16 {
        whole.stage_function(&format!("step{n}"));
        whole.commit("Add a step");
    }
    push(&whole);
    whole.ultragit(&["annotate", "--local", "HEAD"]).ok();
    thread::scope(|scope| {
        for k in 1..=4 {
            let job = hub.clone_as(&format!("job{k}"), &[]);
            scope.spawn(move || recipe(&job, "backfill", &[&format!("{k}/4")]).ok());
        }
    });
    for commit in hub.git(&["rev-list", "main"]).ok().stdout.lines() {
        let [sharded, single] = [&hub, &whole].map(|repo| {
            let mut note = repo.note(commit).unwrap();
            note["timestamp"].take();
            note
        });
        assert_eq!(sharded, single);
    }
}
