//! `init --agent`, and `workflow --client` as each client's hooks call it.

use serde_json::{Value, json};

use super::pull_requests::{open_request, pushed, subscription};
use crate::harness::{Repo, Sandbox, wait_until};

const CLAUDE: &str = ".claude/settings.local.json";
const COMMAND: &str = "git ultragit workflow --client claude";

/// What reaches the model.
pub fn hook(repo: &Repo, client: &str, mut payload: Value) -> String {
    payload["cwd"] = json!(repo.dir);
    let call = repo.ultragit(&["workflow", "--client", client]);
    let outcome = call.stdin(payload.to_string()).ok();
    assert_eq!(outcome.stderr, "");
    if outcome.stdout.is_empty() {
        return String::new();
    }
    let reply = &outcome.json()["hookSpecificOutput"];
    assert_eq!(reply["hookEventName"], payload["hook_event_name"]);
    reply["additionalContext"].as_str().unwrap().to_owned()
}

pub fn tool(repo: &Repo, client: &str, name: &str, input: Value) -> String {
    let event = if client == "gemini" {
        "AfterTool"
    } else {
        "PostToolUse"
    };
    let payload = json!({"hook_event_name": event, "session_id": client, "tool_name": name, "tool_input": input});
    hook(repo, client, payload)
}

pub fn shell(repo: &Repo, command: &str) -> String {
    tool(repo, "claude", "Bash", json!({"command": command}))
}

fn wire(repo: &Repo) {
    repo.ultragit(&["init", "--agent", "claude"]).ok();
}

#[test]
fn status_notices_when_a_clean_has_unwired_a_client() {
    let repo = Repo::ready();
    wire(&repo);
    let status = || repo.ultragit(&["status"]).ok();
    status().stdout_has("Claude Code is wired in");
    repo.git(&["clean", "-fdx"]).ok();
    status()
        .stderr_has("is not wired")
        .stderr_has("git ultragit init --agent claude");
    wire(&repo);
    status().stdout_has("Claude Code is wired in");
}

#[test]
fn each_client_hears_the_state_a_files_reasons_once_and_nothing_of_a_new_file() {
    let repo = Repo::ready();
    repo.stage_function("src/pool");
    repo.commit_because("Pool", "The broker allows four");
    repo.settle();
    let file = repo.path("src/pool.rs");
    let patch = "*** Begin Patch\n*** Add File: codex.txt\n+x\n*** End Patch";
    let clients = [
        (
            "claude",
            "Read",
            json!({"file_path": file}),
            "Write",
            json!({"file_path": "claude.txt"}),
        ),
        (
            "gemini",
            "read_file",
            json!({"file_path": "src/pool.rs"}),
            "replace",
            json!({"file_path": "gemini.txt"}),
        ),
        (
            "opencode",
            "read",
            json!({"filePath": file}),
            "edit",
            json!({"filePath": "opencode.txt"}),
        ),
        (
            "codex",
            "Bash",
            json!({"command": "sed -n 1,9p src/pool.rs"}),
            "apply_patch",
            json!({"command": patch}),
        ),
    ];
    for (client, read, reading, edit, editing) in clients {
        let start = json!({"hook_event_name": "SessionStart", "session_id": client});
        assert!(hook(&repo, client, start).contains("Branch main"));
        let told = tool(&repo, client, read, reading.clone());
        assert!(told.contains("The broker allows four"), "{client}: {told}");
        assert_eq!(tool(&repo, client, read, reading), "");
        let name = format!("{client}.txt");
        repo.write(&name, "x\n");
        assert_eq!(tool(&repo, client, edit, editing), "", "{client}");
        std::fs::remove_file(repo.path(name)).unwrap();
    }
}

