//! The table of `git ultragit auth`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Number, Rest, Verb};

pub const TIMEOUT: Flag<Number> = Flag::number(
    "timeout",
    "SECONDS",
    "how long to wait for an answer (default 15)",
);

pub const AUTH: Verb = Verb {
    name: "auth",
    summary: "say which provider, model and key are in use, and test them",
    usage: &["check [--timeout SECONDS] [--json]"],
    description: &[
        "Takes the pinned provider, else the first with a key in the environment: anthropic (ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN), openai (OPENAI_API_KEY), gemini (GOOGLE_API_KEY, GEMINI_API_KEY), openrouter (OPENROUTER_API_KEY). Keys are read from the environment only, and never stored.",
        "The test asks the provider about the model, or OpenRouter about the key. It sends nothing from the repository and uses no tokens. The exit status is 1 if it fails, or if no provider is in use.",
    ],
    actions: &[("check", "test the provider")],
    flags: &[TIMEOUT.spec, JSON.spec],
    examples: &[(
        "Find out why notes are not enriched",
        "git ultragit auth check",
    )],
    rest: Rest::Operands(1),
};
