//! A client of the protocol, with as much of an editor as the tests need.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::Path;
use std::process::Child;
use std::sync::mpsc::{self, Receiver};

use lsp_server::Message;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::harness::{Sandbox, TIMEOUT};

pub struct Editor {
    server: Child,
    incoming: Receiver<Value>,
    last_id: i64,
    /// The diagnostics that stand now, by URI.
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// Every request and notification that the server has sent.
    pub heard: Vec<Value>,
}

pub fn uri(path: &Path) -> String {
    let parts = path.to_str().unwrap().split('/');
    let parts = parts.map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string());
    let path = Vec::from_iter(parts).join("/");
    let unreserved = [("%2E", "."), ("%2D", "-"), ("%5F", "_")];
    (unreserved.iter()).fold(format!("file://{path}"), |uri, (a, b)| uri.replace(a, b))
}

impl Editor {
    /// Starts the server outside any repository, and does not greet it.
    pub fn connect(sandbox: &Sandbox) -> Self {
        let mut server = sandbox.ultragit(&["lsp", "--stdio"]).converse();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, incoming) = mpsc::channel();
        std::thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut output) {
                let _ = sender.send(serde_json::to_value(message).unwrap());
            }
        });
        Self {
            server,
            incoming,
            last_id: 0,
            diagnostics: BTreeMap::new(),
            heard: Vec::new(),
        }
    }

    pub fn start(sandbox: &Sandbox) -> Self {
        let mut editor = Self::connect(sandbox);
        let capabilities = json!({"workspace": {"codeLens": {"refreshSupport": true}}});
        editor.ask("initialize", json!({"capabilities": capabilities}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        let input = self.server.stdin.as_mut().unwrap();
        input.write_all(bytes).unwrap();
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    /// Returns the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        loop {
            let message = self.receive();
            if message["method"].is_null() && message["id"] == id {
                return message;
            }
        }
    }

    /// Returns the result of a request that must succeed.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        let response = self.request(method, params);
        assert!(response["error"].is_null(), "{response}");
        response["result"].clone()
    }

    fn receive(&mut self) -> Value {
        let message = self.incoming.recv_timeout(TIMEOUT);
        let message = message.unwrap_or_else(|_| panic!("no message after {:#?}", self.heard));
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            let list = params["diagnostics"].as_array().unwrap().clone();
            (self.diagnostics).insert(params["uri"].as_str().unwrap().to_owned(), list);
        }
        if !message["method"].is_null() {
            self.heard.push(message.clone());
        }
        message
    }

    pub fn open(&mut self, path: &Path, text: &str) {
        let document = json!({"uri": uri(path), "languageId": "", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn edit(&mut self, path: &Path, text: &str) {
        let document = json!({"uri": uri(path), "version": 2});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
    }

    /// The hover on a line, counted from 0, or an empty text. It asks again as long as the server
    /// says so, which it may on a busy machine.
    pub fn hover(&mut self, path: &Path, line: u32) -> String {
        let position = json!({"line": line, "character": 0});
        let params = json!({"textDocument": {"uri": uri(path)}, "position": position});
        let mut text = String::new();
        crate::harness::wait_until("the hover is complete", || {
            let hover = self.ask("textDocument/hover", params.clone());
            text = hover["contents"]["value"].as_str().unwrap_or("").to_owned();
            !text.contains("ask again")
        });
        text
    }

    pub fn lenses(&mut self, path: &Path) -> Vec<Value> {
        let params = json!({"textDocument": {"uri": uri(path)}});
        let lenses = self.ask("textDocument/codeLens", params);
        lenses.as_array().unwrap().clone()
    }

    /// The diagnostics once all edits so far are checked, which they are before lenses are given.
    pub fn diagnostics(&mut self, path: &Path) -> Vec<Value> {
        self.lenses(path);
        let known = self.diagnostics.get(&uri(path));
        known.cloned().unwrap_or_default()
    }

    /// Waits until a file has this many diagnostics, and sends nothing meanwhile.
    pub fn await_diagnostics(&mut self, path: &Path, count: usize) {
        while self.diagnostics.get(&uri(path)).map_or(0, Vec::len) != count {
            self.receive();
        }
    }

    pub fn count_heard(&self, method: &str) -> usize {
        self.heard
            .iter()
            .filter(|it| it["method"] == method)
            .count()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        crate::harness::wait_until("the server ends", || {
            self.server.try_wait().unwrap().is_some()
        });
        self.server.wait().unwrap().code()
    }

    pub fn hang_up(&mut self) {
        self.server.stdin.take();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.hang_up();
        let _ = self.server.wait();
    }
}
