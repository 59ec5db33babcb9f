//! `git ultragit commit`: its words reach exactly its own commit.

use std::fs;

use serde_json::{Value, json};

use crate::harness::{Repo, wait_until};

/// After an attempt that made no commit, with "Earlier" set before it.
#[track_caller]
fn assert_nothing_leaked(repo: &Repo) {
    repo.commit("Next");
    assert_eq!(repo.reasons("HEAD"), ["Earlier"]);
    assert!(!repo.raw_note("HEAD").unwrap().contains("Abandoned"));
}

fn with_earlier_context() -> Repo {
    let repo = Repo::ready();
    repo.ultragit(&["context", "set", "--reasoning", "Earlier"])
        .ok();
    repo
}

const ABANDONED: [&str; 5] = ["commit", "--task", "Abandoned", "--reasoning", "Abandoned"];

#[test]
fn the_words_become_a_note_that_plain_git_reads() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.ultragit(&[
        "commit",
        "-m",
        "Pool connections\n\nA body.",
        "--task",
        "PROJ-442",
    ])
    .args(&[
        "--reasoning=Bounded",
        "--dependencies",
        "Assumes four",
        "--tags",
        "mqtt,tls",
    ])
    .ok()
    .warns(0)
    .stdout_has("1 file changed");

    let note = repo.note("HEAD").unwrap();
    assert_eq!(note["$schema"], "ultragit/v1");
    assert_eq!(note["commit"], repo.rev("HEAD"));
    assert_eq!(note["summary"], "Pool connections");
    assert_eq!(note["context_level"], "enhanced");
    assert_eq!(note["provenance"]["operation"], "initial");
    assert_eq!(note["provenance"]["annotator"], "local");
    let [context] = &repo.contexts("HEAD")[..] else {
        panic!("not one context: {note}")
    };
    assert_eq!(context["origin"], repo.rev("HEAD"));
    assert_eq!(context["task"], "PROJ-442");
    assert_eq!(context["reasoning"], "Bounded");
    assert_eq!(context["dependencies"], "Assumes four");
    assert_eq!(context["tags"], json!(["mqtt", "tls"]));
    assert_eq!(context["files"], json!(["pool.rs"]));
    assert!(!context["id"].as_str().unwrap().is_empty());
    for time in [&note["timestamp"], &context["timestamp"]] {
        time.as_str().unwrap().parse::<jiff::Timestamp>().unwrap();
    }
    repo.git(&["log", "-1", "--notes=ultragit"])
        .ok()
        .stdout_has("\"reasoning\": \"Bounded\"");
}

#[test]
fn the_words_are_kept_verbatim_from_a_flag_a_file_or_stdin() {
    let repo = Repo::ready();
    let words = "--\"Quoted\" $(touch ran) `x` \\n é 日本語\n\n# not a comment\n\tindented";
    repo.write("why.txt", words);
    let commit = || repo.ultragit(&["commit", "--allow-empty", "-m", "Next"]);
    for call in [
        commit().args(&["--reasoning", words]),
        commit().args(&["--reasoning-file", "why.txt"]),
        commit().args(&["--reasoning-file", "-"]).stdin(words),
    ] {
        call.ok();
        assert_eq!(repo.reasons("HEAD"), [words]);
    }
    assert!(!repo.path("ran").exists());
}

#[test]
fn a_missing_reasoning_file_stops_the_commit() {
    let repo = Repo::ready();
    let before = repo.rev("HEAD");
    repo.ultragit(&[
        "commit",
        "--allow-empty",
        "-m",
        "Next",
        "--reasoning-file",
        "gone.txt",
    ])
    .fails(1)
    .stderr_has("gone.txt");
    assert_eq!(repo.rev("HEAD"), before);
}

#[test]
fn the_value_of_a_git_option_is_never_taken() {
    let repo = Repo::ready();
    for flag in ["-m", "-am", "--message", "--mess"] {
        repo.ultragit(&[
            "commit",
            "--allow-empty",
            flag,
            "--task",
            "--reasoning",
            flag,
        ])
        .ok();
        assert_eq!(
            repo.git(&["log", "-1", "--format=%s"]).ok().text(),
            "--task"
        );
        assert_eq!(repo.reasons("HEAD"), [flag]);
    }
    // Here the value is attached, so the next word is ours again.
    repo.ultragit(&["commit", "--allow-empty", "-mm", "--reasoning", "Ours"])
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["Ours"]);
    repo.ultragit(&[
        "commit",
        "--allow-empty",
        "-m",
        "-h",
        "--reasoning",
        "No help",
    ])
    .ok();
    assert_eq!(repo.reasons("HEAD"), ["No help"]);
}

