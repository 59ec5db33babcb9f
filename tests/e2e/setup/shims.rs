//! The installed hook files: when they call us, and how they treat the hooks that were there.

use std::fs;

use crate::harness::Repo;

const HOOKS: [&str; 3] = ["post-commit", "prepare-commit-msg", "post-rewrite"];

/// Each logs its own name, its arguments and its input, and exits with 7.
const FOREIGN: [&str; 5] = [
    "#!/bin/sh -eu\necho \"${0##*/} $* $(cat)${ultragit_bin-}\" >log\nexit 7\n",
    "#!/usr/bin/env bash\nset -euo pipefail\necho \"${0##*/} $* $(cat)\" >log\nexit 7",
    "echo \"${0##*/} $* $(cat)\" >log\nexit 7\n",
    "#!/usr/bin/env perl\nuse File::Basename;\nrequire(dirname($0) . '/library.pl');\nreport();\n",
    "#!/bin/sh\nexec perl -x \"$0\" \"$@\"\n#!perl\nrequire './.git/hooks/library.pl';\nreport();\n",
];
const LIBRARY: &str = r#"sub report {
    local $/; my $in = <STDIN>; $in =~ s/\n$//; $0 =~ m{([^/]*)$};
    open my $log, '>', 'log'; print $log "$1 @ARGV $in\n"; exit 7;
} 1;"#;

/// Replaces the hook program with a script.
fn replace_program(repo: &Repo, body: &str) {
    let program = repo.sandbox.bin().join("git-ultragit-hook");
    fs::remove_file(&program).unwrap();
    repo.executable(program, &format!("#!/bin/sh\n{body}\n"));
}

fn take(repo: &Repo, name: &str) -> String {
    let text = fs::read_to_string(repo.path(name)).unwrap_or_default();
    repo.write(name, "");
    text
}

#[test]
fn a_foreign_hook_keeps_its_name_arguments_stdin_and_exit_status() {
    // More than a pipe holds, and full of what a shell would expand.
    let input = "old new $HOME `id` \\q \"'\nULTRAGIT\n".repeat(2500);
    for script in FOREIGN {
        let repo = Repo::plain();
        repo.write(".git/hooks/library.pl", LIBRARY);
        repo.executable(".git/hooks/post-rewrite", script);
        let repo = repo.init();
        let run = || {
            let hook = repo.call(repo.path(".git/hooks/post-rewrite"), &["amend", "a  b"]);
            assert_eq!(hook.stdin(input.as_str()).fails(7).stderr, "");
            let expected = format!("post-rewrite amend a  b {input}");
            assert!(take(&repo, "log") == expected, "{script}");
        };
        replace_program(&repo, "cat >ours; exit 1");
        run();
        assert!(take(&repo, "ours") == input);
        fs::remove_file(repo.sandbox.bin().join("git-ultragit-hook")).unwrap();
        run();
    }
}

#[test]
fn a_foreign_check_still_blocks_the_commit() {
    for script in ["#!/bin/sh\nexit 1\n", "#!/usr/bin/env perl\nexit 1;\n"] {
        let repo = Repo::plain();
        repo.executable(".git/hooks/prepare-commit-msg", script);
        let commit = repo.init();
        commit
            .git(&["commit", "--allow-empty", "-m", "No"])
            .fails(1);
    }
}

#[test]
fn a_hook_that_was_not_executable_does_not_start_running() {
    let repo = Repo::plain();
    for name in HOOKS {
        repo.write(format!(".git/hooks/{name}"), "#!/bin/sh\necho ran >log\n");
    }
    let repo = repo.init().seeded();
    repo.git(&["commit", "--amend", "-m", "Again"]).ok();
    assert_eq!(take(&repo, "log"), "");
}

#[test]
fn lines_appended_to_our_hook_run() {
    let repo = Repo::ready();
    let hook = ".git/hooks/post-commit";
    repo.executable(hook, &(repo.read(hook) + "echo ran >log\n"));
    repo.commit("Next");
    assert_eq!(take(&repo, "log"), "ran\n");
}

#[test]
fn a_broken_program_fails_no_commit_and_a_missing_one_is_silent() {
    let repo = Repo::ready();
    let commit = || {
        repo.write(".git/SQUASH_MSG", "Makes prepare-commit-msg call us");
        let amend = ["commit", "-q", "--amend", "-m", "Again"];
        repo.git(&amend).ok()
    };
    replace_program(&repo, "echo $1 >>log; exit 9");
    commit();
    let calls = take(&repo, "log");
    assert_eq!(calls, "prepare-commit-msg\npost-commit\npost-rewrite\n");
    fs::remove_file(repo.sandbox.bin().join("git-ultragit-hook")).unwrap();
    assert_eq!(commit().stderr, "");
    repo.ultragit(&["status"]).fails(1).says("neither on PATH");
}

#[test]
fn a_client_with_a_short_path_still_reaches_us() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    let commit = repo.git(&["commit", "-m", "Pool"]);
    commit.env("PATH", repo.sandbox.short_path()).ok();
    assert!(repo.note("HEAD").is_some());
}

#[test]
fn idle_calls_are_skipped_but_not_a_commit_at_a_rebase_stop() {
    let main = Repo::ready();
    replace_program(&main, "echo $1 >>log");
    for repo in [&main.worktree("linked"), &main] {
        for name in ["one", "two"] {
            repo.stage_function(name);
            repo.commit(name);
        }
        assert_eq!(take(repo, "log"), "post-commit\npost-commit\n");
        repo.git(&["rebase", "-f", "HEAD~2"]).ok();
        assert_eq!(take(repo, "log"), "post-rewrite\n");
        for todo in ["s/^pick/edit/", "s/$/\\nbreak/"] {
            let editor = format!("perl -pi -e '$. == 1 and {todo}'");
            let rebase = repo.git(&["rebase", "-i", "-f", "HEAD~2"]);
            rebase.env("GIT_SEQUENCE_EDITOR", editor).ok();
            repo.commit("At the stop");
            assert_eq!(take(repo, "log"), "post-commit\n", "{todo}");
            repo.git(&["rebase", "--abort"]).ok();
        }
    }
}
