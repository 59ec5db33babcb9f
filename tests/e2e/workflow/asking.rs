//! What an agent is asked to do: give a bare commit its reason, and commit earlier work by itself.

use serde_json::json;

use super::clients::{hook, shell, tool};
use crate::harness::{Repo, git_at_least};

const COMMIT: &str = "git add -A && git commit -m 'Add it'";

fn prompt(repo: &Repo) {
    let payload = json!({"hook_event_name": "UserPromptSubmit", "session_id": "claude", "prompt": "A private wish"});
    assert_eq!(hook(repo, "claude", payload), "");
}

fn write(repo: &Repo, file: &str, text: &str) -> String {
    repo.write(file, text);
    tool(repo, "claude", "Write", json!({"file_path": file}))
}

/// Runs the line of the text that starts with these words.
fn run_printed(repo: &Repo, told: &str, start: &str) {
    let command = told.lines().find(|line| line.trim().starts_with(start));
    repo.call("sh", &["-ec", command.expect(told)]).ok();
}

#[test]
fn a_bare_commit_is_asked_about_once_with_a_command_that_works() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit("Add the pool");
    assert_eq!(shell(&repo, "git log"), "");
    let told = shell(&repo, COMMIT);
    assert!(told.contains("(Add the pool) has no reason"), "{told}");
    assert_eq!(shell(&repo, COMMIT), "");
    assert_eq!(tool(&repo, "codex", "Bash", json!({"command": COMMIT})), "");
    run_printed(&repo, &told, "git ultragit annotate");
    assert_eq!(repo.reasons("HEAD"), ["what you found out"]);

    for name in ["cache", "queue"] {
        repo.stage_function(name);
        repo.commit(name);
    }
    assert_eq!(shell(&repo, COMMIT).matches("has no reason").count(), 2);
    repo.git(&["commit", "-q", "--amend", "-m", "Reworded"])
        .ok();
    repo.settle();
    assert_eq!(shell(&repo, "git commit --amend -m Reworded"), "");
}

#[test]
fn no_question_follows_a_commit_that_is_explained_trivial_or_the_users() {
    let repo = Repo::ready();
    let held = repo.hold_worker();
    repo.stage_function("queued");
    repo.commit_because("Queued", "The broker allows four");
    let payload = json!({"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": COMMIT}});
    let call = repo.ultragit(&["workflow", "--client", "claude"]);
    assert_eq!(call.stdin(payload.to_string()).ok().stdout, "");
    drop(held);
    repo.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(shell(&repo, COMMIT), "");
    for (name, message) in [
        (
            "body",
            "Pool\n\nWe ran out of sockets in a storm, because each call opened one.",
        ),
        ("fixup", "fixup! Pool"),
    ] {
        repo.stage_function(name);
        repo.commit(message);
        assert_eq!(shell(&repo, COMMIT), "", "{name}");
    }
    repo.stage("README", "The project\n");
    repo.commit("Reword");
    assert_eq!(shell(&repo, COMMIT), "");
    repo.stage_function("users");
    repo.commit("By the user");
    prompt(&repo);
    assert_eq!(shell(&repo, COMMIT), "");
}

#[test]
fn a_commit_through_powershell_is_seen() {
    let repo = Repo::ready();
    repo.stage_function("src/pool");
    repo.commit("Add the pool");
    let command = "Set-Location .\\src\\; & git.exe `\n commit -m @'\nIt's new\n'@";
    let told = tool(&repo, "claude", "PowerShell", json!({"command": command}));
    assert!(told.contains("has no reason"), "{told}");
}

#[test]
fn edits_that_leave_the_last_turns_work_alone_bring_its_command() {
    let repo = Repo::ready();
    repo.write("scratch.env", "mine\n");
    prompt(&repo);
    write(&repo, "README", "A fine project\n");
    write(&repo, "it's new.txt", "first\n");
    prompt(&repo);
    let told = write(&repo, "later.txt", "second\n");
    assert!(told.contains("before the latest prompt"), "{told}");
    assert!(!write(&repo, "more.txt", "third\n").contains("latest prompt"));
    run_printed(&repo, &told, "git update-index");
    let status = repo.git(&["status", "--porcelain"]).ok().stdout;
    assert_eq!(status, "?? later.txt\n?? more.txt\n?? scratch.env\n");
    repo.settle();
    repo.call("grep", &["-r", "private wish", ".git"]).fails(1);
}

#[test]
fn a_turn_that_goes_on_with_the_earlier_work_is_left_in_peace() {
    let repo = Repo::ready();
    prompt(&repo);
    write(&repo, "first.txt", "first\n");
    prompt(&repo);
    assert_eq!(write(&repo, "first.txt", "first, improved\n"), "");
    assert!(!write(&repo, "later.txt", "second\n").contains("latest prompt"));
}

#[test]
fn a_plain_commit_in_geminis_shell_gets_its_note_where_git_has_config_hooks() {
    let repo = Repo::ready();
    repo.ultragit(&["init", "--agent", "gemini"]).ok();
    let has_file = repo.git_dir.join("hooks/post-commit").exists();
    assert_eq!(has_file, !git_at_least(2, 54));
    repo.stage_function("pool");
    repo.git(&["-c", "core.hooksPath=", "commit", "-qm", "Pool"])
        .ok();
    repo.settle();
    assert_eq!(repo.raw_note("HEAD").is_some(), git_at_least(2, 54));
}
