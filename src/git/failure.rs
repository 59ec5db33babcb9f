//! Turns the failures of the git program and of libgit2 into errors with a typed [`Cause`].
//!
//! Git's exit code does not tell failures apart, so its stderr is matched here, and nowhere else.
//! Every command whose failure we read runs with `LANGUAGE=en`, which keeps that text in English.

use std::process::Output;

use bstr::ByteSlice;

use crate::error::{Cause, Error};

/// Git's first lines name the cause, and the rest is advice that would bury it.
const MAX_QUOTED_LINES: usize = 4;

/// The lowercase phrases that show each cause. The first cause that matches wins, because a full
/// disk also makes git say that it cannot take a lock.
const PHRASES: [(Cause, &[&str]); 3] = [
    (Cause::NotARepository, &["not a git repository"]),
    (Cause::DiskFull, &["no space left"]),
    (
        Cause::Locked,
        &[
            "cannot lock",
            "could not lock",
            "failed to lock",
            "unable to lock",
            ".lock'",
        ],
    ),
];

/// Git often gives no reason with these phrases, and the usual one is a full disk.
const FAILED_WRITE_PHRASES: [&str; 4] = [
    "couldn't write",
    "failed to write",
    "unable to write",
    "unable to create directory",
];

/// Returns the error for a run of git that did not succeed.
pub(super) fn from_output(output: &Output) -> Error {
    let stderr = output.stderr.to_str_lossy();
    let lines: Vec<&str> = stderr
        .lines()
        .map(|line| {
            line.trim_start_matches("fatal: ")
                .trim_start_matches("error: ")
                .trim()
        })
        .filter(|line| !line.is_empty())
        .take(MAX_QUOTED_LINES)
        .collect();
    if lines.is_empty() {
        return Error::new(format!("git failed ({})", output.status));
    }
    let quoted = lines.join(" ");
    let error = Error::new(format!("git: {quoted}")).with_cause(cause_in(&quoted));
    if mentions(&quoted, &FAILED_WRITE_PHRASES) {
        return error.hint("check that the disk has space, then try again");
    }
    error
}

impl From<git2::Error> for Error {
    fn from(error: git2::Error) -> Self {
        let cause = match error.code() {
            git2::ErrorCode::Locked | git2::ErrorCode::Modified => Cause::Locked,
            // libgit2 has no code for a full disk, and only quotes the operating system.
            _ => cause_in(error.message()),
        };
        Self::new(format!("git: {}", error.message())).with_cause(cause)
    }
}

fn cause_in(text: &str) -> Cause {
    PHRASES
        .iter()
        .find(|(_, phrases)| mentions(text, phrases))
        .map_or(Cause::Other, |(cause, _)| *cause)
}

fn mentions(text: &str, phrases: &[&str]) -> bool {
    let text = text.to_lowercase();
    phrases.iter().any(|phrase| text.contains(phrase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_complaint_of_git_has_its_cause() {
        for (text, cause) in [
            (
                "not a git repository (or any of the parent directories): .git",
                Cause::NotARepository,
            ),
            (
                "cannot lock ref 'refs/notes/a': is at 12 but expected 34",
                Cause::Locked,
            ),
            ("Unable to create '/r/a.lock': File exists.", Cause::Locked),
            (
                "cannot lock ref 'a': No space left on device",
                Cause::DiskFull,
            ),
            ("remote: this push is blocked by a rule", Cause::Other),
            (
                "unable to access 'https://example.com/clock.git/'",
                Cause::Other,
            ),
        ] {
            assert_eq!(cause_in(text), cause, "{text}");
        }
    }
}
