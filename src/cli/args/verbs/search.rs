//! The table of `git ultragit search`.

use crate::cli::args::{Flag, Number, Rest, Switch, Verb};

pub const MAX_COUNT: Flag<Number> =
    Flag::number("max-count", "N", "at most N commits; 10 by default").short('n');
pub const JSON: Flag<Switch> = Flag::switch(
    "json",
    "print an array of commit, summary, snippet and files",
);

pub const SEARCH: Verb = Verb {
    name: "search",
    summary: "find the commits whose reasons speak of some words",
    usage: &["WORDS... [-n N] [--json] [-- PATH...]"],
    description: &[
        "Searches the commit messages and the notes' reasons in the history of HEAD, and lists the best matches first. It needs no init. With a PATH, only the commits that changed that file or folder count.",
        "Ask in plain words. A commit need not have them all, and letter case and English word endings do not matter. An identifier or a path is also found by its parts; when you give only identifiers, the commits that name one whole come first. Nothing is syntax: quotes, operators and options other than those below are words too.",
        "What was superseded or has expired is marked as retired. What was retracted is never found.",
        "The first search builds an index in .git/ultragit/cache, and later ones add what is new. Deleting it is safe. In a repository that cannot be written, each search builds it in memory.",
    ],
    actions: &[],
    flags: &[MAX_COUNT.spec, JSON.spec],
    examples: &[
        (
            "Ask a question",
            "git ultragit search why is the pool bounded",
        ),
        (
            "The three best commits on a name, in one folder",
            "git ultragit search max_sessions -n 3 -- src",
        ),
    ],
    rest: Rest::Words,
};
