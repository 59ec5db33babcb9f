//! The file in which each client looks for a project's MCP servers, and our entry there.

use serde_json::Value;

use super::{json, toml};
use crate::error::Result;
use crate::sys::files::split_bom;
use crate::workflow::clients::Client;

const SERVER: &str = "ultragit";

pub struct ProjectFile {
    /// From the top of the working tree.
    pub path: &'static str,
    /// The key that holds the servers.
    table: &'static str,
    entry: Entry,
}

enum Entry {
    Json(Value),
    Toml(&'static str),
}

impl ProjectFile {
    pub fn of(client: Client) -> Self {
        let typed =
            serde_json::json!({"type": "stdio", "command": "git", "args": ["ultragit", "mcp"]});
        let (path, table, entry) = match client {
            Client::Claude | Client::Copilot => (".mcp.json", "mcpServers", Entry::Json(typed)),
            Client::Cursor => (".cursor/mcp.json", "mcpServers", Entry::Json(typed)),
            Client::Gemini => {
                let entry = serde_json::json!({"command": "git", "args": ["ultragit", "mcp"]});
                (".gemini/settings.json", "mcpServers", Entry::Json(entry))
            }
            Client::OpenCode => {
                let entry =
                    serde_json::json!({"type": "local", "command": ["git", "ultragit", "mcp"]});
                ("opencode.json", "mcp", Entry::Json(entry))
            }
            Client::Codex => {
                let entry = "command = \"git\"\nargs = [\"ultragit\", \"mcp\"]";
                (".codex/config.toml", "mcp_servers", Entry::Toml(entry))
            }
        };
        Self { path, table, entry }
    }

    /// Returns the offset and the text that add our entry, or `None` if one of that name is there.
    pub fn insertion(&self, text: &str) -> Result<Option<(usize, String)>> {
        let (bom, body) = split_bom(text);
        let insertion = match &self.entry {
            Entry::Json(entry) => json::insertion(body, self.table, SERVER, entry)?,
            Entry::Toml(entry) => toml::insertion(body, self.table, SERVER, entry)?,
        };
        Ok(insertion.map(|(at, new)| (bom.len() + at, new)))
    }

    /// Removes our entry from a file that has been edited since it was added.
    pub fn without_entry(&self, text: &str) -> Result<String> {
        let (bom, body) = split_bom(text);
        let rest = match self.entry {
            Entry::Json(_) => json::without(body, self.table, SERVER)?,
            Entry::Toml(_) => toml::without(body, self.table, SERVER)?,
        };
        Ok(format!("{bom}{rest}"))
    }

    /// Returns our entry as a whole file, for the user to merge by hand.
    pub fn snippet(&self) -> String {
        let (_, whole) = self.insertion("").ok().flatten().unwrap_or_default();
        whole.trim_end().to_owned()
    }
}
