//! Whatever is broken on our side, `git commit` succeeds, with one warning.

use std::fs;

use crate::harness::{Held, Outcome, Repo};

#[track_caller]
fn commit(repo: &Repo, name: &str) -> Outcome {
    repo.stage_function(name);
    let ran = repo.git(&["commit", "-q", "-m", name]).ok();
    assert_eq!(repo.git(&["log", "-1", "--format=%s"]).ok().text(), name);
    assert!(
        ran.stderr.lines().count() <= 1 && ran.stdout.is_empty(),
        "{ran}"
    );
    ran
}

fn with_context() -> Repo {
    let repo = Repo::ready();
    repo.ultragit(&["context", "set", "--reasoning", "Bounded"])
        .ok();
    repo
}

#[test]
fn when_all_is_well_hooks_are_silent() {
    assert_eq!(commit(&with_context(), "pool").stderr, "");
}

#[test]
fn with_the_binaries_missing() {
    let repo = with_context();
    fs::remove_dir_all(repo.sandbox.bin()).unwrap();
    assert_eq!(commit(&repo, "pool").stderr, "");
    repo.git(&["commit", "--amend", "-m", "Amended"]).ok();
    repo.git(&["rebase", "--force-rebase", "HEAD~"]).ok();
}

#[test]
fn with_only_the_worker_missing_and_the_words_wait_for_it() {
    let repo = with_context();
    let worker = repo.sandbox.bin().join("git-ultragit-annotate");
    let aside = repo.sandbox.bin().join("aside");
    fs::rename(&worker, &aside).unwrap();
    commit(&repo, "pool").warns(1).stderr_has("annotate");
    fs::rename(&aside, &worker).unwrap();
    repo.ultragit(&["show"]).ok().stdout_has("Bounded");
}

// A file in a folder's place stops root too, which permissions do not.
#[test]
fn with_the_state_folder_unwritable() {
    let repo = Repo::ready();
    let state = repo.git_dir.join("ultragit");
    fs::remove_dir_all(&state).unwrap();
    repo.write(&state, "");
    commit(&repo, "pool").warns(1).stderr_has(".git/ultragit");

    repo.ultragit(&[
        "commit",
        "--allow-empty",
        "-m",
        "Wrapped",
        "--reasoning",
        "Bounded",
    ])
    .ok()
    .stderr_has("warning:");
    repo.git(&["log", "-1"]).ok().stdout_has("Wrapped");
}

#[test]
fn with_the_queue_unwritable_and_the_words_are_not_lost() {
    let repo = with_context();
    fs::remove_dir_all(repo.shared_state("queue")).ok();
    repo.write(repo.shared_state("queue"), "");
    commit(&repo, "pool").warns(1);
    let pending = fs::read_to_string(repo.state("pending-context.json")).unwrap_or_default();
    assert!(pending.contains("Bounded") || repo.failed_log().contains("Bounded"));
}

#[test]
fn with_the_context_lock_held() {
    let repo = with_context();
    let _held = Held::take(&repo.state("pending-context.lock"));
    let writer = repo.ultragit(&["context", "set", "--task", "Late"]).spawn();
    commit(&repo, "pool").warns(1).stderr_has("lock");
    writer.wait().exits(1).stderr_has("lock");
    assert!(
        repo.read(repo.state("pending-context.json"))
            .contains("Bounded")
    );
}

#[test]
fn with_the_config_corrupt_and_the_context_is_kept() {
    for text in [
        &b"[ultragit\n"[..],
        b"\xff\xfe\0",
        b"[ultragit]\nasync = 7\nenabled = []\n",
    ] {
        let repo = with_context();
        repo.write(".ultragit-config.toml", text);
        commit(&repo, "pool")
            .warns(1)
            .stderr_has(".ultragit-config.toml");
        assert_eq!(repo.reasons("HEAD"), ["Bounded"]);

        let args = [
            "commit",
            "--allow-empty",
            "-m",
            "Wrapped",
            "--reasoning",
            "Still kept",
        ];
        let ran = repo.ultragit(&args).ok();
        assert_eq!(ran.stderr.matches("warning:").count(), 1, "{ran}");
        assert_eq!(repo.reasons("HEAD"), ["Still kept"]);
    }
}

#[test]
fn with_a_broken_git_value_and_the_context_is_kept() {
    let repo = with_context();
    repo.config("ultragit.enabled", "perhaps");
    commit(&repo, "pool").warns(1).stderr_has("perhaps");
    assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
}

#[test]
fn with_the_pending_context_corrupt_and_its_bytes_go_to_the_log() {
    let repo = Repo::ready();
    let pending = repo.state("pending-context.json");
    for (name, text) in [
        ("cut", "{\"reasoning\": \"Cut sho"),
        ("typed", "{\"task\": [[7]]}"),
    ] {
        repo.write(&pending, text);
        commit(&repo, name).warns(1).stderr_has("failed.log");
        assert!(repo.failed_log().contains(text), "{}", repo.failed_log());
        assert!(!pending.exists());
        assert!(repo.note("HEAD").is_some());
    }
    commit(&repo, "after").warns(0);
}

#[test]
fn the_hook_verb_returns_0_whatever_it_is_given() {
    let repo = Repo::plain();
    for args in [
        &["post-commit"][..],
        &["prepare-commit-msg"],
        &["post-rewrite", "amend"],
    ] {
        repo.call("git-ultragit-hook", args)
            .stdin(&b"\xff not ids\n\n"[..])
            .ok();
        repo.sandbox.call("git-ultragit-hook", args).ok();
    }
}
