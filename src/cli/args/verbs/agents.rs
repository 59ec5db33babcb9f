//! The verbs that guide agents.

use super::{Flag, JSON, Rest, Verb};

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
        "Before an edit it gives the file's reasons and dependents. After one it gives touched assumptions, separate concerns and fixup targets. After a push it subscribes to the pull request. While a rebase, merge, cherry-pick or am is stuck, it gives the commands to go on or go back.",
        "An event says at most 8,000 bytes, and leaves out what it said in the last 20 minutes. A SECTION and --json always give everything.",
    ],
    actions: &[],
    flags: &[
        Flag::value("event", "NAME", "the event that has happened"),
        Flag::value("file", "PATH", "the file that it concerns"),
        Flag::value(
            "session",
            "ID",
            "who is listening, so that agents do not share what they were told",
        ),
        Flag::value(
            "client",
            "NAME",
            "answer a hook of claude, codex, gemini or opencode, given on stdin; always exits 0",
        ),
        JSON,
    ],
    examples: &[
        (
            "Before editing a file",
            "git ultragit workflow --event file.read --file src/tls.rs",
        ),
        ("Before committing", "git ultragit workflow commit"),
    ],
    rest: Rest::Operands(1),
};

pub const ABSORB: Verb = Verb {
    name: "absorb",
    summary: "turn staged hunks into fixups of the commits that they correct",
    usage: &[
        "[--base REV] [--force] [--dry-run] [--and-rebase] [--json]",
        "--undo",
    ],
    description: &[
        "Makes one fixup! commit for each commit of this branch that staged hunks correct. A hunk goes to the commit that wrote all of its old lines, and new lines to the one commit beside them. Any other hunk stays staged. It looks back to the base, to a merge, or 200 commits.",
        "It never writes the index or the working tree, runs no commit hook and takes no pending context. Commits are signed if commit.gpgSign is set or the original was, and their notes follow. If --and-rebase meets a conflict, nothing changes.",
    ],
    actions: &[],
    flags: &[
        Flag::value("base", "REV", "look only at the commits after this one"),
        Flag::switch("force", "also correct commits that are pushed"),
        Flag::switch(
            "dry-run",
            "name the hunks and their targets, and change nothing",
        ),
        Flag::switch(
            "and-rebase",
            "fold the branch's fixup! commits into their targets",
        ),
        Flag::switch("undo", "take the last run back"),
        JSON,
    ],
    examples: &[(
        "Answer a review",
        "git add -u\ngit ultragit absorb --and-rebase",
    )],
    rest: Rest::Operands(0),
};
