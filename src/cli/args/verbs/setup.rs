//! The verbs that set a repository up, check it and leave it.

use super::{Flag, JSON, Rest, Verb};

const DRY_RUN: Flag = Flag::switch("dry-run", "say what would change, and change nothing");

pub const INIT: Verb = Verb {
    name: "init",
    summary: "set Ultragit up in this repository",
    usage: &[
        "[--provider P] [--model M] [--test] [--sync] [--include GLOB...] [--exclude GLOB...] [--no-hooks] [--no-publish] [--dry-run] [--json]",
        "--agent NAME [OPTIONS]",
        "--mode ephemeral [--overlay ORDER] [--hooks A,B] [OPTIONS]",
    ],
    description: &[
        "Installs the post-commit, prepare-commit-msg and post-rewrite hooks, creates the notes ref, and writes the flags given to the repository's git config. Running it again repairs or upgrades the hooks. If a step fails, the earlier ones are taken back.",
        "It says which provider will receive diffs, records that in git config and tests the key. That is the one you pinned, else the one in .ultragit-config.toml, else the first with a key in the environment. Hooks call no other. With no key or no network it still succeeds, and notes are made locally.",
        "Where a remote already has notes, or .ultragit-config.toml says auto_sync, it fetches them and turns automatic sync on: the notes of the commits that you push are then published. It keeps to an earlier --no-publish or sync disable.",
        "--agent adds hooks to that client's settings in this working tree, installs pre-push, and sets atomic to warn unless it is set. New files are listed in .git/info/exclude. For a tracked file it prints what to add.",
        "Your hooks keep their arguments, input and exit status. A shell hook gets a marked block after its first line. Any other hook moves to ultragit-chained/ in the hooks folder, under its own name, and a wrapper runs it.",
        "It follows core.hooksPath, but never writes through a symlink, into a tracked file, or into a folder outside the repository. There, and with --no-hooks beside Husky, Lefthook, pre-commit or prek, it prints the lines for you to add.",
    ],
    actions: &[],
    flags: &[
        Flag::value(
            "provider",
            "P",
            "anthropic, openai, gemini, openrouter or none",
        ),
        Flag::value("model", "M", "the provider's model to use"),
        Flag::switch("test", "then annotate HEAD, without storing the note"),
        Flag::switch("sync", "have each commit wait for its note"),
        Flag::value("include", "GLOB...", "annotate only these paths"),
        Flag::value("exclude", "GLOB...", "leave these paths out"),
        Flag::switch("no-hooks", "leave the hooks to you or your hook manager"),
        Flag::value(
            "mode",
            "MODE",
            "ephemeral keeps everything in .git/.githooks and runs parts; direct leaves that mode",
        ),
        Flag::value(
            "overlay",
            "ORDER",
            "let versioned parts run: ephemeral-first, versioned-first or merge",
        ),
        Flag::value("hooks", "A,B", "more hooks to serve in ephemeral mode"),
        Flag::value(
            "agent",
            "NAME",
            "wire claude, codex, gemini or opencode to the workflow events",
        ),
        Flag::switch("no-publish", "fetch the team's notes, but publish none"),
        DRY_RUN,
        JSON,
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

pub const UNINSTALL: Verb = Verb {
    name: "uninstall",
    summary: "take Ultragit out of this repository, keeping the notes",
    usage: &["[--dry-run] [--json]"],
    description: &[
        "Finishes the queued notes, then removes the hook blocks, settings and state that init added, in all worktrees. What you have edited since stays; with no edits, the hooks and git config are byte for byte as before init.",
        "It keeps the notes, a context that no commit has taken and any job that it could not finish, and says so.",
    ],
    actions: &[],
    flags: &[DRY_RUN, JSON],
    examples: &[("See what would go", "git ultragit uninstall --dry-run")],
    rest: Rest::Operands(0),
};

pub const STATUS: Verb = Verb {
    name: "status",
    summary: "say whether everything works",
    usage: &["[--json]"],
    description: &[
        "Checks the settings and whether git will really run the hooks, and reports the provider, what is queued, what failed and why, and how many recent commits have notes.",
        "Each fault comes with its remedy, and makes the exit status 1. A past failure whose cause is gone is only listed.",
    ],
    actions: &[],
    flags: &[JSON],
    examples: &[("Find out why a commit has no note", "git ultragit status")],
    rest: Rest::Operands(0),
};