#[test]
fn a_push_subscribes_however_the_command_is_written() {
    let (repo, origin) = pushed();
    open_request(&repo, &origin, "pull/7");
    for command in [
        "git status",
        "git stash push",
        "echo 'done; git push' # && git push",
        "git commit -m \"then git push\"",
        "cat <<EOF >notes\ngit push\nEOF",
        "gh pr list",
        "echo \"unclosed",
    ] {
        assert_eq!(shell(&repo, command), "", "{command}");
    }
    assert_eq!(subscription(&repo), None);
    for command in [
        "git push",
        "git add -A&&git commit -m 'a; b'&&git push -u origin HEAD 2>&1 | tail -3",
        "git commit -m \"$(cat <<'EOF'\nIt's 5\" wide\nEOF\n)\" && git push",
        "(cd .. && GIT_TRACE=1 timeout 60 /usr/bin/git -C repo -c a.b=c push)",
        "bash -lc 'git \\\n push'",
        "gh pr create --fill",
        "url=$(glab mr create --fill)",
    ] {
        assert!(
            shell(&repo, command).contains("📡 Subscribed to PR #7"),
            "{command}"
        );
    }
    assert_eq!(subscription(&repo).unwrap(), "7");
}

#[test]
fn a_command_that_leaves_git_stuck_brings_the_way_out() {
    let repo = Repo::ready();
    repo.git(&["branch", "other"]).ok();
    for branch in ["main", "other"] {
        repo.git(&["switch", "-q", branch]).ok();
        repo.stage("README", branch);
        repo.commit(branch);
    }
    repo.git(&["rebase", "main"]).fails(1);
    let input = json!({"command": "git rebase main"});
    let failed =
        json!({"hook_event_name": "PostToolUseFailure", "tool_name": "Bash", "tool_input": input});
    assert!(hook(&repo, "claude", failed).contains("git rebase --abort"));
    repo.write("other.txt", "text\n");
    let told = shell(&repo, "git status; cat README other.txt");
    assert_eq!(told.matches("git rebase --abort").count(), 1, "{told}");
}

#[test]
fn notes_follow_a_push_that_ran_no_git_hooks() {
    let (repo, origin) = pushed();
    repo.ultragit(&["sync", "enable"]).ok();
    repo.stage_function("pool");
    let commit = repo.commit_because("Pool", "Bounded");
    repo.settle();
    repo.git(&["-c", "core.hooksPath=/dev/null", "push", "-q"])
        .ok();
    tool(
        &repo,
        "gemini",
        "run_shell_command",
        json!({"command": "git push"}),
    );
    wait_until("the note is published", || {
        origin.raw_note(&commit).is_some()
    });
}

#[test]
fn a_hook_never_fails_and_is_silent_where_it_has_no_business() {
    let start = r#"{"hook_event_name": "SessionStart"}"#;
    let args = ["workflow", "--client", "claude"];
    let outside = Sandbox::new().ultragit(&args).stdin(start).ok();
    assert_eq!(outside.stdout + &outside.stderr, "");

    let repo = Repo::ready();
    for input in [
        "",
        "{",
        "[]",
        r#"{"hook_event_name": "PostToolUse", "tool_input": 1}"#,
    ] {
        assert_eq!(repo.ultragit(&args).stdin(input).ok().stdout, "");
    }
    let visited = repo.sandbox.repo("visited", &[]).seeded();
    let input = json!({"file_path": visited.path("README")});
    assert_eq!(tool(&repo, "claude", "Read", input), "");
    repo.config("ultragit.enabled", "false");
    assert_eq!(repo.ultragit(&args).stdin(start).ok().stdout, "");
}

