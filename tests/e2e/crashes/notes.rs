//! The verbs that write notes, move branches and keep caches.

use super::{Sweep, add, in_use, lived_in, run};
use crate::harness::{Outcome, Repo};
use crate::store::storage::large_folders;
use crate::workflow::{absorb, pull_requests};

#[test]
fn annotate_one() {
    let line = "ultragit annotate --commit HEAD --reasoning added";
    Sweep::of(&in_use("init"), line).run();
}

#[test]
fn annotate_into_a_large_folder() {
    let repo = lived_in();
    large_folders::fill_folder(&repo);
    run(&repo, "ultragit init");
    Sweep::of(&repo, "ultragit annotate --commit HEAD --reasoning added").run();
}

#[test]
fn annotate_drain() {
    let repo = in_use("init");
    let held = repo.hold_worker();
    let amend = repo.git(&["commit", "--amend", "-m", "Reworded"]);
    amend.env("ULTRAGIT_REASONING", "queued").ok();
    drop(held);
    Sweep::of(&repo, "ultragit annotate --drain").run();
}

/// Squashes two commits with reasons, as a forge does, with no hook to see it.
fn squashed() -> Repo {
    let repo = in_use("init");
    add(&repo, "second");
    run(&repo, "branch topic");
    run(&repo, "reset --soft HEAD~2");
    run(&repo, "-c core.hooksPath=/dev/null commit -m Squashed");
    repo
}

#[test]
fn annotate_range() {
    Sweep::of(&squashed(), "ultragit annotate HEAD").run();
}

#[test]
fn annotate_squash() {
    let line = "ultragit annotate --commit HEAD --squash-sources HEAD..topic";
    Sweep::of(&squashed(), line).run();
}

#[test]
fn annotate_retract() {
    let repo = in_use("init");
    add(&repo, "second");
    run(&repo, "branch copy");
    run(&repo, "commit --amend -m Reworded");
    let id = repo.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned();
    Sweep::of(&repo, &format!("ultragit annotate --retract {id}")).run();
}

#[test]
fn sync_both_ways() {
    let repo = in_use("init");
    add(&repo, "second");
    let origin = repo.bare_remote("origin");
    let theirs = ["annotate", "--commit", "HEAD", "--reasoning", "theirs"];
    origin.ultragit(&theirs).ok();
    run(&repo, "ultragit log");
    Sweep::of(&repo, "ultragit sync").killing_singly().run();
}

fn with_correction() -> Repo {
    let repo = absorb::branch(in_use("init"));
    let list = repo.read("list.txt").replace("First", "First, fixed");
    repo.stage("list.txt", &list);
    repo.write("list.txt", list + "not staged\n");
    repo
}

#[test]
fn absorb_fixups() {
    Sweep::of(&with_correction(), "ultragit absorb").run();
}

#[test]
fn absorb_and_rebase() {
    let finish = |sweep: &Sweep, _: &Outcome| {
        sweep.call().ok();
        run(sweep.repo, "ultragit annotate --drain");
    };
    Sweep::of(&with_correction(), "ultragit absorb --and-rebase")
        .finished_by(finish)
        .run();
}

#[test]
fn absorb_undo() {
    let repo = with_correction();
    run(&repo, "ultragit absorb --and-rebase");
    Sweep::of(&repo, "ultragit absorb --undo").run();
}

#[test]
fn read_with_its_index_and_caches() {
    let repo = in_use("init");
    repo.stage_function("user");
    run(&repo, "ultragit commit -m User --dependencies first.rs");
    let finish = |sweep: &Sweep, struck: &Outcome| {
        let again = sweep.call().ok().stdout_has("why-first").stdout_has("user");
        if struck.code == Some(0) {
            assert_eq!(struck.stdout, again.stdout);
        }
    };
    Sweep::of(&repo, "ultragit read first.rs")
        .killing_singly()
        .finished_by(finish)
        .run();
}

#[test]
fn workflow_post_push() {
    let repo = in_use("init");
    let origin = repo.bare_remote("origin");
    run(&repo, "switch -c topic");
    add(&repo, "second");
    run(&repo, "push -u origin topic");
    pull_requests::open_request(&repo, &origin, "pull/7");
    // It answers even where it can write nothing, as in an agent's sandbox.
    Sweep::of(&repo, "ultragit workflow post-push")
        .finished_by(|sweep, _| drop(sweep.call().ok()))
        .run();
}
