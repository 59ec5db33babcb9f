//! The verbs that hand reasons back.

use super::{Flag, JSON, Rest, Verb};

pub const SHOW: Verb = Verb {
    name: "show",
    summary: "print the note of a commit",
    usage: &["[REV] [--json]"],
    description: &[
        "Prints the note of REV, by default HEAD, after finishing any queued local work. Exits 1 when the commit has none.",
    ],
    actions: &[],
    flags: &[Flag::switch("json", "print the stored note")],
    examples: &[
        ("See why the last commit was made", "git ultragit show"),
        (
            "Give an older note to a program",
            "git ultragit show HEAD~3 --json",
        ),
    ],
    rest: Rest::Operands(1),
};

pub const READ: Verb = Verb {
    name: "read",
    summary: "say why code is as it is, and what relies on it",
    usage: &[
        "PATH [ANCHOR] [-L A,B] [--rev REV] [--max-tokens N] [--json]",
        "--changes [RANGE] [--exit-code] [--json]",
    ],
    description: &[
        "Prints the reasons behind the lines of PATH as they stand, uncommitted edits included, through renames, moves and reformatting. ANCHOR names one definition, such as acquire or Pool::acquire. Commits in .git-blame-ignore-revs are looked past.",
        "First come the dependents: recorded assumptions that rest on this file. One is stale once the thing it relies on has changed, and goes when the code that made it is gone.",
        "--changes lists the assumptions that the uncommitted change touches. With A..B it checks the commits since the merge base, and with one commit that commit. Acknowledge one with --ack ID on commit, context set or annotate --commit.",
    ],
    actions: &[],
    flags: &[
        Flag {
            short: Some('L'),
            ..Flag::value("lines", "A,B", "only these lines")
        },
        Flag::value("rev", "REV", "read the file as this commit has it"),
        Flag::value(
            "max-tokens",
            "N",
            "fit about N tokens, keeping warnings and authors' words first",
        ),
        Flag::switch(
            "changes",
            "list the recorded assumptions that a change touches",
        ),
        Flag::switch(
            "exit-code",
            "with --changes: exit 3 for findings, and 1 when there are no notes to check against",
        ),
        JSON,
    ],
    examples: &[
        (
            "Before changing a value",
            "git ultragit read src/tls.rs max_sessions",
        ),
        (
            "Check a branch in CI",
            "git ultragit read --changes origin/main..HEAD --exit-code",
        ),
    ],
    rest: Rest::Operands(2),
};

pub const LOG: Verb = Verb {
    name: "log",
    summary: "list annotated commits",
    usage: &["[RANGE] [--task T] [--tag T] [--grep TEXT] [--json | --markdown] [-- PATH...]"],
    description: &[
        "Lists the commits of RANGE, by default HEAD, that have a note, with their authors' words. Filters ignore letter case, and all that are given must match. In a task or a tag, * stands for any text and ? for one character.",
        "--markdown drafts a pull request description; its default RANGE is the commits since the base branch.",
    ],
    actions: &[],
    flags: &[
        Flag::value("task", "T", "only commits whose task has these words"),
        Flag::value("tag", "T", "only commits with this tag"),
        Flag::value("grep", "TEXT", "only notes that hold this text"),
        Flag {
            short: Some('n'),
            ..Flag::value("max-count", "N", "at most N commits")
        },
        Flag::switch("markdown", "draft a pull request description"),
        Flag::switch("json", "print an array of notes"),
    ],
    examples: &[
        (
            "Everything done for a ticket",
            "git ultragit log --task PROJ-442",
        ),
        (
            "Describe this branch",
            "git ultragit log --markdown main..HEAD",
        ),
    ],
    rest: Rest::Operands(usize::MAX),
};
