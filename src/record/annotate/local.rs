//! The note that needs no model: the author's words, and the regions that changed.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::assumptions::{attach, resolve};
use super::filter::{self, Verdict};
use crate::code::regions;
use crate::error::Result;
use crate::git::{Commit, Repo};
use crate::note::{Note, Operation, ReasonInput, stamp};
use crate::store::config::Config;
use crate::sys::redact::redact;

/// Past this many regions a commit's files are only listed, and past twice
/// as many not even that, so that any commit fits in a note.
const REGION_LIMIT: usize = 5_000;

/// A commit as the local lane sees it.
pub struct Draft {
    verdict: Verdict,
    pub note: Note,
    /// The files that the commit changed.
    pub files: BTreeSet<String>,
}

impl Draft {
    /// `None` for a commit that the filter skips, unless a note is `needed` anyway.
    pub fn new(
        repo: &Repo,
        commit: &Commit,
        config: &Config,
        operation: Operation,
        needed: bool,
    ) -> Result<Option<Self>> {
        let skip = filter::by_commit(commit);
        let changes = if skip.is_none() || needed {
            repo.changes(commit)?
        } else {
            None
        };
        let skip = skip.or_else(|| filter::by_files(changes.as_deref(), config));
        if let (Some(skip), false) = (skip, needed) {
            log::debug!("{}: no note ({skip:?})", commit.id.short());
            return Ok(None);
        }
        let changes = changes.unwrap_or_default();
        let mut note = Note::empty(commit.id);
        // How many more lines of code it may change and still be trivial.
        let mut slack = config.trivial_threshold();
        for change in changes
            .iter()
            .filter(|change| !filter::is_excluded(change, config))
            .take(2 * REGION_LIMIT)
        {
            let is_lockfile = filter::is_lockfile(&change.path);
            let patch = if is_lockfile || note.regions.len() >= REGION_LIMIT {
                None
            } else {
                repo.patch(change)?
            };
            if !is_lockfile {
                slack = slack.zip(patch.as_ref()).and_then(|(slack, patch)| {
                    slack.checked_sub(filter::lines_of_code(&change.path, patch))
                });
            }
            let found = regions::of(change, patch.as_ref());
            note.regions.extend(if found.len() > REGION_LIMIT {
                regions::of(change, None)
            } else {
                found
            });
        }
        let verdict = skip.map_or(
            if slack.is_some() {
                Verdict::Trivial
            } else {
                Verdict::Annotate
            },
            Verdict::Skip,
        );
        log::debug!("{}: {verdict:?}", commit.id.short());
        let subject: String = redact(commit.subject()).chars().take(1000).collect();
        note.summary = if verdict == Verdict::Trivial && !needed {
            format!("Trivial change: {subject}")
        } else {
            subject
        };
        // Clones that backfill the same commit then write the same bytes, and have nothing to sync.
        let fixed = Timestamp::from_second(commit.commit_time)
            .ok()
            .filter(|_| operation == Operation::Backfill && !needed);
        note.timestamp = stamp(fixed.unwrap_or_else(Timestamp::now));
        note.provenance.operation = operation;
        let files = changes
            .into_iter()
            .map(|change| change.path)
            .take(2 * REGION_LIMIT)
            .collect();
        Ok(Some(Self {
            verdict,
            note,
            files,
        }))
    }

    pub fn deserves_model(&self) -> bool {
        self.verdict == Verdict::Annotate
    }

    /// Adds words that were written for this commit.
    pub fn add_words(&mut self, repo: &Repo, commit: &Commit, words: &ReasonInput) {
        self.note
            .acknowledged
            .extend(words.acknowledged.iter().cloned());
        if words.has_text() {
            let mut context =
                words.to_reason(&self.note.commit, |id| self.note.retracted.contains(id));
            context.files.clone_from(&self.files);
            // The words are stored even where the tree cannot be searched.
            let found = resolve::resolve(repo, commit.tree, &context)
                .inspect_err(|error| log::debug!("dependencies: {error}"));
            attach::place(&mut self.note, &context, &found.unwrap_or_default(), &[]);
            self.note.contexts.push(context);
        }
    }
}
