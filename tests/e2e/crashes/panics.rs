//! A bug of ours leaves a trace in `failed.log`, and never harms git.
// Only a debug build can be asked to panic.
#![cfg(debug_assertions)]

use crate::harness::{Repo, wait_until};

const PANIC_IN: &str = "ULTRAGIT_TEST_PANIC";

#[track_caller]
fn wait_for_log(repo: &Repo, verb: &str) {
    wait_until("the panic is logged", || {
        repo.failed_log().lines().any(|line| {
            line.contains(&format!("internal error in {verb}: panicked at src/"))
                && line.contains("a test asked for it")
        })
    });
}

#[test]
fn a_panic_in_a_hook_is_logged_and_the_commit_goes_through() {
    let repo = Repo::ready();
    let before = repo.rev("HEAD");
    repo.stage_function("pool");
    repo.git(&["commit", "-qm", "Pool"])
        .env(PANIC_IN, "hook")
        .ok()
        .says("warning: internal error in hook");
    assert_eq!(repo.rev("HEAD~"), before);
    wait_for_log(&repo, "hook");
    repo.ultragit(&["hook", "pre-commit"])
        .env(PANIC_IN, "hook")
        .ok();
}

#[test]
fn a_panic_in_the_worker_is_logged_and_its_job_is_kept() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.ultragit(&["commit", "-qm", "Pool", "--reasoning", "Why pool"])
        .env(PANIC_IN, "annotate")
        .ok();
    wait_for_log(&repo, "annotate");
    repo.ultragit(&["status"]).run().says("internal error");
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(repo.reasons("HEAD"), ["Why pool"]);
}

#[test]
fn a_panic_in_a_background_sync_is_logged_and_the_push_goes_through() {
    let repo = Repo::ready();
    let origin = repo.bare_remote("origin");
    repo.ultragit(&["sync", "enable"]).ok();
    let commit = repo.commit_because("Pool", "Why pool");
    repo.git(&["push", "-q", "origin", "main"])
        .env(PANIC_IN, "sync")
        .ok();
    assert_eq!(origin.rev("main"), commit);
    wait_for_log(&repo, "sync");
}
