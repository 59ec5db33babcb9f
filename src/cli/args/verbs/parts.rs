//! The table of `git ultragit parts`.

pub use super::shared::JSON;
use crate::cli::args::{Rest, Verb};

pub const PARTS: Verb = Verb {
    name: "parts",
    summary: "manage your own scripts for any hook",
    usage: &[
        "add HOOK FILE",
        "list [HOOK] [--json]",
        "remove HOOK NAME",
        "run HOOK [-- ARGS...]",
    ],
    description: &[
        "A part is an executable in ROOT/HOOK.d/. After git ultragit init --mode ephemeral, git runs a hook's parts in byte order of name, each with the hook's arguments and stdin. The first that fails stops the hook with its exit code.",
        "The roots are .git/.githooks/parts; the versioned .githooks/parts and .githooks; and each ultragit.root. Versioned parts are a stranger's code, and run only once you have passed --overlay to init.",
    ],
    actions: &[
        ("add", "copy FILE into this clone's own root"),
        ("list", "print the parts in the order that they run"),
        ("remove", "delete a part from this clone's own root"),
        ("run", "run a hook's parts now"),
    ],
    flags: &[JSON.spec],
    examples: &[(
        "Lint before each commit, in this clone only",
        "git ultragit init --mode ephemeral\ngit ultragit parts add pre-commit 10-lint.sh",
    )],
    rest: Rest::Operands(usize::MAX),
};