#[test]
fn nothing_after_the_double_dash_is_taken() {
    let repo = Repo::ready();
    repo.stage("--task", "An oddly named file\n");
    repo.stage_function("left_staged");
    repo.ultragit(&["commit", "-m", "Odd", "--reasoning", "Why", "--", "--task"])
        .ok();
    assert_eq!(repo.contexts("HEAD")[0]["files"], json!(["--task"]));
}

#[test]
fn git_keeps_stdin_and_its_exit_code() {
    let repo = Repo::ready();
    repo.ultragit(&["commit", "--allow-empty", "-F", "-", "--reasoning", "Why"])
        .stdin("From stdin\n")
        .ok();
    assert_eq!(repo.note("HEAD").unwrap()["summary"], "From stdin");
    repo.ultragit(&["commit", "-m", "Nothing staged"]).fails(1);
    repo.ultragit(&["commit", "--no-such-flag"]).fails(129);
    repo.ultragit(&["commit", "-C", "no-such-commit"])
        .fails(128);
}

#[test]
fn flags_merge_over_pending_context_and_both_reasonings_stay() {
    let repo = Repo::ready();
    repo.ultragit(&[
        "context",
        "set",
        "--task",
        "OLD-1",
        "--dependencies",
        "Assumes four",
    ])
    .args(&["--reasoning", "Earlier"])
    .ok();
    repo.hook(
        "pre-commit",
        "cp .git/ultragit/pending-context.json seen.json",
    );
    repo.ultragit(&["commit", "--allow-empty", "-m", "Next", "--task", "NEW-2"])
        .args(&["--reasoning", "Later"])
        .ok();

    let seen: Value = serde_json::from_str(&repo.read("seen.json")).unwrap();
    let contexts = repo.contexts("HEAD");
    assert_eq!(contexts.len(), 1);
    for context in [&contexts[0], &seen] {
        assert_eq!(context["task"], "NEW-2");
        assert_eq!(context["dependencies"], "Assumes four");
        let reasoning = context["reasoning"].as_str().unwrap();
        assert!(
            reasoning.contains("Earlier") && reasoning.contains("Later"),
            "{reasoning}"
        );
    }
    assert!(!repo.state("pending-context.json").exists());

    repo.ultragit(&["context", "set", "--reasoning", "Same"])
        .ok();
    repo.commit_because("Again", "Same");
    assert_eq!(repo.reasons("HEAD"), ["Same"]);
}

#[test]
fn it_works_without_init_and_when_hooks_do_not_fire() {
    let repo = Repo::plain();
    repo.commit_because("First", "Without init");
    assert_eq!(repo.reasons("HEAD"), ["Without init"]);

    let repo = repo.init();
    repo.git(&[
        "-c",
        "core.hooksPath=/dev/null",
        "ultragit",
        "commit",
        "--allow-empty",
    ])
    .args(&["-m", "Second", "--reasoning", "Without hooks"])
    .ok();
    assert_eq!(repo.reasons("HEAD"), ["Without hooks"]);
    repo.commit("Third");
    assert_eq!(repo.note("HEAD"), None);
}

#[test]
fn an_amend_gets_the_words() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    let old = repo.commit("Pool");
    repo.ultragit(&[
        "commit",
        "--amend",
        "-m",
        "Pool connections",
        "--reasoning",
        "Late",
    ])
    .ok();
    assert_eq!(repo.reasons("HEAD"), ["Late"]);
    assert!(repo.reasons(&old).is_empty());
    // Within the same second this can give the very same commit again.
    repo.ultragit(&["commit", "--amend", "--no-edit", "--reasoning", "Later"])
        .ok();
    assert!(repo.reasons("HEAD").contains(&"Later".to_owned()));
}

#[test]
fn a_commit_made_by_one_of_its_hooks_gets_none_of_the_words() {
    for inner in ["git commit", "git ultragit commit --reasoning Inner"] {
        for initialised in [true, false] {
            let repo = Repo::plain().seeded();
            let script = format!("test -e once && exit; : >once; {inner} --allow-empty -m Inner");
            repo.hook("post-commit", &script);
            let repo = if initialised { repo.init() } else { repo };
            repo.commit_because("Outer", "Outer");

            let case = format!("{inner}, init: {initialised}");
            let own: &[&str] = if inner.ends_with("Inner") {
                &["Inner"]
            } else {
                &[]
            };
            assert_eq!(repo.reasons("HEAD~"), ["Outer"], "{case}");
            assert_eq!(repo.reasons("HEAD"), own, "{case}");
        }
    }
}

