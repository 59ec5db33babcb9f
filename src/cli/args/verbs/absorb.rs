//! The table of `git ultragit absorb`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Rest, Switch, Text, Verb};

pub const BASE: Flag<Text> = Flag::text("base", "REV", "look only at the commits after this one");
pub const FORCE: Flag<Switch> = Flag::switch("force", "also correct commits that are pushed");
pub const DRY_RUN: Flag<Switch> = Flag::switch(
    "dry-run",
    "name the hunks and their targets, and change nothing",
);
pub const AND_REBASE: Flag<Switch> = Flag::switch(
    "and-rebase",
    "fold the branch's fixup! commits into their targets",
);
pub const UNDO: Flag<Switch> = Flag::switch("undo", "take the last run back");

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
        BASE.spec,
        FORCE.spec,
        DRY_RUN.spec,
        AND_REBASE.spec,
        UNDO.spec,
        JSON.spec,
    ],
    examples: &[(
        "Answer a review",
        "git add -u\ngit ultragit absorb --and-rebase",
    )],
    rest: Rest::Operands(0),
};
