//! The user's own hook scripts.

use super::ephemeral::ephemeral;
use crate::harness::{Call, Repo};

const OWN: &str = ".git/.githooks/parts";

/// A part that writes down that it ran.
fn part(repo: &Repo, root: &str, name: &str, label: &str) {
    repo.executable(
        format!("{root}/pre-commit.d/{name}"),
        &format!("#!/bin/sh\necho {label} >>.git/ran\n"),
    );
}

fn commit(repo: &Repo) -> Call {
    repo.write(".git/ran", "");
    repo.git(&["commit", "--allow-empty", "-qm", "Try"])
}

fn ran(repo: &Repo) -> String {
    repo.read(".git/ran")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

fn refresh(repo: &Repo) -> Call {
    repo.ultragit(&["init", "--mode", "ephemeral"])
}

#[test]
fn added_parts_run_in_byte_order_until_one_fails() {
    let repo = ephemeral();
    for (name, code) in [("b", 0), ("c", 7), ("d", 0), ("Z", 0)] {
        repo.write(
            name,
            format!("#!/bin/sh\necho {name} >>.git/ran\nexit {code}\n"),
        );
        repo.ultragit(&["parts", "add", "pre-commit", name]).ok();
    }
    commit(&repo).fails(1).says("pre-commit.d/c failed");
    assert_eq!(ran(&repo), "Z b c");
    repo.ultragit(&["parts", "run", "pre-commit"]).fails(7);

    repo.ultragit(&["parts", "remove", "pre-commit", "c"]).ok();
    commit(&repo).env("ULTRAGIT_DISABLED", "1").ok();
    assert_eq!(ran(&repo), "Z b d");
    let listed = repo.ultragit(&["parts", "list", "--json"]).ok().json();
    assert_eq!(
        listed[2],
        serde_json::json!({"hook": "pre-commit", "name": "d", "path": format!("{OWN}/pre-commit.d/d"), "root": "ephemeral", "runs": true})
    );

    repo.ultragit(&["uninstall"]).ok().says("Your parts stay");
    assert!(repo.path(format!("{OWN}/pre-commit.d/d")).exists());
}

#[test]
fn each_part_gets_all_arguments_and_input() {
    let repo = ephemeral();
    let remote = repo.bare_remote("origin");
    repo.executable(format!("{OWN}/pre-push.d/0-deaf"), "#!/bin/sh\n");
    for name in ["1", "2"] {
        repo.executable(
            format!("{OWN}/pre-push.d/{name}"),
            &format!("#!/bin/sh\n{{ echo \"$@\"; cat; }} >.git/part{name}\n"),
        );
    }
    repo.executable(
        ".git/hooks/pre-push",
        "#!/bin/sh\n{ echo \"$@\"; cat; } >.git/theirs\n",
    );
    refresh(&repo).ok();
    repo.git(&[
        "push",
        "origin",
        "HEAD:refs/heads/one",
        "HEAD:refs/heads/two",
    ])
    .ok();
    let expected = repo.read(".git/theirs");
    assert!(
        expected.starts_with(&format!("origin {}\n", remote.url()))
            && expected.lines().count() == 3,
        "{expected}"
    );
    assert_eq!(
        [repo.read(".git/part1"), repo.read(".git/part2")],
        [expected.clone(), expected]
    );

    let long = "a line of input\n".repeat(50_000);
    repo.ultragit(&["parts", "run", "pre-push", "--", "-x"])
        .stdin(long.clone())
        .ok();
    assert_eq!(repo.read(".git/part2"), format!("-x\n{long}"));
}

#[test]
fn versioned_parts_wait_for_an_overlay_which_sets_the_order() {
    let author = Repo::plain().seeded();
    part(&author, ".githooks/parts", "20", "versioned20");
    part(&author, ".githooks", "40", "versioned40");
    author.git(&["add", "."]).ok();
    author.commit("Add parts");
    let repo = author.clone_as("clone", &[]);
    part(&repo, OWN, "30", "own30");
    part(&repo, "../my root", "10", "user10");
    repo.config("ultragit.root", "../my root");

    refresh(&repo).ok().says("--overlay");
    commit(&repo).ok();
    assert_eq!(ran(&repo), "own30 user10");
    repo.ultragit(&["parts", "run", "pre-commit"]).ok();
    assert!(!ran(&repo).contains("versioned"));
    for (overlay, order) in [
        ("ephemeral-first", "own30 versioned20 versioned40 user10"),
        ("versioned-first", "versioned20 versioned40 own30 user10"),
        ("merge", "user10 versioned20 own30 versioned40"),
    ] {
        refresh(&repo).args(&["--overlay", overlay]).ok();
        refresh(&repo).ok();
        commit(&repo).ok();
        assert_eq!(ran(&repo), order);
    }
}

#[test]
fn one_name_in_two_roots_gets_a_warning_that_names_both() {
    let repo = ephemeral();
    part(&repo, OWN, "lint", "own");
    part(&repo, "mine", "lint", "user");
    repo.config("ultragit.root", "mine");
    refresh(&repo)
        .ok()
        .says(&format!(
            "{OWN}/pre-commit.d/lint and mine/pre-commit.d/lint"
        ))
        .says("ephemeral-first");
    commit(&repo).ok();
    assert_eq!(ran(&repo), "own user");
    refresh(&repo)
        .args(&["--overlay", "merge"])
        .ok()
        .never_says("same part name");
}

#[test]
fn a_part_that_cannot_run_is_named_with_the_cause() {
    let repo = ephemeral();
    refresh(&repo).args(&["--hooks", "pre-commit"]).ok();
    let path = format!("{OWN}/pre-commit.d/check");
    repo.write(&path, "#!/bin/sh\nexit 1\n");
    commit(&repo).ok().says(&path).says("not executable");
    for (script, cause) in [
        ("#!/bin/sh\r\ntrue\r\n", "CRLF"),
        ("#!/usr/bin/env sh\r\ntrue\r\n", "CRLF"),
        ("\u{feff}#!/bin/sh\ntrue\n", "byte order mark"),
        ("#!/no/such/shell\n", "interpreter"),
        ("#!/usr/bin/env no-such-shell\n", "interpreter"),
    ] {
        repo.executable(&path, script);
        commit(&repo).fails(1).says(&path).says(cause);
    }
}

#[test]
fn with_a_corrupt_manifest_own_parts_still_run_and_versioned_ones_do_not() {
    let repo = ephemeral();
    part(&repo, OWN, "a", "own");
    part(&repo, ".githooks", "b", "versioned");
    refresh(&repo).args(&["--overlay", "merge"]).ok();
    repo.write(".git/.githooks/manifest.toml", "\0");
    commit(&repo).ok().warns(1).says("manifest.toml is corrupt");
    assert_eq!(ran(&repo), "own");
    repo.ultragit(&["parts", "list"])
        .fails(1)
        .says("manifest.toml is corrupt");
}

#[test]
fn a_part_of_a_capture_hook_runs_during_a_rebase_too() {
    let repo = ephemeral();
    repo.commit("One");
    repo.executable(
        format!("{OWN}/post-commit.d/count"),
        "#!/bin/sh\necho picked >>.git/ran\n",
    );
    repo.git(&["rebase", "--force-rebase", "HEAD~"]).ok();
    assert_eq!(ran(&repo), "picked");
}

#[test]
fn bad_names_are_refused() {
    let repo = ephemeral();
    repo.write("dos", "#!/bin/sh\r\n");
    repo.ultragit(&["parts", "add", "precommit", "dos"])
        .fails(2)
        .says("pre-commit");
    repo.ultragit(&["parts", "add", "pre-commit", "dos"])
        .fails(1)
        .says("CRLF");
    repo.ultragit(&["parts", "add", "pre-commit", "missing"])
        .fails(1)
        .says("no such file");
    repo.ultragit(&["parts", "remove", "pre-commit", "../../manifest.toml"])
        .fails(1)
        .says("no part named");
    refresh(&repo).args(&["--overlay", "sideways"]).fails(2);
}

#[test]
fn the_hook_and_the_runner_agree_on_order_and_environment() {
    let repo = ephemeral();
    for name in ["b", "B", "a c", "a-b", "_", "é", "backup~", ".hidden"] {
        part(&repo, OWN, name, &format!("'{name}'=${{LC_ALL-unset}}"));
    }
    refresh(&repo).ok();
    for (script, locale) in [
        ("unset LC_ALL", "unset"),
        ("export LC_ALL=C.UTF-8", "C.UTF-8"),
    ] {
        let expected = ["B", "_", "a c", "a-b", "b", "é"]
            .map(|name| format!("{name}={locale}"))
            .join(" ");
        for start in [
            "git commit -q --allow-empty -m Try",
            "bash .git/.githooks/hooks/pre-commit",
            "git ultragit parts run pre-commit",
        ] {
            repo.write(".git/ran", "");
            repo.call("sh", &["-c", &format!("{script}; {start}")]).ok();
            assert_eq!(ran(&repo), expected, "{start}");
        }
    }
}
