//! The table of agent clients that `init --agent` can set up, with each one's settings file and
//! events.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::git::Repo;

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
}

/// Tells whether `init --agent` has run.
pub fn are_wired(repo: &Repo) -> bool {
    repo.shared_state(RECORD).exists()
}

impl Client {
    pub const ALL: [Self; 4] = [Self::Claude, Self::Codex, Self::Gemini, Self::OpenCode];

    pub fn parse(name: &str) -> Result<Self> {
        let is_named = |client: &Self| client.name().eq_ignore_ascii_case(name.trim());
        Self::ALL.into_iter().find(is_named).ok_or_else(|| {
            Error::usage(format!("'{name}' is not a known agent"))
                .hint("choose claude, codex, gemini or opencode")
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
            Self::OpenCode => "opencode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::OpenCode => "OpenCode",
        }
    }

    /// Returns the file that holds our hooks, relative to the top of the working tree.
    pub fn file(self) -> &'static str {
        match self {
            Self::Claude => ".claude/settings.local.json",
            Self::Codex => ".codex/hooks.json",
            Self::Gemini => ".gemini/settings.json",
            Self::OpenCode => ".opencode/plugin/ultragit.js",
        }
    }

    /// Returns what the user must know before the hooks work.
    pub fn caveat(self) -> Option<&'static str> {
        match self {
            Self::Codex => Some("Codex runs hooks only once you have approved them there"),
            Self::Gemini => Some(
                "Gemini CLI turns git's hooks off, so only its 'git ultragit commit' makes a note",
            ),
            Self::Claude | Self::OpenCode => None,
        }
    }

    /// Tells whether git calls our hooks when this client's model runs it.
    pub fn runs_git_hooks(self) -> bool {
        self != Self::Gemini
    }

    pub fn command(self) -> String {
        format!("git ultragit workflow --client {}", self.name())
    }

    /// Returns our entry for each event in the client's settings. OpenCode has a plugin instead.
    pub(super) fn entries(self) -> Vec<(&'static str, Value)> {
        let events: &[(&str, Option<&str>)] = match self {
            Self::Claude => &[
                ("SessionStart", None),
                (
                    "PostToolUse",
                    Some("Read|Write|Edit|MultiEdit|NotebookEdit|Bash"),
                ),
                // A rebase that stops on a conflict is a failed command.
                ("PostToolUseFailure", Some("Bash")),
            ],
            Self::Codex => &[("SessionStart", None), ("PostToolUse", None)],
            Self::Gemini => &[
                ("SessionStart", None),
                (
                    "AfterTool",
                    Some("read_file|write_file|replace|run_shell_command"),
                ),
            ],
            Self::OpenCode => &[],
        };
        let hooks = json!([{"type": "command", "command": self.command()}]);
        let entry = |matcher: Option<&str>| match matcher {
            Some(matcher) => json!({"matcher": matcher, "hooks": hooks}),
            None => json!({"hooks": hooks}),
        };
        (events
            .iter()
            .map(|&(event, matcher)| (event, entry(matcher))))
        .collect()
    }
}
