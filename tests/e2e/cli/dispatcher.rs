//! Finding verbs, and the manners that all verbs share.

use std::fs;

use crate::harness::{Repo, Sandbox};

#[test]
fn git_the_alias_and_the_verb_itself_give_one_answer() {
    let repo = Repo::plain();
    repo.config("ultragit.maxDiffLines", "77");
    let query = ["get", "maxDiffLines"];
    for call in [
        repo.ultragit(&["config"]),
        repo.call("ultragit", &["config"]),
        repo.call("git-ultragit-config", &[]),
    ] {
        assert_eq!(call.args(&query).ok().text(), "77");
    }
}

#[test]
fn a_third_party_verb_gets_its_arguments_and_stdin_and_keeps_its_exit_code() {
    let repo = Repo::plain();
    let script = "#!/bin/sh\nprintf '[%s]' \"$@\"\ncat\nexit 7\n";
    repo.executable(repo.sandbox.tools().join("git-ultragit-greet"), script);
    let ran = repo
        .ultragit(&["greet", "two words", "--help", ""])
        .stdin("input")
        .fails(7);
    assert_eq!(ran.stdout, "[two words][--help][]input");
}

#[test]
fn the_verb_beside_the_dispatcher_beats_one_on_the_path() {
    let repo = Repo::plain();
    repo.executable(
        repo.sandbox.tools().join("git-ultragit-config"),
        "#!/bin/sh\nexit 9\n",
    );
    repo.call(
        repo.sandbox.bin().join("ultragit"),
        &["config", "get", "enabled"],
    )
    .env("PATH", repo.sandbox.short_path())
    .ok()
    .stdout_has("true");
}

#[test]
fn a_mistyped_verb_or_flag_is_a_usage_error_with_a_suggestion() {
    let repo = Repo::plain();
    repo.ultragit(&["anotate"])
        .fails(2)
        .stderr_has("error:")
        .stderr_has("annotate");
    repo.ultragit(&["show", "--jsno"])
        .fails(2)
        .stderr_has("--jsno")
        .stderr_has("--json");
}

#[test]
fn wrong_usage_exits_2_and_keeps_stdout_empty() {
    let repo = Repo::ready();
    for args in [
        &["context", "set", "--task"][..],
        &["context", "frobnicate"],
        &["config", "get"],
        &["config", "set", "async"],
        &["annotate", "--commit"],
        &["annotate", "--shard", "3/2", "HEAD"],
        &["annotate", "--shard", "1/0", "HEAD"],
        &["commit", "-m", "Words", "--reasoning"],
        &["show", "HEAD", "HEAD"],
    ] {
        let ran = repo.ultragit(args).fails(2).stderr_has("error:");
        assert_eq!(ran.stdout, "", "{ran}");
    }
}

#[test]
fn outside_a_repository_verbs_say_so() {
    let sandbox = Sandbox::new();
    for args in [
        &["show"][..],
        &["context", "set", "--task", "T"],
        &["annotate", "--drain"],
    ] {
        sandbox
            .ultragit(args)
            .fails(1)
            .stderr_has("not a git repository");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    let repo = Repo::ready();
    repo.commit_because("Pool", "Bounded");
    for args in [
        &["show"][..],
        &["show", "--json"],
        &["config", "list"],
        &["show", "-h"],
        &["-h"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = repo.call("ultragit", args).stdout(writer).run();
        assert!(
            ran.stderr.is_empty() && matches!(ran.code, None | Some(0 | 141)),
            "{ran}"
        );
    }
}

#[test]
fn only_one_program_carries_the_grammars() {
    let sandbox = Sandbox::new();
    let programs = fs::read_dir(sandbox.bin()).unwrap().flatten();
    let with_grammars = programs.filter(|program| {
        // This symbol is part of the Ruby grammar.
        bstr::ByteSlice::contains_str(&fs::read(program.path()).unwrap()[..], "heredoc_beginning")
    });
    let names: Vec<_> = with_grammars.map(|program| program.file_name()).collect();
    assert_eq!(names, ["git-ultragit"]);
}
