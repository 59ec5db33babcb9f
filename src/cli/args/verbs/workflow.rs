//! The table of `git ultragit workflow`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Path, Rest, Text, Verb};

pub const EVENT: Flag<Text> = Flag::text("event", "NAME", "the event that has happened");
pub const FILE: Flag<Path> = Flag::path("file", "PATH", "the file that it concerns");
pub const SESSION: Flag<Text> = Flag::text(
    "session",
    "ID",
    "who is listening, so that agents do not share what they were told",
);
pub const CLIENT: Flag<Text> = Flag::text(
    "client",
    "NAME",
    "answer a hook of claude, codex, copilot, cursor, gemini or opencode, given on stdin; always exits 0",
);

pub const WORKFLOW: Verb = Verb {
    name: "workflow",
    summary: "give an agent guidance and the repository's state",
    usage: &[
        "[SECTION] [--json]",
        "--event NAME [--file PATH] [--session ID] [--json]",
        "--client NAME",
    ],
    description: &[
        "Prints the matching '### NAME' part of '## Workflow' in AGENTS.md, or built-in text, and then the live state. The sections and their events are: init (session.created); pre-edit (tool.execute.before, file.read); post-edit or commit (file.edited); post-push. AGENTS.md may add others.",
        "Before an edit it gives the file's reasons and dependents. After one it gives the reasons that were not heard yet, touched assumptions, separate concerns and fixup targets. Through a client, it asks once about a commit with no reason. After a push it subscribes to the pull request. While a rebase, merge, cherry-pick or am is stuck, it gives the commands to go on or go back.",
        "An event says at most 8,000 bytes, and leaves out what it said in the last 20 minutes. A SECTION and --json always give everything.",
    ],
    actions: &[],
    flags: &[EVENT.spec, FILE.spec, SESSION.spec, CLIENT.spec, JSON.spec],
    examples: &[
        (
            "Before editing a file",
            "git ultragit workflow --event file.read --file src/tls.rs",
        ),
        ("Before committing", "git ultragit workflow commit"),
    ],
    rest: Rest::Operands(1),
};
