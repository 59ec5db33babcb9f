//! Reads the JSON that a client sends to its hook, and works out what the agent did.

use std::path::Path;

use serde_json::{Value, json};

use super::act::{Act, MAX_ACTS};
use super::shell;
use crate::error::Result;
use crate::sys::files;
use crate::sys::process::shell_quote;

/// No system opens a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// Only this much of a command or patch is read.
const MAX_SCRIPT_BYTES: usize = 1 << 20;
const PATCH_HEADERS: [&str; 4] = [
    "*** Add File: ",
    "*** Update File: ",
    "*** Delete File: ",
    "*** Move to: ",
];

/// One event's JSON. All clients use the same shape, but differ in their names for events, tools
/// and arguments.
pub struct Payload(Value);

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        files::parse_json(files::decode(bytes)?.as_bytes()).map(Self)
    }

    pub fn session(&self) -> Option<String> {
        self.text("session_id").map(str::to_owned)
    }

    /// Builds the answer that makes the client show `text` to its model.
    pub fn reply(&self, text: &str) -> Value {
        let event = self.text("hook_event_name");
        json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}})
    }

    /// Returns what the agent did, the most pressing act first.
    pub fn acts(&self) -> Vec<Act> {
        let within = |folder: &Path, name: &str| {
            (folder.as_os_str().len() + name.len() <= MAX_PATH_BYTES).then(|| folder.join(name))
        };
        let Some(cwd) = within(Path::new(""), self.text("cwd").unwrap_or(".")) else {
            return Vec::new();
        };
        let is_done = match self.text("hook_event_name").unwrap_or_default() {
            "SessionStart" => return vec![Act::Started(cwd)],
            "PreToolUse" | "BeforeTool" => false,
            "PostToolUse" | "PostToolUseFailure" | "AfterTool" => true,
            _ => return Vec::new(),
        };
        let Some(cwd) = within(
            &cwd,
            &self.argument(&["workdir", "dir_path"]).unwrap_or_default(),
        ) else {
            return Vec::new();
        };
        let file = ["file_path", "filePath", "notebook_path", "absolute_path"];
        let file = self.argument(&file).and_then(|file| within(&cwd, &file));
        let script = self.argument(&["command", "cmd", "patchText", "patch", "input"]);
        let mut script = script.unwrap_or_default();
        script.truncate(script.floor_char_boundary(MAX_SCRIPT_BYTES));
        let edit = if is_done { Act::Edited } else { Act::WillEdit };
        let patched = script.lines().filter_map(|line| {
            let name = (PATCH_HEADERS.iter()).find_map(|header| line.strip_prefix(header))?;
            within(&cwd, name.trim()).map(edit)
        });
        let patched = patched.take(MAX_ACTS);
        let tool = self.text("tool_name").unwrap_or_default().to_lowercase();
        match tool.as_str() {
            "read" | "read_file" => file.map(Act::Read).into_iter().collect(),
            "write" | "edit" | "multiedit" | "notebookedit" | "write_file" | "replace" => {
                file.map(edit).into_iter().collect()
            }
            "apply_patch" | "patch" => patched.collect(),
            "bash" | "shell" | "exec_command" | "run_shell_command" if is_done => {
                (shell::acts(&script, &cwd).into_iter().chain(patched)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    /// Returns the first of these arguments that the tool was given. A list becomes a command line.
    fn argument(&self, names: &[&str]) -> Option<String> {
        let input = self.0.get("tool_input")?;
        match names.iter().find_map(|name| input.get(name))? {
            Value::Array(words) => {
                let words = words.iter().filter_map(Value::as_str).map(shell_quote);
                Some(words.collect::<Vec<_>>().join(" "))
            }
            other => other.as_str().map(str::to_owned),
        }
    }
}
