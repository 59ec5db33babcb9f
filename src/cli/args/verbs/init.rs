//! The table of `git ultragit init`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, List, Rest, Switch, Text, Verb};

pub const PROVIDER: Flag<Text> = Flag::text(
    "provider",
    "P",
    "anthropic, openai, gemini, openrouter or none",
);
pub const MODEL: Flag<Text> = Flag::text("model", "M", "the provider's model to use");
pub const TEST: Flag<Switch> = Flag::switch("test", "then annotate HEAD, without storing the note");
pub const SYNC: Flag<Switch> = Flag::switch("sync", "have each commit wait for its note");
pub const INCLUDE: Flag<List> = Flag::list("include", "GLOB...", "annotate only these paths");
pub const EXCLUDE: Flag<List> = Flag::list("exclude", "GLOB...", "leave these paths out");
pub const NO_HOOKS: Flag<Switch> =
    Flag::switch("no-hooks", "leave the hooks to you or your hook manager");
pub const MODE: Flag<Text> = Flag::text(
    "mode",
    "MODE",
    "ephemeral keeps everything in .git/.githooks and runs parts; direct leaves that mode",
);
pub const OVERLAY: Flag<Text> = Flag::text(
    "overlay",
    "ORDER",
    "let versioned parts run: ephemeral-first, versioned-first or merge",
);
pub const HOOKS: Flag<List> = Flag::list("hooks", "A,B", "more hooks to serve in ephemeral mode");
pub const AGENT: Flag<List> = Flag::list(
    "agent",
    "NAME",
    "wire claude, codex, copilot, cursor, gemini or opencode to the workflow events",
);
pub const MCP: Flag<Switch> = Flag::switch("mcp", "also register the MCP server with that agent");
pub const NO_PUBLISH: Flag<Switch> =
    Flag::switch("no-publish", "fetch the team's notes, but publish none");
pub const DRY_RUN: Flag<Switch> =
    Flag::switch("dry-run", "say what would change, and change nothing");

pub const INIT: Verb = Verb {
    name: "init",
    summary: "set Ultragit up in this repository",
    usage: &[
        "[--provider P] [--model M] [--test] [--sync] [--include GLOB...] [--exclude GLOB...] [--no-hooks] [--no-publish] [--dry-run] [--json]",
        "--agent NAME [--mcp] [OPTIONS]",
        "--mode ephemeral [--overlay ORDER] [--hooks A,B] [OPTIONS]",
    ],
    description: &[
        "Installs the post-commit, prepare-commit-msg and post-rewrite hooks, creates the notes ref, and writes the flags given to the repository's git config. Running it again repairs or upgrades the hooks. If a step fails, the earlier ones are taken back.",
        "It says which provider will receive diffs, records that in git config and tests the key. That is the one you pinned, else the one in .ultragit-config.toml, else the first with a key in the environment. Hooks call no other. With no key or no network it still succeeds, and notes are made locally.",
        "Where a remote already has notes, or .ultragit-config.toml says auto_sync, it fetches them and turns automatic sync on: the notes of the commits that you push are then published. It keeps to an earlier --no-publish or sync disable.",
        "--agent adds hooks to that client's settings in this working tree, installs pre-push, and sets atomic to warn unless it is set. New files are listed in .git/info/exclude. For a tracked file it prints what to add.",
        "--mcp adds 'git ultragit mcp' to the client's project file of MCP servers, under the same rules.",
        "Your hooks keep their arguments, input and exit status. A shell hook gets a marked block after its first line. Any other hook moves to ultragit-chained/ in the hooks folder, under its own name, and a wrapper runs it.",
        "It follows core.hooksPath, but never writes through a symlink, into a tracked file, or into a folder outside the repository. There, and with --no-hooks beside Husky, Lefthook, pre-commit or prek, it prints the lines for you to add.",
    ],
    actions: &[],
    flags: &[
        PROVIDER.spec,
        MODEL.spec,
        TEST.spec,
        SYNC.spec,
        INCLUDE.spec,
        EXCLUDE.spec,
        NO_HOOKS.spec,
        MODE.spec,
        OVERLAY.spec,
        HOOKS.spec,
        AGENT.spec,
        MCP.spec,
        NO_PUBLISH.spec,
        DRY_RUN.spec,
        JSON.spec,
    ],
    examples: &[
        ("See what it would do", "git ultragit init --dry-run"),
        (
            "Set up, leaving vendored code out",
            "git ultragit init --exclude \"vendor/**\"",
        ),
    ],
    rest: Rest::Operands(0),
};
