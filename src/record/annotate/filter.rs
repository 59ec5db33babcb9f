//! Which commits are worth a note, and a model call. Authors' words always get a note.

use std::collections::HashMap;

use crate::code::syntax::lines::{is_comment, is_import};
use crate::git::{Change, Commit, Patch};
use crate::store::config::Config;

const LOCKFILES: [&str; 8] = [
    "Cargo.lock",
    "package-lock.json",
    "yarn.lock",
    "pnpm-lock.yaml",
    "Gemfile.lock",
    "poetry.lock",
    "composer.lock",
    "go.sum",
];
const PASSING_SUBJECTS: [&str; 5] = [
    "Merge branch",
    "Merge pull request",
    "fixup!",
    "squash!",
    "amend!",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// No note without context, and no model call.
    Skip(Skip),
    /// A local note, and no model call.
    Trivial,
    Annotate,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Merge,
    Message,
    Empty,
    Excluded,
    LockfilesOnly,
    /// Its parent is not in this clone, so its diff is unknown.
    ShallowBoundary,
}

pub fn by_commit(commit: &Commit) -> Option<Skip> {
    let message = commit.message.trim_start();
    let first_word = message
        .split(|c: char| !c.is_alphanumeric())
        .next()
        .unwrap_or_default();
    if commit.parents.len() > 1 {
        Some(Skip::Merge)
    } else if first_word.eq_ignore_ascii_case("wip")
        || PASSING_SUBJECTS
            .iter()
            .any(|start| message.starts_with(start))
    {
        Some(Skip::Message)
    } else {
        None
    }
}

pub fn by_files(changes: Option<&[Change]>, config: &Config) -> Option<Skip> {
    let Some(changes) = changes else {
        return Some(Skip::ShallowBoundary);
    };
    let mut included = changes
        .iter()
        .filter(|change| !is_excluded(change, config))
        .peekable();
    if changes.is_empty() {
        Some(Skip::Empty)
    } else if included.peek().is_none() {
        Some(Skip::Excluded)
    } else {
        included
            .all(|change| is_lockfile(&change.path))
            .then_some(Skip::LockfilesOnly)
    }
}

/// A file renamed out of an excluded place still has that place's contents.
pub fn is_excluded(change: &Change, config: &Config) -> bool {
    config.excludes(&change.path)
        || change.old_path != change.path && config.excludes(&change.old_path)
}

pub fn is_lockfile(path: &str) -> bool {
    path.rsplit('/')
        .next()
        .is_some_and(|name| LOCKFILES.contains(&name))
}

/// The added and removed lines that are not whitespace, comments or imports.
pub fn lines_of_code(path: &str, patch: &Patch) -> usize {
    let (removed, added) = patch.changed_lines();
    let mut balance: HashMap<Vec<u8>, isize> = HashMap::new();
    let signed = removed
        .into_iter()
        .map(|line| (line, -1))
        .chain(added.into_iter().map(|line| (line, 1)));
    for (line, sign) in signed.filter(|(line, _)| !is_comment(path, line) && !is_import(path, line))
    {
        // A line that only changed its spacing cancels out.
        let bare: Vec<u8> = line
            .iter()
            .copied()
            .filter(|byte| !byte.is_ascii_whitespace())
            .collect();
        if !bare.is_empty() {
            *balance.entry(bare).or_default() += sign;
        }
    }
    balance.values().map(|count| count.unsigned_abs()).sum()
}
