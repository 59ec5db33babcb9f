//! The table of `git ultragit status`.

use super::shared::JSON;
use crate::cli::args::{Rest, Verb};

pub const STATUS: Verb = Verb {
    name: "status",
    summary: "say whether everything works",
    usage: &["[--json]"],
    description: &[
        "Checks the settings and whether git will really run the hooks, and reports the provider, what is queued, what failed and why, and how many recent commits have notes.",
        "Each fault comes with its remedy, and makes the exit status 1. A past failure whose cause is gone is only listed.",
    ],
    actions: &[],
    flags: &[JSON.spec],
    examples: &[("Find out why a commit has no note", "git ultragit status")],
    rest: Rest::Operands(0),
};
