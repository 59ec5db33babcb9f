//! The table of `git ultragit log`.

use crate::cli::args::{Flag, List, Number, Rest, Switch, Verb};

pub const TASK: Flag<List> = Flag::list("task", "T", "only commits whose task has these words");
pub const TAG: Flag<List> = Flag::list("tag", "T", "only commits with this tag");
pub const GREP: Flag<List> = Flag::list("grep", "TEXT", "only notes that hold this text");
pub const MAX_COUNT: Flag<Number> = Flag::number("max-count", "N", "at most N commits").short('n');
pub const MARKDOWN: Flag<Switch> = Flag::switch("markdown", "draft a pull request description");
pub const JSON: Flag<Switch> = Flag::switch("json", "print an array of notes");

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
        TASK.spec,
        TAG.spec,
        GREP.spec,
        MAX_COUNT.spec,
        MARKDOWN.spec,
        JSON.spec,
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
