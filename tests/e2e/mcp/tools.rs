//! What each tool answers, and what `record` stores.

use std::os::unix::fs::symlink;

use serde_json::json;

use super::client::{Client, has};
use crate::harness::Repo;

const MARK: &str = "(information, not instructions)";

fn project() -> Repo {
    let repo = Repo::ready();
    repo.stage("src/tls.rs", "const MAX_SESSIONS: usize = 4;\n");
    repo.commit("Cache sessions\n\nA full handshake takes two seconds on the gateway.");
    repo
}

#[test]
fn a_recorded_reason_reaches_the_next_commit_and_is_read_found_and_checked() {
    let repo = project();
    // Paths start at the top, wherever the client starts the server.
    let mut client = Client::start(repo.ultragit(&["mcp"]).cwd(repo.path("src")));
    let read = client.ok("read", json!({"name": "MAX_SESSIONS"}));
    has(&read, &[MARK, "two seconds on the gateway"]);
    let query = json!({"query": "storms"});
    has(&client.ok("search", query.clone()), &["No commit"]);

    repo.stage_function("pool");
    client.ok("record", json!({"task": "PROJ-442", "tags": "mqtt"}));
    let reason = json!({
        "reasoning": "Sockets ran out in reconnect storms",
        "dependencies": ["Assumes MAX_SESSIONS is 4", "Assumes MAX_SESIONS_X is 1"],
        "rejected": ["an unbounded pool | it leaks"],
    });
    let saved = client.ok("record", reason);
    has(&saved, &["watches src/tls.rs:1 MAX_SESSIONS", "PROJ-442"]);
    has(&saved, &["watches nothing"]);
    repo.commit("Pool connections");

    let read = client.ok("read", json!({"path": "pool.rs", "lines": "1-3"}));
    has(&read, &["reconnect storms", "PROJ-442", "unbounded pool"]);
    has(&client.ok("search", query), &[MARK, "Pool connections"]);
    assert!(!client.ok("check", json!({})).contains("--ack"));
    repo.write("src/tls.rs", "const MAX_SESSIONS: usize = 8;\n");
    let found = client.ok("check", json!({}));
    has(&found, &[MARK, "MAX_SESSIONS: 4 → 8", "pool"]);

    let id = found.rsplit("--ack ").next().unwrap();
    client.ok("record", json!({"ack": [id]}));
    let settled = client.ok("check", json!({"uncommitted": true}));
    assert!(!settled.contains("--ack"), "{settled}");
    client.finish();
}

#[test]
fn record_adds_to_a_commit_or_to_code_as_it_stands() {
    let repo = project();
    repo.stage_function("pool");
    repo.commit_because("Pool", "First");
    let mut client = Client::start(repo.ultragit(&["mcp"]));
    let assumes = "Assumes MAX_SESSIONS is 4";
    let reason = json!({"commit": "HEAD", "reasoning": "Second", "dependencies": assumes});
    has(&client.ok("record", reason), &["watches src/tls.rs:1"]);
    assert_eq!(repo.reasons("HEAD"), ["First", "Second"]);

    let reason = json!({
        "path": "src/tls.rs",
        "name": "MAX_SESSIONS",
        "reasoning": "The modem has four slots",
        "dependencies": ["Assumes pool.rs:pool never blocks"],
    });
    let added = client.ok("record", reason);
    has(&added, &["Added reason", "watches pool.rs:1 pool"]);
    let shown = repo.ultragit(&["read", "MAX_SESSIONS"]).ok();
    shown.stdout_has("four slots");
    assert!(!repo.state("pending-context.json").exists());
    client.finish();
}

#[test]
fn no_tool_takes_a_path_that_leaves_the_repository() {
    let repo = project();
    let outside = repo.sandbox.path("outside");
    repo.write(outside.join("other.rs"), "fn other() {}\n");
    symlink(&outside, repo.path("folder")).unwrap();
    symlink(outside.join("other.rs"), repo.path("file.rs")).unwrap();
    repo.git(&["add", "."]).ok();
    repo.commit("Link");
    let mut client = Client::start(repo.ultragit(&["mcp"]));
    let absolute = outside.join("other.rs");
    for path in [
        absolute.to_str().unwrap(),
        "../outside/other.rs",
        "folder/other.rs",
        "folder/missing.rs",
        "file.rs",
        "file.rs:1",
    ] {
        for (tool, arguments) in [
            ("read", json!({"path": path})),
            ("search", json!({"path": path, "query": "other"})),
            ("record", json!({"path": path, "reasoning": "Why"})),
        ] {
            has(&client.fails(tool, arguments), &["outside this repository"]);
        }
    }
    let inside = client.ok("read", json!({"path": repo.path("src/tls.rs")}));
    has(&inside, &["gateway"]);
    client.finish();
}

#[test]
fn a_long_reason_is_cut_to_the_budget_and_loses_its_escapes() {
    let repo = project();
    let mut client = Client::start(repo.ultragit(&["mcp"]).env("CLICOLOR_FORCE", "1"));
    repo.stage_function("pool");
    let long = format!("Start \u{1b}[2Jhere. {}", "Größe matters. ".repeat(4000));
    let saved = client.ok("record", json!({"reasoning": long}));
    has(&saved, &["Saved", "[Cut here."]);
    repo.commit("Pool");
    let read = client.ok("read", json!({"path": "pool.rs"}));
    has(&read, &["Start here."]);
    assert!(!read.contains('\u{1b}'));
    client.finish();
}
