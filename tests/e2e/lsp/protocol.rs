//! The server's life cycle, and messages that break the protocol.

use serde_json::{Value, json};

use super::editor::Editor;
use super::{SETTINGS, project, settings};
use crate::harness::Sandbox;

#[test]
fn it_keeps_to_the_life_cycle() {
    let sandbox = Sandbox::new();
    let mut editor = Editor::connect(&sandbox);
    let error = |editor: &mut Editor, method: &str| {
        editor.request(method, Value::Null)["error"]["code"].clone()
    };
    assert_eq!(error(&mut editor, "textDocument/hover"), -32002);
    let greeting = editor.ask("initialize", json!({"capabilities": {}}));
    assert_eq!(greeting["capabilities"]["hoverProvider"], true);
    assert_eq!(error(&mut editor, "textDocument/rename"), -32601);
    assert_eq!(error(&mut editor, "textDocument/hover"), -32602);
    editor.ask("shutdown", Value::Null);
    assert_eq!(error(&mut editor, "textDocument/hover"), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));

    let mut editor = Editor::start(&sandbox);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(1));

    let mut editor = Editor::start(&sandbox);
    editor.send_bytes(b"Content-Length: 18446744073709551615\r\n\r\n{");
    editor.hang_up();
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn it_goes_on_after_malformed_messages() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &settings(25));
    for bytes in [
        &b"Content-Length: 3\r\n\r\n{{{"[..],
        b"Content-Length: 2\r\n\r\n\xff\xfe",
        b"Content-Length: 2\r\n\r\n[]",
        b"Content-Length: many\r\n\r\n{}",
        b"no header\n\n",
    ] {
        editor.send_bytes(bytes);
        assert!(editor.hover(&file, 2).contains("gateway"));
    }
    editor.notify("textDocument/didOpen", json!({"textDocument": 7}));
    editor.notify("textDocument/didChange", json!([]));
    let command = json!({"command": "ultragit.acknowledge", "arguments": [1]});
    let response = editor.request("workspace/executeCommand", command);
    assert_eq!(response["error"]["code"], -32602);
    assert!(editor.hover(&file, 2).contains("gateway"));
}
