//! The table of `git ultragit hook`.

use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const PARTS: Flag<Switch> = Flag::switch(
    "parts",
    "run the hook's parts instead, and exit with the code of the first that fails",
);

pub const HOOK: Verb = Verb {
    name: "hook",
    summary: "what git's hooks call",
    usage: &["[--parts] NAME [ARGS...]"],
    description: &[
        "Takes the arguments and stdin that git gave the hook NAME. It writes the commit and its context to one job file, starts a detached worker unless one is running, and returns.",
        "A fault of Ultragit's own gives one warning, an entry in .git/ultragit/failed.log and exit status 0, so git goes on.",
        "Unless check is off, post-commit prints the commit's findings. With check = block, commit-msg refuses a commit that has any.",
        "With atomic = warn or block, pre-commit says when the staged change mixes concerns. Only these two blocks exit with 1.",
    ],
    actions: &[],
    flags: &[PARTS.spec],
    examples: &[(
        "Call it from your own post-commit hook",
        "git ultragit hook post-commit \"$@\"",
    )],
    rest: Rest::Verbatim,
};
