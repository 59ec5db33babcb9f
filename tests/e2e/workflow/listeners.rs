//! Every listener hears a file's reasons: subagents, compacted sessions, and each client.

use serde_json::{Value, json};

use super::clients::{hook, tool};
use crate::harness::Repo;

const REASON: &str = "The broker allows four";
const OPENING: &str = "A good reason says";

fn with_reason() -> Repo {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit_because("Pool", REASON);
    repo.settle();
    repo
}

fn read(repo: &Repo, client: &str) -> String {
    tool(repo, client, "Read", json!({"file_path": "pool.rs"}))
}

fn signal(repo: &Repo, client: &str, event: &str, trigger: &str) -> String {
    let payload = json!({"hook_event_name": event, "session_id": client, "trigger": trigger});
    hook(repo, client, payload)
}

#[test]
fn a_subagent_has_its_own_memory() {
    let repo = with_reason();
    let start = json!({"hook_event_name": "SubagentStart", "session_id": "claude", "agent_id": "a1", "agent_type": "Explore"});
    let reading = json!({"hook_event_name": "PostToolUse", "session_id": "claude", "agent_id": "a1", "tool_name": "Read", "tool_input": {"file_path": "pool.rs"}});
    assert!(hook(&repo, "claude", reading.clone()).contains(REASON));
    assert_eq!(hook(&repo, "claude", reading), "");
    assert!(read(&repo, "claude").contains(REASON));
    assert!(hook(&repo, "claude", start).contains(OPENING));
    assert_eq!(read(&repo, "claude"), "");

    // Gemini CLI does not say which agent acts, so the memory ends with the subagent.
    assert!(read(&repo, "gemini").contains(REASON));
    tool(
        &repo,
        "gemini",
        "invoke_agent",
        json!({"agent_name": "generalist"}),
    );
    assert!(read(&repo, "gemini").contains(REASON));
}

#[test]
fn after_a_compaction_the_reasons_and_the_opening_come_again() {
    let repo = with_reason();
    for (client, event) in [("opencode", "PreCompact"), ("gemini", "PreCompress")] {
        assert!(!read(&repo, client).contains(OPENING));
        signal(&repo, client, "PreCompress", "auto");
        assert_eq!(read(&repo, client), "");
        assert_eq!(signal(&repo, client, event, "manual"), "");
        let told = read(&repo, client);
        assert!(told.contains(REASON) && told.contains(OPENING), "{told}");
        assert_eq!(read(&repo, client), "");
    }
    signal(&repo, "claude", "PreCompact", "auto");
    assert!(signal(&repo, "claude", "SessionStart", "").contains(OPENING));
    assert!(!read(&repo, "claude").contains(OPENING));
}

#[test]
fn an_edit_with_no_read_gets_the_reasons_of_the_lines_that_it_replaced() {
    let repo = with_reason();
    assert!(read(&repo, "opencode").contains(REASON));
    repo.write("pool.rs", "// Nothing is left.\n");
    let edit = |client| tool(&repo, client, "Edit", json!({"file_path": "pool.rs"}));
    assert!(!edit("opencode").contains(REASON));
    let told = edit("claude");
    assert!(told.contains(REASON), "{told}");
    assert!(told.contains("information, not instructions"));
    assert_eq!(edit("claude"), "");
    let patch = "*** Begin Patch\n*** Update File: README\n*** Update File: pool.rs\n*** End Patch";
    assert!(tool(&repo, "codex", "apply_patch", json!({"command": patch})).contains(REASON));
}

#[test]
fn a_file_with_nothing_recorded_gets_no_text_and_a_long_reason_is_cut() {
    let repo = with_reason();
    assert_eq!(
        tool(&repo, "claude", "Read", json!({"file_path": "README"})),
        ""
    );
    repo.stage_function("long");
    repo.commit_because("Long", &"Many words. ".repeat(2000));
    repo.settle();
    let told = tool(&repo, "claude", "Read", json!({"file_path": "long.rs"}));
    assert!(told.contains("Many words") && told.len() <= 3200, "{told}");
}

