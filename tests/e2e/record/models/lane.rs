//! The worker's model lane: when it asks, and where the answer goes.

use super::protocols::ALL;
use super::server::Answer;
use super::{KEY, SUMMARY, World};
use crate::harness::wait_until;

#[test]
fn each_provider_enriches_a_commit_in_the_background() {
    for provider in ALL {
        let world = World::of(provider);
        world.config("ultragit.model", "some-model");
        world.add("pool");
        world.rest();
        let note = world.note("HEAD").unwrap();
        assert_eq!(note["summary"], SUMMARY);
        assert_eq!(note["regions"][0]["intent"], "The purpose of pool");
        assert_eq!(
            note["provenance"]["annotator"],
            format!("{}/some-model", provider.name())
        );
        assert_eq!(note["provenance"]["operation"], "initial");
        assert_eq!(world.reasons("HEAD"), ["Why pool"]);
        assert_eq!(world.server.count(), 1);
        assert_eq!(provider.key(&world.server.last()), Some(KEY));
    }
}

/// A commit whose request the server has not answered yet.
fn with_request_in_flight() -> (World, String) {
    let world = World::new();
    world.server.script([Answer::Held]);
    let commit = world.add("pool");
    world.server.wait_for(1);
    (world, commit)
}

#[test]
fn a_damaged_copy_that_a_reply_cannot_reach_is_logged() {
    let (world, commit) = with_request_in_flight();
    world.stage("extra.txt", "One more line\n");
    world.git(&["commit", "-q", "--amend", "--no-edit"]).ok();
    world.settle();
    let (copy, tree) = (world.rev("HEAD"), world.rev("HEAD^{tree}"));
    let object = format!(".git/objects/{}/{}", &tree[..2], &tree[2..]);
    std::fs::remove_file(world.path(object)).unwrap();
    assert_eq!(world.failed_log(), "");
    world.server.release();
    let fault = format!("cannot carry notes to {copy:.8}");
    wait_until("the fault is logged", || {
        world.failed_log().contains(&fault)
    });
    assert!(world.is_enriched(&commit));
}

#[test]
fn a_slow_provider_delays_no_local_note_and_no_reader() {
    let (world, first) = with_request_in_flight();
    let second = world.add("cache");
    assert_eq!(world.reasons(&first), ["Why pool"]);
    assert_eq!(world.reasons(&second), ["Why cache"]);
    world.ultragit(&["show"]).ok().says("Why cache");
    world
        .ultragit(&["status"])
        .ok()
        .says("wait for the model: 2");
    world.server.release();
    world.rest();
    assert!(world.is_enriched(&first) && world.is_enriched(&second));
}

#[test]
fn a_failed_job_is_not_retried_by_the_very_next_commit() {
    let world = World::new();
    world.server.script([Answer::Error(401, "Invalid key")]);
    world.add_and_wait("pool").warns(1);
    world.add_and_wait("cache").warns(0);
    assert_eq!((world.server.count(), world.waiting()), (2, 1));
}

#[test]
fn a_late_reply_reaches_a_commit_that_was_reworded_and_rebased() {
    let (world, _) = with_request_in_flight();
    world
        .git(&["commit", "-q", "--amend", "-m", "Reworded"])
        .ok();
    world.git(&["switch", "-qc", "base", "HEAD~"]).ok();
    world.stage("README", "Another line\n");
    world.commit("Move the base");
    world.git(&["rebase", "-q", "base", "main"]).ok();
    world.settle();
    world.server.release();
    world.rest();
    assert_eq!(
        world.note("HEAD").unwrap()["regions"][0]["intent"],
        "The purpose of pool"
    );
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    assert_eq!(world.server.count(), 1);
}

#[test]
fn an_amend_that_changes_the_patch_is_asked_about_anew() {
    let (world, _) = with_request_in_flight();
    world.stage_function("cache");
    world.git(&["commit", "-q", "--amend", "--no-edit"]).ok();
    world.settle();
    world.server.release();
    world.rest();
    assert_eq!(
        world.note("HEAD").unwrap()["regions"][0]["intent"],
        "The purpose of cache"
    );
    assert!(world.server.last().prompt.contains("Why pool"));
    assert_eq!(world.server.count(), 2);
}

#[test]
fn words_added_while_the_model_is_asked_are_kept() {
    let (world, _) = with_request_in_flight();
    world
        .ultragit(&[
            "annotate",
            "--commit",
            "HEAD",
            "--local",
            "--reasoning",
            "And more",
        ])
        .ok();
    world.server.release();
    world.rest();
    assert!(world.is_enriched("HEAD"));
    assert_eq!(world.reasons("HEAD"), ["And more", "Why pool"]);
}

