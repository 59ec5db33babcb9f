//! A verb that cannot write, or dies writing, loses nothing, and finishes when run again.

use crate::harness::Repo;

/// Runs the verb with files capped at ever larger sizes. The system then either fails the
/// write, as on a full disk, or kills the process in the middle of it.
fn interrupted(prepare: impl Fn() -> Repo, verb: &str, check: impl Fn(&Repo)) {
    for signal in ["trap '' XFSZ", "ulimit -c 0"] {
        let repo = prepare();
        let run = |blocks: u32| {
            repo.call(
                "sh",
                &[
                    "-c",
                    &format!("{signal}; ulimit -f {blocks}; exec git-ultragit-{verb}"),
                ],
            )
            .run()
        };
        let first = run(0);
        assert_ne!(first.code, Some(0), "the cap had no effect: {first}");
        first.never_says("panicked");
        if [1, 2].into_iter().all(|blocks| run(blocks).code != Some(0)) {
            repo.call("sh", &["-c", &format!("git-ultragit-{verb}")])
                .ok();
        }
        check(&repo);
        repo.git(&["fsck", "--no-dangling"]).ok();
    }
}

fn with_reason() -> Repo {
    let repo = Repo::ready();
    repo.stage_function("first");
    repo.commit_because("First", "stored");
    repo.settle();
    repo
}

#[test]
fn adding_words_keeps_the_stored_ones() {
    interrupted(
        with_reason,
        "annotate --commit HEAD --reasoning added",
        |repo| assert_eq!(repo.reasons("HEAD"), ["added", "stored"]),
    );
}

#[test]
fn draining_keeps_the_queued_ones() {
    let queued = || {
        let repo = with_reason();
        let held = repo.hold_worker();
        repo.git(&["commit", "-q", "--amend", "-m", "Reworded"])
            .env("ULTRAGIT_REASONING", "queued")
            .ok();
        drop(held);
        repo
    };
    interrupted(queued, "annotate --drain", |repo| {
        assert_eq!(repo.reasons("HEAD"), ["queued", "stored"])
    });
}

#[test]
fn saving_context_keeps_the_earlier_fields() {
    let pending = || {
        let repo = Repo::ready();
        repo.ultragit(&["context", "set", "--reasoning", &"long ".repeat(500)])
            .ok();
        repo
    };
    interrupted(pending, "context set --task T-1", |repo| {
        _ = repo
            .ultragit(&["context", "show"])
            .ok()
            .says("long long")
            .says("T-1")
    });
}

#[test]
fn editing_the_shared_settings_keeps_their_text() {
    let comments = "# A comment.\n".repeat(200);
    let shared = || {
        let repo = Repo::plain();
        repo.write(
            ".ultragit-config.toml",
            format!("{comments}[ultragit]\nasync = true\n"),
        );
        repo
    };
    interrupted(shared, "config set --shared async false", |repo| {
        assert_eq!(
            repo.read(".ultragit-config.toml"),
            format!("{comments}[ultragit]\nasync = false\n")
        )
    });
}

#[test]
fn init_keeps_the_users_hook_and_uninstall_still_restores_it() {
    for mode in ["direct", "ephemeral"] {
        let hooked = || {
            let repo = Repo::plain().seeded();
            repo.executable(".git/hooks/post-commit", "#!/bin/sh\necho mine\n");
            repo
        };
        interrupted(hooked, &format!("init --mode {mode}"), |repo| {
            repo.stage_function("work");
            repo.git(&["commit", "-m", "Work"])
                .env("ULTRAGIT_REASONING", "why")
                .ok()
                .says("mine");
            assert_eq!(repo.reasons("HEAD"), ["why"]);
            repo.ultragit(&["uninstall"]).ok();
            assert_eq!(
                repo.read(".git/hooks/post-commit"),
                "#!/bin/sh\necho mine\n"
            );
            repo.git(&["config", "core.hooksPath"]).fails(1);
        });
    }
}
