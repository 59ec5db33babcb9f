//! The table of `git ultragit uninstall`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const DRY_RUN: Flag<Switch> =
    Flag::switch("dry-run", "say what would change, and change nothing");

pub const UNINSTALL: Verb = Verb {
    name: "uninstall",
    summary: "take Ultragit out of this repository, keeping the notes",
    usage: &["[--dry-run] [--json]"],
    description: &[
        "Finishes the queued notes, then removes the hook blocks, settings and state that init added, in all worktrees. What you have edited since stays; with no edits, the hooks and git config are byte for byte as before init.",
        "It keeps the notes, a context that no commit has taken and any job that it could not finish, and says so.",
    ],
    actions: &[],
    flags: &[DRY_RUN.spec, JSON.spec],
    examples: &[("See what would go", "git ultragit uninstall --dry-run")],
    rest: Rest::Operands(0),
};
