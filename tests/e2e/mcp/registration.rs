//! `init --agent CLIENT --mcp`, and its reversal.

use serde_json::{Value, json};

use crate::harness::Repo;

const CLIENTS: &str = "claude,codex,gemini,opencode,cursor,copilot";
const FILES: [&str; 4] = [
    ".mcp.json",
    ".codex/config.toml",
    ".gemini/settings.json",
    "opencode.json",
];

fn register(repo: &Repo) {
    repo.ultragit(&["init", "--agent", CLIENTS, "--mcp"]).ok();
}

fn settings(repo: &Repo, file: &str) -> Value {
    serde_json::from_str(&repo.read(file)).unwrap()
}

#[test]
fn new_files_stay_out_of_git_status_and_go_with_uninstall() {
    let repo = Repo::plain().seeded();
    repo.ultragit(&["init", "--mcp"]).fails(2).says("--agent");
    let dry = repo.ultragit(&["init", "--agent", CLIENTS, "--mcp", "--dry-run"]);
    dry.ok().says("Would register the MCP server for Codex");
    assert!(!repo.path(".mcp.json").exists());

    register(&repo);
    for file in [".mcp.json", ".gemini/settings.json", ".cursor/mcp.json"] {
        let entry = &settings(&repo, file)["mcpServers"]["ultragit"];
        assert_eq!(entry["command"], "git");
        assert_eq!(entry["args"], json!(["ultragit", "mcp"]));
    }
    let command = &settings(&repo, "opencode.json")["mcp"]["ultragit"]["command"];
    assert_eq!(*command, json!(["git", "ultragit", "mcp"]));
    assert!(repo.read(FILES[1]).starts_with("[mcp_servers.ultragit]\n"));
    assert_eq!(repo.git(&["status", "--porcelain"]).ok().stdout, "");

    let status = || repo.ultragit(&["status"]).ok();
    status().says("is registered for Gemini CLI");
    repo.git(&["clean", "-fdx"]).ok();
    status().says("is not registered for Claude Code");
    register(&repo);
    register(&repo);
    status().never_says("not registered");
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(repo.git(&["clean", "-ndx"]).ok().stdout, "");
}

#[test]
fn the_users_settings_come_back_byte_for_byte() {
    let repo = Repo::plain().seeded();
    let texts = [
        "{\"mcpServers\":{\"db\":{\"command\":\"db\"}}}",
        "# Mine\r\nmodel = \"x\"\r\n[mcp_servers.db]\r\ncommand = \"db\" # No line end",
        "\u{feff}{\r\n\t// Mine\r\n\t\"theme\": \"dark\",\r\n}\r\n",
        "{ \"mcp\": {} }",
    ];
    for (file, text) in FILES.into_iter().zip(texts) {
        repo.write(file, text);
    }
    register(&repo);
    let status = repo.ultragit(&["status"]).ok();
    assert_eq!(status.stdout.matches("is registered").count(), 6);
    let servers = &settings(&repo, ".mcp.json")["mcpServers"];
    assert_eq!(servers["db"]["command"], "db");
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(FILES.map(|file| repo.read(file)), texts);
}

#[test]
fn what_the_user_adds_later_outlives_uninstall() {
    let repo = Repo::plain().seeded();
    repo.write(FILES[1], "# Mine\n");
    register(&repo);
    let more = "\"mcpServers\": {\"db\": {\"command\": \"db\"},";
    repo.write(
        FILES[0],
        repo.read(FILES[0]).replace("\"mcpServers\": {", more),
    );
    repo.write(FILES[1], repo.read(FILES[1]) + "[mcp_servers.db]\nx = 1\n");
    repo.ultragit(&["uninstall"]).ok();
    let left = json!({"mcpServers": {"db": {"command": "db"}}});
    assert_eq!(settings(&repo, FILES[0]), left);
    let toml = repo.read(FILES[1]);
    assert!(toml.contains("[mcp_servers.db]") && toml.contains("# Mine"));
    assert!(!toml.contains("ultragit"), "{toml}");
}

#[test]
fn a_tracked_file_a_broken_one_and_the_users_own_entry_are_left_alone() {
    let repo = Repo::plain().seeded();
    let own = r#"{"mcp": {"ultragit": {"type": "local", "command": ["mine"]}}}"#;
    repo.stage(".mcp.json", "{}\n");
    repo.write("opencode.json", own);
    repo.write(".codex/config.toml", "model = ");
    let init = || repo.ultragit(&["init", "--agent", CLIENTS, "--mcp"]);
    init().fails(1).says("not valid TOML");
    assert!(!repo.path(".gemini").exists());

    repo.write(".codex/config.toml", "");
    init().ok().says("is tracked by git").says("\"mcpServers\"");
    repo.ultragit(&["uninstall"]).ok();
    assert_eq!(repo.read(".mcp.json"), "{}\n");
    assert_eq!(repo.read("opencode.json"), own);
}
