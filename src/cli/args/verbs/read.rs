//! The table of `git ultragit read`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, List, Number, Rest, Switch, Text, Verb};

pub const LINES: Flag<List> = Flag::list("lines", "A,B", "only these lines").short('L');
pub const REV: Flag<Text> = Flag::text("rev", "REV", "read the file as this commit has it");
pub const MAX_TOKENS: Flag<Number> = Flag::number(
    "max-tokens",
    "N",
    "fit about N tokens, keeping warnings and authors' words first",
);
pub const ALL: Flag<Switch> = Flag::switch("all", "show every commit, and every message in full");
pub const CHANGES: Flag<Switch> = Flag::switch(
    "changes",
    "list the recorded assumptions that a change touches",
);
pub const EXIT_CODE: Flag<Switch> = Flag::switch(
    "exit-code",
    "with --changes: exit 3 for findings, and 1 when there are no notes to check against",
);

pub const READ: Verb = Verb {
    name: "read",
    summary: "say why code is as it is, and what relies on it",
    usage: &[
        "PATH [ANCHOR] [-L A,B] [--rev REV] [--max-tokens N] [--all] [--json]",
        "(PATH:LINE | FOLDER | NAME) [OPTIONS]",
        "--changes [RANGE] [--exit-code] [--json]",
    ],
    description: &[
        "Prints the reasons behind the lines of PATH as they stand, uncommitted edits included. They come from commit messages and from notes, so it needs no init. ANCHOR names one definition, such as acquire or Pool::acquire. A NAME alone will do when only one definition has it.",
        "Lines are followed through renames, moves, reformatting and later edits. A commit whose lines were overwritten is marked as earlier. Commits in .git-blame-ignore-revs are looked past.",
        "Each commit is shown once: warnings first, then rejected options and constraints, then prose. Commits with only a subject become a count, and long messages are shortened, unless --all is given.",
        "First come the dependents: recorded assumptions that rest on this file. One is stale once the thing it relies on has changed, and goes when the code that made it is gone.",
        "--changes lists the assumptions that the uncommitted change touches. With A..B it checks the commits since the merge base, and with one commit that commit. Acknowledge one with --ack ID on commit, context set or annotate --commit.",
    ],
    actions: &[],
    flags: &[
        LINES.spec,
        REV.spec,
        MAX_TOKENS.spec,
        ALL.spec,
        CHANGES.spec,
        EXIT_CODE.spec,
        JSON.spec,
    ],
    examples: &[
        (
            "Why does a constant have its value",
            "git ultragit read DEFAULT_BUFFER_CAPACITY",
        ),
        ("Why is this line so", "git ultragit read src/tls.rs:2"),
        (
            "Before changing a value",
            "git ultragit read src/tls.rs max_sessions",
        ),
    ],
    rest: Rest::Operands(2),
};
