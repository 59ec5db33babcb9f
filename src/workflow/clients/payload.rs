//! Reads the JSON that a client sends to its hook, and works out what the agent did.

use std::path::Path;

use serde_json::{Value, json};

use super::act::{Act, MAX_ACTS};
use super::{Client, shell};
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

/// One event's JSON. All clients use much the same shape, but differ in their names for events,
/// tools and arguments. The prompt, the transcript and a tool's output are never looked at.
pub struct Payload(Value);

impl Payload {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        files::parse_json(files::decode(bytes)?.as_bytes()).map(Self)
    }

    /// Names who is listening: the session, or one subagent of it.
    pub fn listener(&self) -> String {
        let session = self.text("conversation_id").or(self.text("session_id"));
        let session = session.unwrap_or_default();
        match self.text("agent_id") {
            Some(agent) => format!("{session}/{agent}"),
            None => session.to_owned(),
        }
    }

    /// Returns the client that sent this to a hook of `wired`. Two others load Claude Code's hooks.
    pub fn sender(&self, wired: Client) -> Client {
        let has = |key: &str| self.0.get(key).is_some();
        match wired {
            Client::Claude if has("cursor_version") => Client::Cursor,
            Client::Claude if has("timestamp") && !has("permission_mode") => Client::Copilot,
            _ => wired,
        }
    }

    /// Builds the answer that makes the client show `text` to its model, if one is needed.
    pub fn reply(&self, sender: Client, text: &str) -> Option<Value> {
        let event = self.text("hook_event_name");
        let nested = json!({"hookEventName": event, "additionalContext": text});
        Some(match sender {
            // Cursor wants JSON even when there is nothing to say.
            Client::Cursor if event == Some("beforeSubmitPrompt") => json!({"continue": true}),
            Client::Cursor if text.is_empty() => json!({}),
            Client::Cursor => json!({"additional_context": text}),
            _ if text.is_empty() => return None,
            // Copilot CLI reads the first field, and Copilot in VS Code the second.
            Client::Copilot => json!({"additionalContext": text, "hookSpecificOutput": nested}),
            _ => json!({"hookSpecificOutput": nested}),
        })
    }

    /// Returns what the agent did, the most pressing act first.
    pub fn acts(&self) -> Vec<Act> {
        let within = |folder: &Path, name: &str| {
            (folder.as_os_str().len() + name.len() <= MAX_PATH_BYTES).then(|| folder.join(name))
        };
        let root = self.0.pointer("/workspace_roots/0").and_then(Value::as_str);
        let Some(cwd) = within(Path::new(""), self.text("cwd").or(root).unwrap_or(".")) else {
            return Vec::new();
        };
        let event = self.text("hook_event_name").unwrap_or_default();
        let is_done = match event.to_lowercase().as_str() {
            "sessionstart" | "subagentstart" => return vec![Act::Started(cwd)],
            "userpromptsubmit" | "beforeagent" | "beforesubmitprompt" => {
                // A subagent's task is not a new turn of the user's.
                let is_users = self.text("agent_id").is_none();
                return Vec::from_iter(is_users.then_some(Act::Prompted(cwd)));
            }
            "precompact" => return vec![Act::Compacted(cwd)],
            // Gemini CLI sends this as "auto" before every request, whether it compacts or not.
            "precompress" if self.text("trigger") == Some("manual") => {
                return vec![Act::Compacted(cwd)];
            }
            "pretooluse" | "beforetool" => false,
            "posttooluse" | "posttoolusefailure" | "aftertool" => true,
            _ => return Vec::new(),
        };
        let folder = self.argument(&["workdir", "dir_path", "working_directory"]);
        let Some(cwd) = within(&cwd, &folder.unwrap_or_default()) else {
            return Vec::new();
        };
        let file = [
            "file_path",
            "filePath",
            "notebook_path",
            "absolute_path",
            "path",
        ];
        let file = self.argument(&file).and_then(|file| within(&cwd, &file));
        let script = self.argument(&["command", "cmd", "patchText", "patch", "input"]);
        let bare_patch = || self.text("tool_input").map(str::to_owned);
        let mut script = script.or_else(bare_patch).unwrap_or_default();
        script.truncate(script.floor_char_boundary(MAX_SCRIPT_BYTES));
        let edit = if is_done { Act::Edited } else { Act::WillEdit };
        let patched = script.lines().filter_map(|line| {
            let name = (PATCH_HEADERS.iter()).find_map(|header| line.strip_prefix(header))?;
            within(&cwd, name.trim()).map(edit)
        });
        let patched = patched.take(MAX_ACTS);
        let tool = self.text("tool_name").unwrap_or_default().to_lowercase();
        match tool.as_str() {
            "read" | "read_file" | "view" => file.map(Act::Read).into_iter().collect(),
            "write" | "edit" | "multiedit" | "notebookedit" | "write_file" | "replace"
            | "create" | "delete" | "apply_patch" | "patch" => {
                file.map(edit).into_iter().chain(patched).collect()
            }
            "bash" | "shell" | "exec_command" | "run_shell_command" if is_done => {
                (shell::acts(&script, &cwd).into_iter().chain(patched)).collect()
            }
            "powershell" if is_done => shell::acts(&shell::from_powershell(&script), &cwd),
            "invoke_agent" => vec![Act::Delegated(cwd)],
            _ => Vec::new(),
        }
    }

    fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str().filter(|text| !text.is_empty())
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