#[test]
fn wiring_shows_in_no_status_repeats_harmlessly_and_leaves_no_trace() {
    let repo = Repo::plain().seeded();
    let snapshot = || {
        let list = "find . -name .git -prune -o -print -type f -exec cat {} +; cat .git/config .git/info/exclude; ls .git/hooks";
        repo.call("sh", &["-c", list]).ok().stdout
    };
    let before = snapshot();
    let init = [
        "init",
        "--agent",
        "claude,codex,cursor,copilot",
        "--agent",
        "Gemini,opencode",
    ];
    repo.ultragit(&init)
        .arg("--dry-run")
        .ok()
        .says("Would wire Codex");
    repo.ultragit(&["init", "--agent", "other"])
        .fails(2)
        .says("opencode");
    assert_eq!(snapshot(), before);

    repo.ultragit(&init).ok();
    let settings: Value = serde_json::from_str(&repo.read(CLAUDE)).unwrap();
    assert_eq!(
        settings["hooks"]["SessionStart"][0]["hooks"][0]["command"],
        COMMAND
    );
    assert_eq!(repo.git(&["config", "ultragit.atomic"]).ok().text(), "warn");
    let wired = snapshot();
    repo.ultragit(&init).ok().says("OpenCode is already wired");
    assert_eq!(snapshot(), wired);
    for mode in ["ephemeral", "direct"] {
        repo.ultragit(&["init", "--mode", mode]).ok();
        assert_eq!(repo.git(&["status", "--porcelain"]).ok().stdout, "");
    }
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(snapshot(), before);
}

#[test]
fn the_users_settings_come_back_byte_for_byte() {
    let repo = Repo::plain().seeded();
    repo.config("ultragit.atomic", "off");
    for text in [
        "",
        "{}",
        r#"{"hooks":{"PreCompact":[],"UserPromptSubmit":[{"hooks":[{"command":"log"}]}]}}"#,
        r#"{"z":1,"hooks":{"PostToolUse":[{"hooks":[{"command":"lint"}]}],"SessionStart":[]}}"#,
        "\u{feff}{\r\n\t// mine\r\n\t\"z\": 1.0,\r\n\t\"hooks\": {}\r\n}\r\n",
    ] {
        repo.write(CLAUDE, text);
        wire(&repo);
        let wired = repo.read(CLAUDE);
        assert_eq!(wired.matches(COMMAND).count(), 8, "{wired}");
        assert_eq!(
            wired.replace("\r\n", "").contains('\n'),
            !text.contains('\r')
        );
        let plain = wired.replace("// mine", "").replace('\u{feff}', "");
        serde_json::from_str::<Value>(&plain).unwrap();
        assert_eq!(repo.git(&["config", "ultragit.atomic"]).ok().text(), "off");
        repo.ultragit(&["uninstall"]).ok();
        assert_eq!(repo.read(CLAUDE), text);
    }
}

#[test]
fn what_the_client_added_since_outlives_uninstall() {
    let repo = Repo::plain().seeded();
    wire(&repo);
    let mut settings: Value = serde_json::from_str(&repo.read(CLAUDE)).unwrap();
    settings["model"] = json!("mine");
    let hooks = settings["hooks"]["PostToolUse"][0]["hooks"].as_array_mut();
    hooks.unwrap().push(json!({"command": "lint"}));
    repo.write(CLAUDE, settings.to_string());
    repo.ultragit(&["uninstall"]).ok();
    let left: Value = serde_json::from_str(&repo.read(CLAUDE)).unwrap();
    assert_eq!(left["model"], "mine");
    assert_eq!(left["hooks"].as_object().unwrap().len(), 1);
    assert_eq!(
        left["hooks"]["PostToolUse"][0]["hooks"],
        json!([{"command": "lint"}])
    );
}

#[test]
fn broken_settings_are_refused_and_tracked_ones_get_a_snippet() {
    let repo = Repo::plain().seeded();
    let init = ["init", "--agent", "claude"];
    for (text, cause) in [
        ("{\"a\": ", "not valid JSON"),
        ("{\"hooks\": []}", "hooks is not"),
    ] {
        repo.write(CLAUDE, text);
        repo.ultragit(&init).fails(1).says(CLAUDE).says(cause);
        assert_eq!(repo.read(CLAUDE), text);
        assert!(!repo.git_dir.join("hooks/post-commit").exists());
    }
    repo.stage(CLAUDE, "{}\n");
    repo.ultragit(&init).ok().says("is tracked").says(COMMAND);
    assert_eq!(repo.read(CLAUDE), "{}\n");
}
