//! The fuzz targets. Each gives bytes to one parser, and panics if the parser breaks a promise.
//!
//! `make fuzz` runs them under libFuzzer. `make test` runs them on their seeds and on mutations of
//! those.

mod commands;
mod history;
mod notes;
mod replies;
mod requests;
mod saved;
mod target;
#[cfg(test)]
mod tests;

pub use target::Target;

pub const TARGETS: &[Target] = &[
    commands::ARGUMENTS,
    commands::HOOK_SCRIPT,
    commands::POST_REWRITE,
    commands::SHELL_COMMAND,
    saved::GLOB,
    saved::AGENTS_MD,
    saved::PENDING,
    saved::SHARED_TOML,
    saved::CLIENT_SETTINGS,
    history::MESSAGE,
    history::KEYS,
    notes::NOTE,
    notes::REDACTION,
    replies::RESPONSE,
    replies::ANSWER,
    requests::MCP,
];
