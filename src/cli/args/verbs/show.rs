//! The table of `git ultragit show`.

use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const JSON: Flag<Switch> = Flag::switch(
    "json",
    "print the stored note, with the message if that gives a reason",
);

pub const SHOW: Verb = Verb {
    name: "show",
    summary: "print the reasons of a commit",
    usage: &["[REV] [--json]"],
    description: &[
        "Prints the message and the note of REV, by default HEAD, after finishing any queued local work. Exits 1 when the commit has no note and its message gives no reason.",
    ],
    actions: &[],
    flags: &[JSON.spec],
    examples: &[
        ("See why the last commit was made", "git ultragit show"),
        (
            "Give an older note to a program",
            "git ultragit show HEAD~3 --json",
        ),
    ],
    rest: Rest::Operands(1),
};
