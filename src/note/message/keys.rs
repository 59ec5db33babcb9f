//! The `Key: value` lines that we know: our own, Lore's, CommitLore's, and those that say nothing.

use super::part::Kind;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// It says something, under this label.
    Says(&'static str, Kind),
    Id,
    Supersedes,
    Expires,
    /// A sign-off, a tool's bookkeeping, or a grade that is of little use to a reader.
    Noise,
}

const SAYING: &[(&str, Kind)] = &[
    ("Why", Kind::Why),
    ("Task", Kind::Task),
    ("Assumes", Kind::Assumption),
    ("Rejected", Kind::Rejected),
    // Lore
    ("Constraint", Kind::Constraint),
    ("Directive", Kind::Warning),
    ("Tested", Kind::Testing),
    ("Not-tested", Kind::Testing),
    // CommitLore
    ("Limit", Kind::Constraint),
    ("Ruled-out", Kind::Rejected),
    ("Warn", Kind::Warning),
    ("Verified", Kind::Testing),
    ("Unverified", Kind::Testing),
    ("Evidence", Kind::Testing),
];

#[rustfmt::skip]
const NOISE: &[&str] = &[
    "confidence", "scope-risk", "reversibility", "related", "depends-on",
    "blast", "undo", "certainty", "provenance", "follows", "commitlore-version",
    "cc", "change-id", "message-id", "reviewed-on", "git-svn-id", "fbshipit-source-id",
    "piperorigin-revid", "differential revision", "made-with", "claude-session", "amp-thread-id",
    "ultragit-ack",
];

/// The key that a line starts with, and its value. The line may be indented, or a list item.
pub fn split(line: &str) -> Option<(Key, &str)> {
    /// Longer than any key, so that a long line is not searched to its end.
    const MAX_KEY_BYTES: usize = 40;
    let line = line.trim_start().trim_start_matches(['-', '*', ' ']);
    let colon = line
        .bytes()
        .take(MAX_KEY_BYTES)
        .position(|byte| byte == b':')?;
    let name = line[..colon].trim_end_matches('*').to_ascii_lowercase();
    let value = line[colon + 1..].trim_start_matches("**").trim();
    // `Limit::new()` and a sentence that only mentions `Warn:, ...` have no value.
    if value.starts_with([':', ',']) {
        return None;
    }
    let is_one_word = !name.contains(' ');
    let says = (SAYING.iter()).find(|(label, _)| label.eq_ignore_ascii_case(&name));
    let key = match (says, name.as_str()) {
        (Some(&(label, kind)), _) => Key::Says(label, kind),
        (_, "record-id" | "lore-id") => Key::Id,
        (_, "supersedes") => Key::Supersedes,
        (_, "expires") => Key::Expires,
        (_, name) if NOISE.contains(&name) => Key::Noise,
        (_, name) if is_one_word && (name.ends_with("-by") || name.starts_with("x-")) => Key::Noise,
        _ => return None,
    };
    Some((key, value))
}
