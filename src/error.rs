//! The one error type: what failed, and what to do next.
//!
//! The message and the hints are for people. Code that must react to one sort of failure looks
//! at the [`Cause`], so that a reworded message changes no behaviour.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

/// Whether the work failed or the command line was wrong, which decides the exit code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Failure,
    Usage,
}

/// The failures that some caller treats in a way of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    NotARepository,
    DiskFull,
    /// Git could not take a lock: another process holds it, or has just moved the ref.
    Locked,
    Other,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub kind: Kind,
    pub cause: Cause,
    pub message: String,
    pub hints: Vec<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Failure,
            cause: Cause::Other,
            message: message.into(),
            hints: Vec::new(),
        }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Usage,
            ..Self::new(message)
        }
    }

    /// Describes a failed file operation. The action `write to` gives a message such as
    /// `cannot write to PATH (permission denied)`.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let error = Self::new(format!(
            "cannot {action} {} ({})",
            path.display(),
            describe(cause)
        ));
        match cause.kind() {
            io::ErrorKind::PermissionDenied => {
                error.hint("check its owner and permissions, then try again")
            }
            io::ErrorKind::StorageFull => error
                .with_cause(Cause::DiskFull)
                .hint("free some disk space, then try again"),
            _ => error,
        }
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// Adds a next step for the user to take.
    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Says what was being done when this happened.
    pub fn during(mut self, what: impl fmt::Display) -> Self {
        self.message = format!("{what}: {}", self.message);
        self
    }

    /// Returns the message and its hints on one line, for warnings and logs.
    pub fn line(&self) -> String {
        let mut parts = vec![self.message.as_str()];
        parts.extend(self.hints.iter().map(String::as_str));
        parts.join("; ").replace('\n', " ")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Describes an operating system error in git's style: lowercase, with no number.
pub fn describe(cause: &io::Error) -> String {
    let text = cause.to_string().to_lowercase();
    text.split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned()
}

const MAX_SUGGESTIONS: usize = 5;
/// One typing mistake is allowed for this many characters, up to [`MAX_TYPOS`].
const CHARS_PER_TYPO: usize = 3;
const MAX_TYPOS: usize = 4;
/// Comparing takes quadratic time, so a huge input is ruled out by its length alone.
const MAX_LENGTH_DIFFERENCE: usize = 32;
/// A shorter input is part of too many names to suggest any of them.
const MIN_SUBSTRING_BYTES: usize = 3;

/// Returns the candidates that the user may have meant by `word`, closest first.
pub fn similar_names<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / CHARS_PER_TYPO).clamp(1, MAX_TYPOS);
    let mut close: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= MAX_LENGTH_DIFFERENCE)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::damerau_levenshtein(&word, &lower);
            (distance <= allowed || word.len() >= MIN_SUBSTRING_BYTES && lower.contains(&word))
                .then_some((distance, candidate))
        })
        .collect();
    close.sort_unstable();
    close.dedup();
    close
        .into_iter()
        .map(|(_, candidate)| candidate)
        .take(MAX_SUGGESTIONS)
        .collect()
}