#[test]
fn a_late_reply_does_not_bring_back_retracted_words() {
    let (world, _) = with_request_in_flight();
    let id = world.contexts("HEAD")[0]["id"].clone();
    world
        .ultragit(&["annotate", "--retract", id.as_str().unwrap()])
        .ok();
    world.server.release();
    world.rest();
    let note = world.raw_note("HEAD").unwrap();
    assert!(
        !note.contains("Why pool") && !note.contains("The purpose"),
        "{note}"
    );
}

#[test]
fn unchanged_patches_keep_their_enrichment_at_no_cost() {
    let world = World::new();
    world.add_and_wait("pool");
    world.add_and_wait("cache");
    world.git(&["switch", "-qc", "base", "HEAD~2"]).ok();
    world.stage("README", "Another line\n");
    world.commit("Move the base");
    world.git(&["rebase", "-q", "base", "main"]).ok();
    world.git(&["switch", "-qc", "picked", "base~"]).ok();
    world.git(&["cherry-pick", "main"]).ok();
    world.ultragit(&["annotate", "--drain"]).ok();
    for rev in ["main", "main~", "picked"] {
        assert_eq!(world.note(rev).unwrap()["summary"], SUMMARY, "{rev}");
    }
    assert_eq!(world.server.count(), 2);
}

#[test]
fn a_squash_is_asked_about_once_with_all_its_reasons() {
    let world = World::new();
    world.add_and_wait("pool");
    world.add_and_wait("cache");
    world
        .git(&["rebase", "-qi", "HEAD~2"])
        .env("GIT_SEQUENCE_EDITOR", "sed -i.old 2s/pick/squash/")
        .ok();
    world.ultragit(&["annotate", "--drain"]).ok();
    assert!(world.is_enriched("HEAD"));
    let prompt = world.server.last().prompt;
    assert!(
        prompt.contains("Why pool") && prompt.contains("Why cache"),
        "{prompt}"
    );
    assert_eq!(world.server.count(), 3);
}

#[test]
fn filtered_commits_make_no_request_even_with_words() {
    let world = World::new();
    world.config("ultragit.exclude", "vendor/**");
    let long: String = (0..9).map(|n| format!("step_{n}();\n")).collect();
    for (file, text, message) in [
        ("Cargo.lock", long.as_str(), "Update"),
        ("vendor/lib.rs", &long, "Vendor"),
        ("draft.rs", &long, "WIP on it"),
        ("fix.rs", &long, "fixup! Start"),
        ("tiny.rs", "const A: u8 = 1;\n", "Tiny"),
    ] {
        world.stage(file, text);
        world.commit_and_wait(&["-m", message, "--reasoning", "Because"]);
        assert_eq!(world.reasons("HEAD"), ["Because"]);
    }
    world.commit_and_wait(&["--allow-empty", "-m", "Empty"]);
    world.ultragit(&["annotate", "HEAD"]).ok();
    assert_eq!(world.server.count(), 0);

    world.config("ultragit.skipTrivial", "false");
    world.stage("tiny.rs", "const A: u8 = 2;\n");
    world.commit_and_wait(&["-m", "Tiny again"]);
    assert_eq!(world.server.count(), 1);
}

#[test]
fn provider_none_makes_no_request_even_for_a_waiting_job() {
    let world = World::new();
    world.server.script([Answer::Error(400, "Bad request")]);
    world.add_and_wait("pool");
    world.config("ultragit.provider", "none");
    world.add_and_wait("cache").warns(0);
    for args in [
        &["annotate", "--drain"][..],
        &["annotate", "HEAD"],
        &["annotate", "--commit", "HEAD"],
        &["init", "--test"],
    ] {
        world.ultragit(args).ok();
    }
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("provider is none");
    assert_eq!((world.server.count(), world.waiting()), (1, 0));
}

#[test]
fn unpinning_the_provider_stops_a_failed_job() {
    let world = World::new();
    world.server.script([Answer::Error(400, "Bad request")]);
    world.add_and_wait("pool");
    world.ultragit(&["config", "unset", "provider"]).ok();
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!((world.server.count(), world.waiting()), (1, 0));
}

#[test]
fn a_killed_worker_leaves_its_job_for_the_next() {
    let (world, commit) = with_request_in_flight();
    world.sandbox.kill_processes();
    world.ultragit(&["annotate", "--drain"]).ok();
    assert!(world.is_enriched(&commit));
}

#[test]
fn a_reply_that_arrives_after_uninstall_leaves_no_state() {
    let (world, _) = with_request_in_flight();
    world.add("cache");
    world.ultragit(&["uninstall"]).ok();
    world.server.release();
    crate::harness::wait_until("the worker is gone", || {
        world.sandbox.processes().is_empty()
    });
    assert_eq!(world.server.count(), 1);
    assert!(!world.shared_state("").exists());
}
