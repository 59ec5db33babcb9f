//! Writes the reasons that the matcher found into the notes of the commits that a rewrite made.
//!
//! Whatever a note gains is passed on along the rewrite log, so that it also reaches the copies
//! that were made of that commit before.

use std::cell::LazyCell;
use std::collections::HashSet;

use super::batch::Batch;
use crate::code::scope;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Note, Operation};
use crate::record::annotate::assumptions::attach;
use crate::record::annotate::local::Draft;
use crate::record::annotate::model::inferred;
use crate::record::rewrite::Match;
use crate::store::rewrite_log::Link;

impl Batch<'_> {
    /// Hands what the commit's note has gained on to its copies, and to theirs.
    pub fn pass_on(&mut self, id: CommitId) {
        let mut waiting = vec![id];
        while let Some(source) = waiting.pop() {
            for link in self.matcher.links.leaving(source) {
                if self.repo.has_commit(link.source)
                    && self.repo.has_commit(link.target)
                    && self.follow(link.target, &[link])
                {
                    waiting.push(link.target);
                }
            }
        }
    }

    /// Follows these links to their target. Returns whether its note gained anything to pass on.
    pub(super) fn follow(&mut self, target: CommitId, links: &[Link]) -> bool {
        let mut matches = Vec::new();
        for &link in links {
            if self.notes.get(link.source).is_some() {
                let found = self.matcher.follow(&self.notes, link);
                matches.extend(self.tolerate(target, found));
            } else if self.config.has_pinned_provider() {
                let found = self.matcher.follow(&self.notes, link);
                if found.is_ok_and(|found| found.is_unchanged) {
                    self.unchanged.insert(target);
                }
            }
        }
        let outcome = self.attach(target, matches, true);
        self.tolerate(target, outcome).unwrap_or(false)
    }

    /// Adds the matches to the target's note, and to the notes of its copies.
    pub(super) fn attach_all(&mut self, target: CommitId, matches: Vec<Match>) -> Result<()> {
        if self.attach(target, matches, false)? {
            self.pass_on(target);
        }
        Ok(())
    }

    /// Adds the matches to the target's note, and returns whether it gained anything. They go in
    /// together, since each change to a note costs its whole size and a squash has many sources.
    /// `is_linked` says that git named the sources, and their content did not have to.
    fn attach(
        &mut self,
        target: CommitId,
        mut matches: Vec<Match>,
        is_linked: bool,
    ) -> Result<bool> {
        let outcome = (self.matcher).name_files_of_heirs(&self.notes, target, &mut matches);
        self.tolerate(target, outcome);
        let with_source = |found: Match| {
            let note = self.notes.get(found.source);
            (note.unwrap_or_else(|| Note::empty(found.source)), found)
        };
        let mut sources: Vec<(Note, Match)> = matches.into_iter().map(with_source).collect();
        let operation = match sources.iter().map(|(_, found)| found.operation).max() {
            None => return Ok(false),
            Some(_) if self.is_recovering => Operation::Recovered,
            Some(operation) => operation,
        };
        let needed = sources.iter().any(|(source, found)| {
            !found.reasons.is_empty()
                || !source.acknowledged.is_empty()
                || !source.retracted.is_empty()
        });
        let before = self.notes.get(target);
        let Some(mut note) = self.draft(target, operation, needed, before.is_none())? else {
            return Ok(false);
        };
        note.provenance.operation = operation;
        note.provenance.original_annotations_preserved = sources
            .iter()
            .all(|(source, found)| found.reasons.len() == source.contexts.len());
        let retracted = before.iter().flat_map(|note| &note.retracted);
        note.retracted.extend(retracted.cloned());
        // What an amend adds is more of the same work. What a squash adds is not.
        if !is_linked || sources.len() > 1 || operation == Operation::Squash {
            self.record_scopes(target, &note, &mut sources);
        }
        for (source, found) in &sources {
            add(&mut note, source, found);
        }
        let repeated = sources.iter().filter(|(_, found)| found.is_unchanged);
        for (source, _) in repeated {
            self.unchanged.insert(target);
            // A retraction that the source has not seen may be of a reason that its text repeats.
            if source.is_enriched() && !note.is_enriched() && note.retracted == source.retracted {
                note = inferred::adopt(source, &note.normalized());
            }
        }
        self.put(target, note);
        let summary = |note: Note| {
            let counts = [
                note.contexts.len(),
                note.retracted.len(),
                note.acknowledged.len(),
            ];
            (counts, note.is_enriched())
        };
        Ok(self.notes.get(target).map(summary) != before.map(summary))
    }

    /// Gives each reason the part of the target's change that its source made. Lines and names
    /// that the target lacks are left out, as they may never be published.
    fn record_scopes(&self, target: CommitId, note: &Note, sources: &mut [(Note, Match)]) {
        let in_target = LazyCell::new(|| scope::changed_lines(self.repo, target));
        let names: HashSet<_> = note.regions.iter().map(|it| &it.ast_anchor.name).collect();
        for (source, found) in sources.iter_mut().filter(|(_, it)| !it.is_unchanged) {
            let commit = found.source;
            let own = LazyCell::new(|| {
                let regions = source.regions.iter();
                scope::of(
                    &scope::changed_lines(self.repo, commit) & &in_target,
                    regions.filter(|it| names.contains(&it.ast_anchor.name)),
                )
            });
            for reason in &mut found.reasons {
                if reason.scope.is_none() && reason.location.is_none() && reason.retires.is_none() {
                    reason.scope = Some(Box::new(own.clone()));
                }
            }
        }
    }

    /// Returns the target's local note, whose regions are found once in a batch.
    fn draft(
        &mut self,
        target: CommitId,
        operation: Operation,
        needed: bool,
        is_first: bool,
    ) -> Result<Option<Note>> {
        let drafted = self.notes.new.get(&target).filter(|note| {
            !note.contexts.is_empty() && !note.timestamp.is_empty() && !note.is_enriched()
        });
        if let Some(note) = drafted {
            return Ok(Some(note.clone()));
        }
        let commit = self.repo.commit(target)?;
        let draft = Draft::new(self.repo, &commit, self.config, operation, needed)?;
        let needs_model = is_first
            && operation != Operation::Recovered
            && draft.as_ref().is_some_and(Draft::deserves_model);
        if needs_model {
            self.drafted.insert(target);
        }
        Ok(draft.map(|draft| draft.note))
    }
}

/// Copies one match into the note, with its source's acknowledgements and retractions.
fn add(note: &mut Note, source: &Note, found: &Match) {
    let (count, from) = (found.reasons.len(), found.source.short());
    log::debug!(
        "{}: {count} context(s) from {from} ({:?})",
        note.commit,
        found.operation
    );
    note.provenance
        .derived_from
        .insert(found.source.to_string());
    note.inherit_retractions(source);
    note.acknowledged
        .extend(source.acknowledged.iter().cloned());
    for reason in &found.reasons {
        attach::carry(source, note, reason);
        note.contexts.push(reason.clone());
    }
}
