//! The table of agent clients that `init --agent` can set up, with each one's settings file and
//! events.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::files;

/// This file in the shared state folder records what `init --agent` did.
pub const RECORD: &str = "agents.json";

pub const OPENCODE_PLUGIN: &str = include_str!("../../../hooks-templates/opencode.js");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Client {
    Claude,
    Codex,
    Gemini,
    OpenCode,
    Cursor,
    Copilot,
}

/// Tells whether `init --agent` has run.
pub fn are_wired(repo: &Repo) -> bool {
    repo.shared_state(RECORD).exists()
}

impl Client {
    pub const ALL: [Self; 6] = [
        Self::Claude,
        Self::Codex,
        Self::Gemini,
        Self::OpenCode,
        Self::Cursor,
        Self::Copilot,
    ];

    pub fn parse(name: &str) -> Result<Self> {
        let is_named = |client: &Self| client.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::usage(format!("'{name}' is not a known agent"))
                .hint("choose claude, codex, copilot, cursor, gemini or opencode")
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
            Self::Cursor => "cursor",
            Self::Copilot => "copilot",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::OpenCode => "OpenCode",
            Self::Cursor => "Cursor",
            Self::Copilot => "Copilot CLI",
        }
    }

    /// Returns the file that holds our hooks, relative to the top of the working tree.
    pub fn file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.local.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
            Self::OpenCode => ".opencode/plugin/ultragit.js",
            Self::Cursor => ".cursor/hooks.json",
            Self::Copilot => ".github/hooks/ultragit.json",
        }
    }

    /// Returns the files that must hold our hooks for the client to run them in this worktree.
    /// In a linked worktree Codex reads the main checkout's, provided that it finds a `.codex` here.
    pub fn files(self, repo: &Repo) -> Result<Vec<PathBuf>> {
        let mut tops = vec![repo.require_work_tree("init")?.to_owned()];
        if self == Self::Codex && repo.git_dir() != repo.common_dir() {
            let main = repo.listed_work_trees()?.into_iter().next();
            tops.extend(main.filter(|top| top.join(".git").exists()));
        }
        Ok(tops.iter().map(|top| top.join(self.file())).collect())
    }

    /// Tells whether the client's file in this working tree calls us.
    pub fn is_wired_in(self, top: &Path) -> bool {
        let bytes = files::read(&top.join(self.file()), 16 * files::MIB);
        matches!(bytes, Ok(Some(bytes)) if bytes.contains_str(self.command()))
    }

    /// Returns what the user must know before the hooks work.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("Codex runs hooks only once you have approved them there"),
            Self::Gemini => Some(
                "Gemini CLI turns hook files off, so before git 2.54 only its 'git ultragit commit' makes a note",
            ),
            Self::Copilot => Some("Copilot CLI runs hooks only in a folder that you trust there"),
            Self::Claude | Self::OpenCode | Self::Cursor => None,
        }
    }

    /// Tells whether git calls hook files when this client's model runs it.
    pub fn runs_git_hooks(self) -> bool {
        self != Self::Gemini
    }

    pub fn command(self) -> String {
        format!("git ultragit workflow --client {}", self.name())
    }

    /// Tells whether the client's file has a `version`, and lists commands with no group around
    /// them.
    pub(super) fn has_flat_hooks(self) -> bool {
        matches!(self, Self::Cursor | Self::Copilot)
    }

    /// Returns our entries for each event in the client's settings. OpenCode has a plugin instead.
    ///
    /// An event has one entry for each matcher. A tool that is added later gets a matcher of its
    /// own, so that an upgrade only inserts text.
    pub(super) fn entries(self) -> Vec<(&'static str, Vec<Value>)> {
        const ANY: &[&str] = &[""];
        let events: &[(&str, &[&str])] = match self {
            Self::Claude => &[
                ("SessionStart", ANY),
                ("SubagentStart", ANY),
                ("UserPromptSubmit", ANY),
                ("PreCompact", ANY),
                (
                    "PostToolUse",
                    &["Read|Write|Edit|MultiEdit|NotebookEdit|Bash", "PowerShell"],
                ),
                // A rebase that stops on a conflict is a failed command.
                ("PostToolUseFailure", &["Bash", "PowerShell"]),
            ],
            Self::Codex => &[
                ("SessionStart", ANY),
                ("SubagentStart", ANY),
                ("UserPromptSubmit", ANY),
                ("PreCompact", ANY),
                ("PostToolUse", ANY),
            ],
            Self::Gemini => &[
                ("SessionStart", ANY),
                ("BeforeAgent", ANY),
                ("PreCompress", &["manual"]),
                ("BeforeTool", &["invoke_agent"]),
                (
                    "AfterTool",
                    &[
                        "read_file|write_file|replace|run_shell_command",
                        "invoke_agent",
                    ],
                ),
            ],
            Self::Cursor => &[
                ("sessionStart", ANY),
                ("beforeSubmitPrompt", ANY),
                ("preCompact", ANY),
                ("postToolUse", ANY),
                ("postToolUseFailure", &["Shell"]),
            ],
            // With these names, Copilot sends the same fields as Claude Code.
            Self::Copilot => &[
                ("SessionStart", ANY),
                ("UserPromptSubmit", ANY),
                ("PreCompact", ANY),
                ("PostToolUse", ANY),
            ],
            Self::OpenCode => &[],
        };
        let entry = |matcher: &&str| {
            let hook = json!({"type": "command", "command": self.command()});
            let mut entry = match self.has_flat_hooks() {
                true => hook,
                false => json!({"hooks": [hook]}),
            };
            if let (Some(entry), false) = (entry.as_object_mut(), matcher.is_empty()) {
                entry.insert("matcher".to_owned(), json!(matcher));
            }
            entry
        };
        (events.iter())
            .map(|(event, matchers)| (*event, matchers.iter().map(entry).collect()))
            .collect()
    }
}