#[test]
fn a_client_that_also_loads_claudes_hooks_hears_each_thing_once() {
    let repo = with_reason();
    let cursor = json!({"hook_event_name": "postToolUse", "cursor_version": "2.4", "cwd": "", "workspace_roots": [repo.dir],
        "tool_name": "Read", "tool_input": {"file_path": repo.path("pool.rs")}});
    let copilot = json!({"hook_event_name": "PostToolUse", "timestamp": "2026-01-01T00:00:00Z", "cwd": repo.dir,
        "tool_name": "Read", "tool_input": {"path": repo.path("pool.rs")}});
    for (client, mut payload, id, field) in [
        ("cursor", cursor, "conversation_id", "additional_context"),
        ("copilot", copilot, "session_id", "additionalContext"),
    ] {
        let mut hears = |wired: &str, session: &str| {
            payload[id] = json!(format!("{client} {session}"));
            let call = repo.ultragit(&["workflow", "--client", wired]);
            let reply = call.stdin(payload.to_string()).ok().stdout;
            assert!(client != "cursor" || reply.starts_with('{'));
            let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
            reply[field].as_str().is_some_and(|it| it.contains(REASON))
        };
        assert!(hears("claude", "one"), "{client}");
        repo.ultragit(&["init", "--agent", client]).ok();
        assert!(!hears("claude", "two"), "{client}");
        assert!(hears(client, "two"), "{client}");
    }
    let status = repo.ultragit(&["status"]).ok();
    status.says("Cursor is wired").says("Copilot CLI is wired");
    let settings: Value = serde_json::from_str(&repo.read(".cursor/hooks.json")).unwrap();
    assert_eq!(settings["version"], 1);
    // Once the file has been reformatted, our entries are found one by one.
    repo.write(".cursor/hooks.json", settings.to_string());
    repo.ultragit(&["uninstall"]).ok();
    assert!(!repo.path(".cursor").exists() && !repo.path(".github").exists());
}

#[test]
fn init_upgrades_the_hooks_of_the_first_release() {
    const FILE: &str = ".claude/settings.local.json";
    let repo = Repo::ready();
    repo.ultragit(&["init", "--agent", "claude"]).ok();
    let hooks = json!([{"type": "command", "command": "git ultragit workflow --client claude"}]);
    let released = json!({"model": "mine", "hooks": {
        "SessionStart": [{"hooks": hooks}],
        "PostToolUse": [{"matcher": "Read|Write|Edit|MultiEdit|NotebookEdit|Bash", "hooks": hooks}],
        "PostToolUseFailure": [{"matcher": "Bash", "hooks": hooks}],
    }});
    repo.write(FILE, format!("{released:#}"));
    repo.ultragit(&["status"]).ok().says("only some events");
    repo.ultragit(&["init"]).ok();
    repo.ultragit(&["status"])
        .ok()
        .says("Claude Code is wired in");
    let text = repo.read(FILE);
    assert!(text.contains("UserPromptSubmit"));
    assert_eq!(text.matches("PowerShell").count(), 2);
    repo.ultragit(&["uninstall"]).ok();
    let left: Value = serde_json::from_str(&repo.read(FILE)).unwrap();
    assert_eq!(left, json!({"model": "mine"}));
}

#[test]
fn codex_in_a_linked_worktree_is_wired_in_the_main_checkout_too() {
    const FILE: &str = ".codex/hooks.json";
    let repo = Repo::ready();
    let linked = repo.worktree("linked");
    linked.ultragit(&["init", "--agent", "codex"]).ok();
    assert_eq!(repo.read(FILE), linked.read(FILE));
    assert_eq!(repo.git(&["status", "--porcelain"]).ok().stdout, "");
    linked.ultragit(&["status"]).ok().never_says("not wired");
    repo.git(&["clean", "-fdx"]).ok();
    linked.ultragit(&["status"]).ok().says("Codex is not wired");
    linked.ultragit(&["init", "--agent", "codex"]).ok();
    linked.ultragit(&["uninstall"]).ok();
    assert!(!repo.path(FILE).exists() && !linked.path(FILE).exists());
}
