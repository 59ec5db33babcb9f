//! Builds the note that needs no model: the author's reason, and the regions that changed.
//!
//! Each changed file is read once. That yields both its regions and the line count that the filter
//! needs for its verdict.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::assumptions::{attach, resolve};
use super::filter::{self, Facts, FileFact, Verdict};
use crate::code::regions;
use crate::error::Result;
use crate::git::{Change, Commit, Repo};
use crate::note::{Note, Operation, ReasonInput, Region, TRIVIAL_PREFIX, stamp};
use crate::store::config::Config;
use crate::sys::redact::redact;

/// Past this many regions, a commit's remaining files are listed but not read.
const MAX_REGIONS: usize = 5_000;
/// Past this many files the rest are not even listed, so that any commit fits in a note.
const MAX_FILES: usize = 10_000;
const MAX_SUMMARY_CHARS: usize = 1000;

/// A commit's local note before it is stored, with the filter's verdict.
pub struct Draft {
    verdict: Verdict,
    pub note: Note,
    /// The files that the commit changed.
    pub files: BTreeSet<String>,
}

impl Draft {
    /// Returns `None` for a commit that the filter skips, unless a note is `needed` anyway.
    pub fn new(
        repo: &Repo,
        commit: &Commit,
        config: &Config,
        operation: Operation,
        needed: bool,
    ) -> Result<Option<Self>> {
        let Some((changes, mut facts)) = survey(repo, commit, config, needed)? else {
            return Ok(None);
        };
        let max_trivial_lines = config.trivial_threshold();
        let mut note = Note::empty(commit.id);
        if let Some(files) = &mut facts.files {
            note.regions = read_files(repo, &changes, files, max_trivial_lines);
        }
        let verdict = filter::decide(&facts, max_trivial_lines);
        log::debug!("{}: {verdict:?}", commit.id.short());
        let subject: String = redact(commit.subject())
            .chars()
            .take(MAX_SUMMARY_CHARS)
            .collect();
        note.summary = match verdict {
            Verdict::Trivial { .. } if !needed => format!("{TRIVIAL_PREFIX}{subject}"),
            _ => subject,
        };
        // A backfill uses the commit's time, so that all clones write the same bytes and have
        // nothing to sync.
        let fixed = Timestamp::from_second(commit.commit_time)
            .ok()
            .filter(|_| operation == Operation::Backfill && !needed);
        note.timestamp = stamp(fixed.unwrap_or_else(Timestamp::now));
        note.provenance.operation = operation;
        let files = changes
            .into_iter()
            .map(|change| change.path)
            .take(MAX_FILES)
            .collect();
        Ok(Some(Self {
            verdict,
            note,
            files,
        }))
    }

    pub fn deserves_model(&self) -> bool {
        matches!(self.verdict, Verdict::Annotate(_))
    }

    /// Adds the reason that was written for this commit, and resolves its assumptions. Those that
    /// the `stored` note has for the same words stay as they are, so that their ids do.
    pub fn add_reason(
        &mut self,
        repo: &Repo,
        commit: &Commit,
        input: &ReasonInput,
        stored: Option<&Note>,
    ) {
        self.note
            .acknowledged
            .extend(input.acknowledged.iter().cloned());
        if input.has_text() {
            let mut reason =
                input.to_reason(&self.note.commit, |id| self.note.retracted.contains(id));
            reason.files.clone_from(&self.files);
            (reason.author).get_or_insert_with(|| commit.committer_name.clone());
            let is_known = stored.is_some_and(|it| attach::carry(it, &mut self.note, &reason));
            // The reason is stored even where the tree cannot be searched.
            if !is_known
                && let Err(error) = resolve::record(repo, commit.tree, &reason, &mut self.note)
            {
                log::debug!("assumptions: {error}");
            }
            self.note.contexts.push(reason);
        }
    }
}

/// Tells whether the filter gives the commit no note. This reads none of its files.
pub fn is_skipped(repo: &Repo, commit: &Commit, config: &Config) -> Result<bool> {
    Ok(survey(repo, commit, config, false)?.is_none())
}

/// Lists the changed files, with what the filter can know before they are read. Returns `None` if
/// that is enough to skip the commit, unless a note is `needed` anyway.
fn survey<'c>(
    repo: &Repo,
    commit: &'c Commit,
    config: &Config,
    needed: bool,
) -> Result<Option<(Vec<Change>, Facts<'c>)>> {
    let (parents, message) = (commit.parents.len(), commit.message.as_str());
    let needs_diff = needed || filter::skip_without_diff(parents, message).is_none();
    let changes = if needs_diff {
        repo.changes(commit)?
    } else {
        None
    };
    let describe = |change| FileFact::of(change, config);
    let files = changes
        .as_ref()
        .map(|changes| changes.iter().map(describe).collect());
    let facts = Facts {
        parents,
        message,
        files,
    };
    if !needed && let Verdict::Skip(skip) = filter::decide(&facts, None) {
        log::debug!("{}: no note ({skip:?})", commit.id.short());
        return Ok(None);
    }
    Ok(Some((changes.unwrap_or_default(), facts)))
}

/// Finds the regions of the changed files. It also records their line counts in `facts`, for as
/// long as the change may still be trivial.
fn read_files(
    repo: &Repo,
    changes: &[Change],
    facts: &mut [FileFact],
    max_trivial_lines: Option<usize>,
) -> Vec<Region> {
    let (mut all, mut counted) = (Vec::new(), 0);
    let included = changes
        .iter()
        .zip(facts)
        .filter(|(_, fact)| **fact != FileFact::Excluded);
    for (change, fact) in included.take(MAX_FILES) {
        let patch = if *fact == FileFact::Lockfile || all.len() >= MAX_REGIONS {
            None
        } else {
            repo.patch(change)
        };
        if let Some(patch) = &patch
            && max_trivial_lines.is_some_and(|max| counted <= max)
        {
            let lines = filter::lines_of_code(&change.path, patch);
            *fact = FileFact::Lines(lines);
            counted += lines;
        }
        let found = regions::of(change, patch.as_ref());
        all.extend(if found.len() > MAX_REGIONS {
            regions::of(change, None)
        } else {
            found
        });
    }
    all
}
