//! Both generations of the protocol, and requests that are wrong.

use serde_json::{Value, json};

use super::client::{Client, has, meta};
use crate::harness::{Repo, Sandbox};

fn tool_names(response: &Value) -> Vec<&str> {
    let tools = response["result"]["tools"].as_array().unwrap();
    Vec::from_iter(tools.iter().map(|tool| tool["name"].as_str().unwrap()))
}

#[test]
fn a_current_client_needs_no_handshake_and_an_older_one_gets_its_version() {
    let repo = Repo::plain();
    let mut client = Client::start(repo.ultragit(&["mcp"]));
    let current = json!({"_meta": meta("2026-07-28")});
    let found = client.request("server/discover", current.clone());
    let versions = json!(["2026-07-28", "2025-11-25"]);
    assert_eq!(found["result"]["supportedVersions"], versions);
    let listed = client.request("tools/list", current.clone());
    assert_eq!(tool_names(&listed), ["read", "search", "check", "record"]);
    assert_eq!(listed["result"]["resultType"], "complete");
    assert_eq!(client.request("ping", current)["error"]["code"], -32601);

    let refused = client.request("tools/list", json!({"_meta": meta("2099-01-01")}));
    assert_eq!(refused["error"]["code"], -32022);
    assert_eq!(refused["error"]["data"]["supported"], versions);
    let unversioned = client.request("tools/list", json!({}));
    assert_eq!(unversioned["error"]["code"], -32602);

    for (wanted, agreed) in [("2025-06-18", "2025-06-18"), ("2099-01-01", "2025-11-25")] {
        let opened = client.request("initialize", json!({"protocolVersion": wanted}));
        assert_eq!(opened["result"]["protocolVersion"], agreed);
    }
    client.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#);
    assert_eq!(client.request("ping", json!({}))["result"], json!({}));
    let older = client.request("tools/list", json!({}));
    assert_eq!(older["result"], json!({"tools": listed["result"]["tools"]}));
    client.finish();
}

#[test]
fn a_wrong_request_gets_an_error_and_the_server_goes_on() {
    let repo = Repo::plain().seeded();
    let mut client = Client::start(repo.ultragit(&["mcp"]).env("ULTRAGIT_LOG", "debug"));
    let deep = "[".repeat(100_000);
    let lines: [(&[u8], i32); 6] = [
        (b"{\"jsonrpc\":", -32700),
        (b"\xff\xfe", -32700),
        (deep.as_bytes(), -32700),
        (b"[]", -32600),
        (br#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600),
        (br#"{"id":1,"method":"ping"}"#, -32600),
    ];
    for (line, code) in lines {
        assert_eq!(client.exchange(line)["error"]["code"], code);
    }
    let params = json!({"name": "delete", "_meta": meta("2026-07-28")});
    let unknown = client.request("tools/call", params.clone());
    assert_eq!(unknown["error"]["code"], -32602);
    assert_eq!(client.request("nap", params)["error"]["code"], -32601);

    let padded = |mebibytes: usize| {
        let padding = "x".repeat(mebibytes << 20);
        format!(r#"{{"jsonrpc":"2.0","method":"ping","params":{{"a":"{padding}"}},"id":7}}"#)
    };
    for (mebibytes, id) in [(1, json!(7)), (33, Value::Null)] {
        let refused = client.exchange(padded(mebibytes));
        assert_eq!(refused["id"], id);
        has(&refused["error"].to_string(), &["limit of 1 MiB"]);
    }

    for (tool, arguments, why) in [
        ("read", json!({}), "give a 'path'"),
        ("read", json!({"path": ["README"]}), "must be a string"),
        ("read", json!({"path": "README", "lines": "9-2"}), "10-25"),
        ("read", json!({"path": "gone.rs"}), "does not exist"),
        ("search", json!({"query": "a", "limit": 0}), "from 1"),
        ("check", json!({"range": "--output=x"}), "dash"),
        ("record", json!({"reason": "Typo"}), "takes task, reasoning"),
        ("record", json!({"reasoning": " "}), "nothing to record"),
        (
            "record",
            json!({"task": "T", "commit": "HEAD", "path": "README"}),
            "not both",
        ),
    ] {
        has(&client.fails(tool, arguments), &[why]);
    }
    client.send("\r");
    let ping = "\u{feff}{\"jsonrpc\":\"2.0\",\"id\":8,\"method\":\"ping\"}\r";
    assert_eq!(client.exchange(ping)["result"], json!({}));
    client.ok("read", json!({"path": "README", "name": null, "lines": 1}));
    client.finish();
}

#[test]
fn outside_a_repository_each_call_says_so_until_there_is_one() {
    let sandbox = Sandbox::new();
    let folder = sandbox.path("later");
    std::fs::create_dir(&folder).unwrap();
    let mut client = Client::start(sandbox.ultragit(&["mcp"]).cwd(&folder));
    let arguments = json!({"path": "README"});
    has(&client.fails("read", arguments.clone()), &["repository"]);
    sandbox.git(&["init", "-q"]).cwd(&folder).ok();
    Repo::at(&sandbox, folder).seeded();
    client.ok("read", arguments);
    client.finish();
}
