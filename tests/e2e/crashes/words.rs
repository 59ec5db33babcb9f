//! Taking the author's words.

use super::{Sweep, disk, in_use, run};
use crate::harness::{Outcome, Repo};

fn with_context() -> Repo {
    let repo = in_use("init");
    run(&repo, "ultragit context set --task waiting");
    repo.stage_function("work");
    repo
}

#[test]
fn context_set() {
    Sweep::of(&with_context(), "ultragit context set --reasoning more").run();
}

#[test]
fn context_replace() {
    let line = "ultragit context set --clear --reasoning other";
    Sweep::of(&with_context(), line).run();
}

#[test]
fn commit() {
    let finish = |sweep: &Sweep, struck: &Outcome| {
        let repo = sweep.repo;
        if repo.git(&["log", "-1", "--format=%s"]).ok().text() != "Work" {
            sweep.call().ok();
        } else if struck.stderr.contains("not recorded") {
            run(repo, "ultragit annotate --commit HEAD --reasoning given");
            hand_over_pending(repo);
        }
        run(repo, "ultragit annotate --drain");
    };
    Sweep::of(&with_context(), "ultragit commit -m Work --reasoning given")
        .killing_singly()
        .finished_by(finish)
        .run();
}

/// Words that a hook could not take are still pending, and the user adds them by hand.
fn hand_over_pending(repo: &Repo) {
    run(repo, "ultragit annotate --drain");
    if disk::pending_words(repo).contains("pending: waiting") {
        run(repo, "ultragit annotate --commit HEAD --task waiting");
        run(repo, "ultragit context set --clear");
    }
}

fn sweep_hooks(line: &str) {
    let finish = |sweep: &Sweep, struck: &Outcome| {
        assert_eq!(struck.code, Some(0), "git failed\n{struck}");
        assert!(struck.stderr.contains("own other hook"), "{struck}");
        hand_over_pending(sweep.repo);
    };
    Sweep::of(&with_context(), line)
        .killing_singly()
        .finished_by(finish)
        .run();
}

#[test]
fn the_hook_of_a_plain_commit() {
    sweep_hooks("commit -m Work");
}

#[test]
fn the_hooks_of_an_amend() {
    // In step, or the first hook's worker would race the second hook for the points.
    sweep_hooks("-c ultragit.async=false commit --amend -m Amended");
}
