//! Puts the entries that explain the most first, and folds those that explain nothing.
//!
//! Entries are compared by three things in turn: how they bear on the code, the strongest kind of
//! thing that they say, and a score that grows with their lines and shrinks with their other files.

use super::history::Role;
use super::reading::{Entry, Reading, Scope};
use crate::note::message::Kind;

/// A commit that changed this many files is about the project, not about this code.
pub const SWEEP_FILES: usize = 100;
/// A body of this many bytes counts as a full explanation. One short line says less.
const FULL_EXPLANATION_BYTES: f64 = 240.0;
/// With no reason to show, this many subjects are better than nothing.
const SUBJECTS_SHOWN: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Bearing {
    Current,
    Overwritten,
    Sweep,
    Cosmetic,
    Gone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Warning,
    Rule,
    /// Someone set out to say why, in a note or under a key.
    Stated,
    Prose,
    Inferred,
    Subject,
}

/// How much a commit's part in one line says about it. A comment says less than code.
pub fn line_weight(role: Role, is_comment: bool) -> f64 {
    let weight = match role {
        Role::Wrote | Role::Removed => 1.0,
        Role::Earlier => 0.5,
        Role::Commented | Role::Moved => 0.1,
        Role::Formatted => 0.01,
    };
    if is_comment { 0.3 * weight } else { weight }
}

pub fn sort(entries: &mut [Entry]) {
    entries.sort_by_cached_key(|entry| {
        let strength = strength(entry);
        (
            strength == Strength::Subject,
            bearing(entry),
            strength,
            std::cmp::Reverse(((1e6 * score(entry)) as u64, entry.standing.time)),
        )
    });
}

fn bearing(entry: &Entry) -> Bearing {
    match entry.standing.role {
        None => Bearing::Gone,
        Some(Role::Commented | Role::Moved | Role::Formatted) => Bearing::Cosmetic,
        _ if entry.standing.files_changed >= SWEEP_FILES => Bearing::Sweep,
        Some(Role::Earlier) => Bearing::Overwritten,
        Some(Role::Wrote | Role::Removed) => Bearing::Current,
    }
}

fn strength(entry: &Entry) -> Strength {
    let in_message = entry.message.parts.iter().map(|part| match part.kind {
        Kind::Warning => Strength::Warning,
        kind if kind.is_rule() => Strength::Rule,
        Kind::Why => Strength::Stated,
        kind if kind.explains() => Strength::Prose,
        _ => Strength::Subject,
    });
    let in_note = (entry.contexts.iter()).map(|reason| {
        match reason.dependencies.is_some() || !reason.rejected.is_empty() {
            true => Strength::Rule,
            false => Strength::Stated,
        }
    });
    let inferred = entry.has_inferred_text().then_some(Strength::Inferred);
    let all = in_message.chain(in_note).chain(inferred);
    all.min().unwrap_or(Strength::Subject)
}

fn score(entry: &Entry) -> f64 {
    let explaining = entry
        .message
        .parts
        .iter()
        .filter(|part| part.kind.explains());
    let said: usize = explaining.map(|part| part.text.len()).sum();
    let fullness = match said > 0 && entry.contexts.is_empty() {
        true => (said as f64 / FULL_EXPLANATION_BYTES).min(1.0),
        false => 1.0,
    };
    let files = entry.standing.files_changed.max(1) as f64;
    (entry.standing.weight * fullness / files).sqrt()
}

/// Turns the entries that have only a subject into a count, apart from those that `is_kept` picks.
///
/// A few stay where the reading would otherwise mislead: when there is no reason at all, and when
/// every reason for the chosen lines is about code that such a commit has overwritten.
pub fn fold_subjects(reading: &mut Reading, is_kept: impl Fn(&Entry) -> bool) {
    let mut explaining = reading.entries.iter().filter(|entry| entry.has_reasons());
    let is_current = |entry: &Entry| entry.standing.role == Some(Role::Wrote);
    let mut room = match reading.scope {
        _ if explaining.clone().next().is_none() => SUBJECTS_SHOWN,
        Scope::Lines(..) if !explaining.any(is_current) => {
            // The commit that set the lines comes before the reasons for their earlier versions.
            let setter = reading.entries.iter().position(is_current);
            setter.map_or(0, |index| {
                reading.entries[..=index].rotate_right(1);
                1
            })
        }
        _ => 0,
    };
    let before = reading.entries.len();
    reading.entries.retain(|entry| {
        let is_needed = !entry.has_reasons() && room > 0;
        room -= usize::from(is_needed);
        entry.has_reasons() || is_needed || is_kept(entry)
    });
    reading.subject_only += before - reading.entries.len();
}
