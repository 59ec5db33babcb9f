//! For each parser, a function of bytes that panics when a promise is broken.
//!
//! `make fuzz` runs them under libFuzzer. `make test` runs them on their seeds and on mutations of
//! those.

mod commands;
mod notes;
mod replies;
mod saved;
#[cfg(test)]
mod tests;

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]),
    /// Good inputs to start from, and those that once failed.
    pub seeds: &'static [&'static str],
}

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
    notes::NOTE,
    notes::REDACTION,
    replies::RESPONSE,
    replies::ANSWER,
];

/// Whether `part` is `whole` with some items left out.
fn is_within<T: PartialEq>(
    part: impl IntoIterator<Item = T>,
    whole: impl IntoIterator<Item = T>,
) -> bool {
    let mut whole = whole.into_iter();
    part.into_iter().all(|item| whole.any(|next| next == item))
}
