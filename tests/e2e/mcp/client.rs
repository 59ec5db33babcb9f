//! A client that keeps one server running, and requires each line from it to be a response.

use std::io::{BufRead, BufReader, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::Call;

const TIMEOUT: Duration = Duration::from_secs(120);

pub struct Client {
    server: Child,
    lines: Receiver<String>,
}

pub fn meta(version: &str) -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": version,
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

impl Client {
    pub fn start(call: Call) -> Self {
        let mut server = call.serve();
        let stdout = BufReader::new(server.stdout.take().unwrap());
        let (send, lines) = mpsc::channel();
        std::thread::spawn(move || stdout.lines().try_for_each(|line| send.send(line.unwrap())));
        Self { server, lines }
    }

    pub fn send(&mut self, line: impl AsRef<[u8]>) {
        let stdin = self.server.stdin.as_mut().unwrap();
        stdin.write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    #[track_caller]
    pub fn exchange(&mut self, line: impl AsRef<[u8]>) -> Value {
        self.send(line);
        let line = self.lines.recv_timeout(TIMEOUT).unwrap();
        let response: Value = serde_json::from_str(&line).unwrap();
        assert_eq!(response["jsonrpc"], "2.0");
        response
    }

    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({"jsonrpc": "2.0", "id": method, "method": method, "params": params});
        let response = self.exchange(request.to_string());
        assert_eq!(response["id"], method);
        response
    }

    /// Calls a tool, requires success, and returns its text.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, false)
    }

    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value) -> String {
        self.call(tool, arguments, true)
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value, is_error: bool) -> String {
        let params = json!({"name": tool, "arguments": arguments, "_meta": meta("2026-07-28")});
        let response = self.request("tools/call", params);
        assert_eq!(response["result"]["isError"], is_error, "{response}");
        let text = response["result"]["content"][0]["text"].as_str().unwrap();
        assert!(text.len() <= 8000, "{} bytes", text.len());
        text.to_owned()
    }

    /// Closes the server's input, and requires it to end well with nothing more to say.
    #[track_caller]
    pub fn finish(mut self) {
        drop(self.server.stdin.take());
        let end = self.lines.recv_timeout(TIMEOUT);
        assert_eq!(end, Err(mpsc::RecvTimeoutError::Disconnected));
        assert!(self.server.wait().unwrap().success());
    }
}

#[track_caller]
pub fn has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
