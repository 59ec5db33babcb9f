//! Which commits get a note. A commit with context always does.

use crate::harness::Repo;

const LINES: &str = "one\ntwo\nthree\nfour\nfive\n";

#[derive(Debug, PartialEq)]
enum Got {
    Nothing,
    Trivial,
    Note,
}

/// Commits what is staged, with no context.
fn commit(repo: &Repo, message: &str) -> Got {
    repo.commit(message);
    head(repo)
}

fn head(repo: &Repo) -> Got {
    let Some(note) = repo.note("HEAD") else {
        return Got::Nothing;
    };
    assert_eq!(note["context_level"], "inferred");
    match note["summary"]
        .as_str()
        .unwrap()
        .starts_with("Trivial change: ")
    {
        true => Got::Trivial,
        false => Got::Note,
    }
}

/// Commits what is staged without context, then once more with it.
#[track_caller]
fn assert_noted_only_with_context(repo: &Repo, message: &str) {
    assert_eq!(commit(repo, message), Got::Nothing, "{message}");
    repo.git(&["reset", "--soft", "HEAD~"]).ok();
    repo.commit_because(&format!("{message}\n\nAgain."), "Mine");
    assert_eq!(repo.reasons("HEAD"), ["Mine"], "{message}");
}

#[test]
fn lockfiles_alone_get_no_note() {
    let repo = Repo::ready();
    for name in [
        "Cargo.lock",
        "web/package-lock.json",
        "yarn.lock",
        "pnpm-lock.yaml",
        "Gemfile.lock",
        "poetry.lock",
        "composer.lock",
        "deep/down/go.sum",
    ] {
        repo.stage(name, LINES);
        assert_noted_only_with_context(&repo, name);
    }
    repo.stage("NotCargo.lock", LINES);
    assert_eq!(commit(&repo, "Only like a lockfile"), Got::Note);
    repo.stage("Cargo.lock", "changed\n");
    repo.stage_function("pool");
    assert_eq!(commit(&repo, "A lockfile and code"), Got::Note);
}

#[test]
fn an_empty_commit_gets_no_note() {
    assert_noted_only_with_context(&Repo::ready(), "Empty");
}

#[test]
fn a_merge_gets_no_note() {
    let repo = Repo::ready();
    let side = repo.worktree("side");
    side.stage_function("side");
    side.commit("Side");
    repo.git(&["merge", "--no-ff", "--no-commit", "side"]).ok();
    assert_eq!(commit(&repo, "Join the two"), Got::Nothing);
}

#[test]
fn some_messages_get_no_note() {
    let repo = Repo::ready();
    let skipped = [
        "Merge branch 'side'",
        "Merge pull request #1",
        "fixup! Pool",
        "squash! Pool",
        "amend! Pool",
        "WIP",
        "wip: pool",
        "Wip on pool",
    ];
    for (n, message) in skipped.into_iter().enumerate() {
        repo.stage_function(&format!("skipped_{n}"));
        assert_noted_only_with_context(&repo, message);
    }
    for (n, message) in ["wipe the cache", "Merge two pools", "Finish WIP", "é"]
        .iter()
        .enumerate()
    {
        repo.stage_function(&format!("kept_{n}"));
        assert_eq!(commit(&repo, message), Got::Note, "{message}");
    }
}

#[test]
fn excluded_files_alone_get_no_note() {
    let repo = Repo::ready();
    repo.config(
        "ultragit.exclude",
        "*.snap, docs/*.md,vendor/**,/top.txt,build/",
    );
    for path in [
        "a.snap",
        "x/y/b.snap",
        "docs/c.md",
        "vendor/p/q/d.rs",
        "top.txt",
        "x/build/e",
    ] {
        repo.stage(path, LINES);
        assert_noted_only_with_context(&repo, path);
    }
    for path in [
        "docs/deeper/c.md",
        "src/docs/c.md",
        "a.snapshot",
        "x/top.txt",
    ] {
        repo.stage(path, LINES);
        assert_eq!(commit(&repo, path), Got::Note, "{path}");
    }
}

#[test]
fn files_outside_include_count_as_excluded_and_get_no_regions() {
    let repo = Repo::ready();
    let toml = "[ultragit.scope]\ninclude = [\"src/**\"]\nexclude = [\"*.gen\"]\n";
    repo.write(".ultragit-config.toml", toml);
    for path in ["outside.txt", "src/a.gen"] {
        repo.stage(path, LINES);
        assert_noted_only_with_context(&repo, path);
    }
    repo.stage("src/inside.txt", LINES);
    repo.stage("elsewhere.txt", LINES);
    assert_eq!(commit(&repo, "Both"), Got::Note);
    assert!(
        !repo.note("HEAD").unwrap()["regions"]
            .to_string()
            .contains("elsewhere")
    );
}

#[test]
fn up_to_the_threshold_a_change_is_trivial() {
    let repo = Repo::ready();
    repo.stage("three.txt", "1\n2\n3\n");
    assert_eq!(commit(&repo, "Three"), Got::Trivial);
    repo.stage("four.txt", "a\nb\nc\nd\n");
    assert_eq!(commit(&repo, "Four"), Got::Note);

    repo.config("ultragit.trivialThreshold", "5");
    repo.stage("five.txt", LINES);
    assert_eq!(commit(&repo, "Five"), Got::Trivial);

    repo.stage("one.txt", "1\n");
    repo.commit_because("One", "Small but meant");
    assert_eq!(repo.note("HEAD").unwrap()["summary"], "One");

    repo.config("ultragit.skipTrivial", "false");
    repo.stage("two.txt", "x\ny\n");
    assert_eq!(commit(&repo, "Two"), Got::Note);
}

#[test]
fn whitespace_comments_and_imports_do_not_count() {
    let repo = Repo::ready();
    for (path, line) in [
        ("blank.rs", "  \n"),
        ("comment.rs", "// remark\n"),
        ("block.c", "/*\n * remark\n */\n"),
        ("comment.py", "# remark\n"),
        ("use.rs", "use std::fs;\n"),
        ("import.py", "from os import path\n"),
        ("import.ts", "import { a } from './a';\n"),
        ("include.c", "#include <stdio.h>\n"),
    ] {
        repo.stage(path, line.repeat(6));
        assert_eq!(commit(&repo, path), Got::Trivial, "{path}");
    }

    repo.stage_function("pool");
    repo.commit("Pool");
    repo.stage("pool.rs", repo.read("pool.rs").replace("    ", "\t"));
    assert_eq!(commit(&repo, "Indent with tabs"), Got::Trivial);
}

#[test]
fn code_that_only_looks_like_a_comment_counts() {
    let repo = Repo::ready();
    for (path, line) in [
        ("define.c", "#define A 1\n"),
        ("store.c", "*p = 1;\n"),
        ("a.rs", "user();\n"),
    ] {
        repo.stage(path, line.repeat(6));
        assert_eq!(commit(&repo, path), Got::Note, "{path}");
    }
}

#[test]
fn a_change_over_max_diff_lines_still_gets_its_note() {
    let repo = Repo::ready();
    repo.config("ultragit.maxDiffLines", "2");
    repo.stage_function("pool");
    assert_eq!(commit(&repo, "Pool"), Got::Note);
}

#[test]
fn the_debug_log_explains_a_skip() {
    let repo = Repo::plain().seeded();
    repo.stage("Cargo.lock", LINES);
    repo.commit("Update");
    repo.ultragit(&["annotate", "--local", "HEAD~..HEAD"])
        .env("ULTRAGIT_LOG", "debug")
        .ok()
        .stderr_has("ockfile");
}
