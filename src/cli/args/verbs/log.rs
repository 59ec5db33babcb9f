//! The table of `git ultragit log`.

use crate::cli::args::{Flag, List, Number, Rest, Switch, Text, Verb};

pub const TASK: Flag<List> = Flag::list("task", "T", "only commits whose task has these words");
pub const TAG: Flag<List> = Flag::list("tag", "T", "only commits with this tag");
pub const GREP: Flag<List> =
    Flag::list("grep", "TEXT", "only commits whose reasons hold this text");
pub const AUTHOR: Flag<List> = Flag::list(
    "author",
    "TEXT",
    "only commits whose author's name or address holds this",
);
pub const SINCE: Flag<Text> = Flag::text(
    "since",
    "DATE",
    "only commits after this date, in any form that git reads",
);
pub const REASONS: Flag<Switch> = Flag::switch("reasons", "only commits that have a reason");
pub const MAX_COUNT: Flag<Number> = Flag::number("max-count", "N", "at most N commits").short('n');
pub const MARKDOWN: Flag<Switch> = Flag::switch("markdown", "draft a pull request description");
pub const JSON: Flag<Switch> = Flag::switch("json", "print an array of notes");

pub const LOG: Verb = Verb {
    name: "log",
    summary: "list commits with their reasons",
    usage: &[
        "[RANGE] [--task T] [--tag T] [--grep TEXT] [--author TEXT] [--since DATE] [--reasons] [--json | --markdown] [-- PATH...]",
    ],
    description: &[
        "Lists the commits of RANGE, by default HEAD, that have a note or a reason in their message, with their authors' words. --reasons leaves out the notes that hold no reason. Filters ignore letter case, and all that are given must match. In a task or a tag, * stands for any text and ? for one character.",
        "--markdown drafts a pull request description; its default RANGE is the commits since the base branch.",
    ],
    actions: &[],
    flags: &[
        TASK.spec,
        TAG.spec,
        GREP.spec,
        AUTHOR.spec,
        SINCE.spec,
        REASONS.spec,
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
