//! The table of `git ultragit config`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const SHARED: Flag<Switch> = Flag::switch(
    "shared",
    "edit .ultragit-config.toml, keeping its comments and layout",
);

pub const CONFIG: Verb = Verb {
    name: "config",
    summary: "read and change settings",
    usage: &[
        "list [--json]",
        "get KEY [--json]",
        "set [--shared] KEY VALUE",
        "unset [--shared] KEY",
    ],
    description: &[
        "A setting comes from the first of: a flag, the environment, git config (ultragit.KEY), .ultragit-config.toml at the top of the working tree, the default.",
        "The TOML file is written by whoever wrote the repository. It cannot set an endpoint, a key or a command, and its provider, auto_sync, check = block and atomic = block take effect only once init has copied them to git config.",
    ],
    actions: &[
        ("list", "print each value and where it came from"),
        ("get", "print one value; exit 1 if it has none"),
        ("set", "set a value for this clone"),
        ("unset", "remove a value"),
    ],
    flags: &[SHARED.spec, JSON.spec],
    examples: &[
        (
            "Leave generated code out, for the whole team",
            "git ultragit config set --shared exclude \"vendor/**,*.pb.go\"",
        ),
        ("See what is in force", "git ultragit config list"),
    ],
    rest: Rest::Operands(3),
};
