//! The hooks that can have parts.

use crate::error::{Error, Result, similar_names};

/// The hooks that git runs on the committer's side, and that can be served without changing what git does.
pub const HOOKS: [&str; 21] = [
    "applypatch-msg",
    "pre-applypatch",
    "post-applypatch",
    "pre-commit",
    "pre-merge-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "pre-rebase",
    "post-checkout",
    "post-merge",
    "pre-push",
    "post-rewrite",
    "pre-auto-gc",
    "reference-transaction",
    "post-index-change",
    "sendemail-validate",
    "p4-changelist",
    "p4-prepare-changelist",
    "p4-post-changelist",
    "p4-pre-submit",
];

pub fn check_hook(name: &str) -> Result<&'static str> {
    HOOKS.into_iter().find(|hook| *hook == name).ok_or_else(|| {
        Error::usage(format!("'{name}' is not a client-side hook")).hint(
            match similar_names(name, HOOKS).first() {
                Some(near) => format!("did you mean '{near}'?"),
                None => "see: git help hooks".to_owned(),
            },
        )
    })
}

pub fn takes_stdin(hook: &str) -> bool {
    matches!(hook, "pre-push" | "post-rewrite" | "reference-transaction")
}
