//! The verbs for settings.

use super::{Flag, JSON, Rest, Verb};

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
        "The TOML file is written by whoever wrote the repository. It cannot set an endpoint, a key or a command, and its provider, auto_sync and atomic = block take effect only once init has copied them to git config.",
    ],
    actions: &[
        ("list", "print each value and where it came from"),
        ("get", "print one value; exit 1 if it has none"),
        ("set", "set a value for this clone"),
        ("unset", "remove a value"),
    ],
    flags: &[
        Flag::switch(
            "shared",
            "edit .ultragit-config.toml, keeping its comments and layout",
        ),
        JSON,
    ],
    examples: &[
        (
            "Leave generated code out, for the whole team",
            "git ultragit config set --shared exclude \"vendor/**,*.pb.go\"",
        ),
        ("See what is in force", "git ultragit config list"),
    ],
    rest: Rest::Operands(3),
};

pub const AUTH: Verb = Verb {
    name: "auth",
    summary: "say which provider, model and key are in use, and test them",
    usage: &["check [--timeout SECONDS] [--json]"],
    description: &[
        "Takes the pinned provider, else the first with a key in the environment: anthropic (ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN), openai (OPENAI_API_KEY), gemini (GOOGLE_API_KEY, GEMINI_API_KEY), openrouter (OPENROUTER_API_KEY). Keys are read from the environment only, and never stored.",
        "The test asks the provider about the model, or OpenRouter about the key. It sends nothing from the repository and uses no tokens. The exit status is 1 if it fails, or if no provider is in use.",
    ],
    actions: &[("check", "test the provider")],
    flags: &[
        Flag::value(
            "timeout",
            "SECONDS",
            "how long to wait for an answer (default 15)",
        ),
        JSON,
    ],
    examples: &[(
        "Find out why notes are not enriched",
        "git ultragit auth check",
    )],
    rest: Rest::Operands(1),
};