#[test]
fn a_commit_that_a_hook_makes_elsewhere_beforehand_gets_none_of_the_words() {
    let repo = Repo::ready();
    let other = repo.worktree("other");
    let script = "test -e ../once && exit; : >../once; unset GIT_DIR GIT_INDEX_FILE\n\
                  git -C ../other commit --allow-empty -m Inner";
    repo.hook("pre-commit", script);
    repo.commit_because("Outer", "Outer");
    assert_eq!(repo.reasons("HEAD"), ["Outer"]);
    other.git(&["log", "-1"]).ok().stdout_has("Inner");
    assert!(other.reasons("HEAD").is_empty());
}

#[test]
fn a_failed_commit_leaks_nothing() {
    let repo = with_earlier_context();
    repo.ultragit(&ABANDONED)
        .args(&["-m", "Nothing staged"])
        .fails(1)
        .stderr_has("not recorded");
    repo.stage_function("pool");
    repo.hook("commit-msg", "exit 1");
    repo.ultragit(&ABANDONED)
        .args(&["-m", "Refused"])
        .fails(1)
        .stderr_has("not recorded");
    repo.hook("commit-msg", "exit 0");
    assert!(repo.reasons("HEAD").is_empty());
    assert_nothing_leaked(&repo);
}

#[test]
fn a_dry_run_leaks_nothing() {
    let repo = with_earlier_context();
    repo.stage_function("pool");
    for flag in ["--dry-run", "--short", "--porcelain"] {
        repo.ultragit(&ABANDONED)
            .args(&["-m", "Try", flag])
            .ok()
            .stderr_has("not recorded");
    }
    assert!(repo.reasons("HEAD").is_empty());
    assert_nothing_leaked(&repo);
}

#[test]
fn an_interrupted_or_killed_commit_leaks_nothing() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGKILL] {
        let repo = with_earlier_context();
        repo.stage_function("pool");
        let running = repo
            .call("ultragit", &ABANDONED)
            .env("GIT_EDITOR", ": >editing; exec sleep 100 #")
            .spawn();
        wait_until("the editor is open", || repo.path("editing").exists());
        running.signal(signal);
        let ran = running.wait();
        assert_ne!(ran.code, Some(0), "{ran}");
        if signal != libc::SIGKILL {
            ran.stderr_has("not recorded");
        }
        // A killed git may leave its own lock behind.
        fs::remove_file(repo.git_dir.join("index.lock")).ok();
        assert_nothing_leaked(&repo);
    }
}

#[test]
fn a_plain_commit_made_while_its_editor_is_open_gets_none_of_the_words() {
    let repo = Repo::ready();
    let running = repo
        .ultragit(&ABANDONED)
        .arg("--allow-empty")
        .env(
            "GIT_EDITOR",
            ": >editing; until test -e close; do sleep 0.05; done; false",
        )
        .spawn();
    wait_until("the editor is open", || repo.path("editing").exists());
    let bystander = repo
        .git(&["commit", "--allow-empty", "-m", "Bystander"])
        .run();
    repo.write("close", "");
    running.wait().exits(1);
    bystander.exits(0);
    assert!(repo.reasons("HEAD").is_empty());
}

#[test]
fn without_init_the_first_reason_says_that_a_push_leaves_it_behind() {
    const NOTICE: &str = "git push leaves this reason behind";
    let commit = |repo: &Repo, flags: &[&str]| {
        let call = repo.ultragit(&["commit", "--allow-empty", "-m", "Next"]);
        call.args(flags).run()
    };
    let repo = Repo::plain().seeded();
    let remote = repo.bare_remote("origin");
    commit(&repo, &[]).never_says(NOTICE);
    commit(&repo, &["--reasoning", "Tried", "--dry-run"]).never_says(NOTICE);
    let first = commit(&repo, &["--reasoning", "First"]).stderr_has(NOTICE);
    assert_eq!(first.stderr.lines().count(), 1);
    assert!(first.stderr.ends_with(": git ultragit sync\n"));
    commit(&repo, &["--reasoning", "Second"]).never_says(NOTICE);

    repo.git(&["push", "origin", "main"]).ok();
    repo.ultragit(&["sync"]).ok();
    assert_eq!(remote.reasons("main~"), ["First"]);

    commit(&Repo::ready(), &["--reasoning", "Set up"]).never_says(NOTICE);
}
