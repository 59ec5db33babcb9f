//! The one error type: what failed, and what to do next.

use std::fmt;
use std::io;
use std::path::Path;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Failure,
    Usage,
}

#[derive(Debug, Clone)]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub hints: Vec<String>,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            kind: Kind::Failure,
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

    /// `cannot write to PATH (permission denied)`, for the action `write to`.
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
            io::ErrorKind::StorageFull => error.hint("free some disk space, then try again"),
            _ => error,
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }

    /// Says what was being done when this happened.
    pub fn during(mut self, what: impl fmt::Display) -> Self {
        self.message = format!("{what}: {}", self.message);
        self
    }

    /// The message and its hints on one line, for warnings and logs.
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

/// An operating system error in git's style: lowercase, with no number.
pub fn describe(cause: &io::Error) -> String {
    let text = cause.to_string().to_lowercase();
    text.split(" (os error")
        .next()
        .unwrap_or_default()
        .to_owned()
}

/// The candidates that `word` may be a slip for, closest first.
pub fn similar_names<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Vec<&'a str> {
    let word = word.to_lowercase();
    let allowed = (word.chars().count() / 3).clamp(1, 4);
    let mut close: Vec<(usize, &str)> = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 32)
        .filter_map(|candidate| {
            let lower = candidate.to_lowercase();
            let distance = strsim::damerau_levenshtein(&word, &lower);
            (distance <= allowed || word.len() > 2 && lower.contains(&word))
                .then_some((distance, candidate))
        })
        .collect();
    close.sort_unstable();
    close.dedup();
    close
        .into_iter()
        .map(|(_, candidate)| candidate)
        .take(5)
        .collect()
}
