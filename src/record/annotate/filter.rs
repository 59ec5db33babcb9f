//! Decides which commits are worth a note, and which are worth a model call.
//!
//! [`decide`] is a pure function from a commit's [`Facts`] to a [`Verdict`], which carries its
//! reason. The caller gathers the facts, and may ask early: a skip never depends on line counts. A
//! commit whose author gave a reason gets a note whatever the verdict is.

use std::collections::HashMap;

use crate::code::syntax::lines::{is_comment, is_import};
use crate::git::{Change, Patch};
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
/// Subjects of merges, and of commits that are meant to be folded into another.
const SKIPPED_SUBJECTS: [&str; 5] = [
    "Merge branch",
    "Merge pull request",
    "fixup!",
    "squash!",
    "amend!",
];

/// A commit with more parents than this is a merge.
const MAX_PARENTS: usize = 1;

/// What the filter knows about a commit.
#[derive(Debug, Clone)]
pub struct Facts<'a> {
    pub parents: usize,
    pub message: &'a str,
    /// One entry for each changed file, or `None` if the commit's parent is not in this clone.
    pub files: Option<Vec<FileFact>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFact {
    /// The settings leave the file out.
    Excluded,
    Lockfile,
    /// This many lines of code changed, as [`lines_of_code`] counts them.
    Lines(usize),
    /// The file's lines were not counted, for example because it is binary or too large.
    Uncounted,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    /// The commit gets no model call, and no note unless its author gave a reason.
    Skip(Skip),
    /// The commit changes so few lines of code that it gets a local note and no model call.
    Trivial { lines: usize },
    /// The commit gets a note and a model call.
    Annotate(NotTrivial),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Merge,
    /// The message marks the commit as a merge, a fixup or work in progress.
    Message,
    Empty,
    Excluded,
    LockfilesOnly,
    /// The commit's parent is not in this clone, so its diff is unknown.
    ShallowBoundary,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NotTrivial {
    /// The settings say that no change is trivial.
    RuleIsOff,
    TooManyLines,
    UncountedFile,
}

/// Judges a commit. A change of up to `max_trivial_lines` lines of code is trivial, and with
/// `None` no change is.
pub fn decide(facts: &Facts<'_>, max_trivial_lines: Option<usize>) -> Verdict {
    if let Some(skip) = skip_without_diff(facts.parents, facts.message) {
        return Verdict::Skip(skip);
    }
    let Some(files) = &facts.files else {
        return Verdict::Skip(Skip::ShallowBoundary);
    };
    if let Some(skip) = skip_by_files(files) {
        return Verdict::Skip(skip);
    }
    let lines = files.iter().fold(0, |sum: usize, file| match file {
        FileFact::Lines(lines) => sum.saturating_add(*lines),
        _ => sum,
    });
    match max_trivial_lines {
        None => Verdict::Annotate(NotTrivial::RuleIsOff),
        Some(max) if lines > max => Verdict::Annotate(NotTrivial::TooManyLines),
        Some(_) if files.contains(&FileFact::Uncounted) => {
            Verdict::Annotate(NotTrivial::UncountedFile)
        }
        Some(_) => Verdict::Trivial { lines },
    }
}

/// Returns the first step of [`decide`], which lets a caller skip a commit before it pays for the
/// diff.
pub fn skip_without_diff(parents: usize, message: &str) -> Option<Skip> {
    let message = message.trim_start();
    let first_word = message.split(|c: char| !c.is_alphanumeric()).next();
    let is_unfinished = first_word.is_some_and(|word| word.eq_ignore_ascii_case("wip"));
    if parents > MAX_PARENTS {
        Some(Skip::Merge)
    } else if is_unfinished
        || SKIPPED_SUBJECTS
            .iter()
            .any(|start| message.starts_with(start))
    {
        Some(Skip::Message)
    } else {
        None
    }
}

fn skip_by_files(files: &[FileFact]) -> Option<Skip> {
    let holds_only = |kinds: &[FileFact]| files.iter().all(|file| kinds.contains(file));
    if files.is_empty() {
        Some(Skip::Empty)
    } else if holds_only(&[FileFact::Excluded]) {
        Some(Skip::Excluded)
    } else if holds_only(&[FileFact::Excluded, FileFact::Lockfile]) {
        Some(Skip::LockfilesOnly)
    } else {
        None
    }
}

impl FileFact {
    /// Returns what is known about a changed file before it is read.
    pub fn of(change: &Change, config: &Config) -> Self {
        if is_excluded(change, config) {
            Self::Excluded
        } else if is_lockfile(&change.path) {
            Self::Lockfile
        } else {
            Self::Uncounted
        }
    }
}

/// Tells whether the settings leave the file out. Its old path counts too, because a file that was
/// renamed out of an excluded place still has that place's contents.
pub fn is_excluded(change: &Change, config: &Config) -> bool {
    config.excludes(&change.path)
        || change.old_path != change.path && config.excludes(&change.old_path)
}

pub fn is_lockfile(path: &str) -> bool {
    path.rsplit('/')
        .next()
        .is_some_and(|name| LOCKFILES.contains(&name))
}

/// Counts the added and removed lines that are not whitespace, comments or imports.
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::FileFact::{Excluded, Lines, Lockfile, Uncounted};
    use super::*;

    const MAX_LINES: usize = 3;

    fn facts(files: &[FileFact]) -> Facts<'static> {
        Facts {
            parents: 1,
            message: "Pool connections",
            files: Some(files.to_vec()),
        }
    }

    fn verdict(files: &[FileFact]) -> Verdict {
        decide(&facts(files), Some(MAX_LINES))
    }

    #[test]
    fn the_files_give_each_verdict_its_reason() {
        for (files, expected) in [
            (&[][..], Verdict::Skip(Skip::Empty)),
            (&[Excluded], Verdict::Skip(Skip::Excluded)),
            (&[Excluded, Lockfile], Verdict::Skip(Skip::LockfilesOnly)),
            (&[Lockfile, Lines(0)], Verdict::Trivial { lines: 0 }),
            (&[Lines(1), Lines(2)], Verdict::Trivial { lines: 3 }),
            (
                &[Lines(2), Lines(2)],
                Verdict::Annotate(NotTrivial::TooManyLines),
            ),
            (
                &[Lines(usize::MAX), Lines(1)],
                Verdict::Annotate(NotTrivial::TooManyLines),
            ),
            (
                &[Lines(1), Uncounted],
                Verdict::Annotate(NotTrivial::UncountedFile),
            ),
        ] {
            assert_eq!(verdict(files), expected, "{files:?}");
        }
        assert_eq!(
            decide(&facts(&[Lines(0)]), None),
            Verdict::Annotate(NotTrivial::RuleIsOff)
        );
    }

    #[test]
    fn parents_and_message_are_judged_before_the_diff() {
        for (parents, message, skip) in [
            (2, "WIP", Skip::Merge),
            (1, " wip: pool", Skip::Message),
            (1, "fixup! Pool", Skip::Message),
            (1, "Merge pull request #1", Skip::Message),
            (1, "Wipe the cache", Skip::ShallowBoundary),
            (1, "Merge two pools", Skip::ShallowBoundary),
        ] {
            let facts = Facts {
                parents,
                message,
                files: None,
            };
            assert_eq!(decide(&facts, None), Verdict::Skip(skip), "{message}");
        }
    }

    fn any_files() -> impl Strategy<Value = Vec<FileFact>> {
        let file = prop_oneof![
            Just(Excluded),
            Just(Lockfile),
            Just(Uncounted),
            (0..=MAX_LINES).prop_map(Lines)
        ];
        prop::collection::vec(file, 0..5)
    }

    fn effort(verdict: Verdict) -> u8 {
        match verdict {
            Verdict::Skip(_) => 0,
            Verdict::Trivial { .. } => 1,
            Verdict::Annotate(_) => 2,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn more_files_never_get_less_effort(some in any_files(), more in any_files()) {
            let all = [&some[..], &more].concat();
            prop_assert!(effort(verdict(&all)) >= effort(verdict(&some)));
            prop_assert_eq!(verdict(&all), verdict(&[more, some].concat()));
        }

        #[test]
        fn lockfiles_and_excluded_files_add_no_effort(files in any_files()) {
            let padded = [&files[..], &[Lockfile, Excluded]].concat();
            prop_assert_eq!(effort(verdict(&padded)), effort(verdict(&files)));
        }

        #[test]
        fn a_skip_is_known_before_lines_are_counted(files in any_files()) {
            let forget = |file: &FileFact| if let Lines(_) = file { Uncounted } else { *file };
            let early = verdict(&files.iter().map(forget).collect::<Vec<_>>());
            prop_assert_eq!(effort(early) == 0, effort(verdict(&files)) == 0);
        }
    }
}
