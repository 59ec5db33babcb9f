//! Finds the lines of a squash that each of its reasons was written for.

use std::collections::{BTreeMap, BTreeSet};

use super::reader::Reader;
use super::span::Span;
use super::written::patch_of;
use crate::code::scope;
use crate::git::CommitId;
use crate::note::{Note, Operation, Reason, Scope};

/// Maps a reason's id to its lines, as the commit numbers them. A reason that is not in it speaks
/// of all that the commit did to its files.
pub type OwnLines = BTreeMap<String, Vec<Span>>;

impl Reader<'_> {
    /// Returns the own lines in these files of the reasons in a commit's note.
    pub fn own_lines(&self, commit: CommitId, note: &Note, paths: &BTreeSet<String>) -> OwnLines {
        let origins = BTreeSet::from_iter(note.reasons().map(|reason| &reason.origin));
        let is_squash = note.provenance.operation == Operation::Squash || origins.len() > 1;
        let scope_of = |reason: &Reason| match reason.scope.as_deref() {
            Some(scope) => Some(scope.clone()),
            None if is_squash && reason.origin != note.commit => self.scope_of_origin(reason),
            None => None,
        };
        let mut own = OwnLines::new();
        for path in paths {
            let here = note
                .reasons()
                .filter(|it| it.location.is_none() && it.files.contains(path));
            let scoped = Vec::from_iter(here.filter_map(|it| Some((&it.id, scope_of(it)?))));
            let patch = (!scoped.is_empty()).then(|| patch_of(self.repo, commit, path));
            let Some(patch) = patch.flatten() else {
                continue;
            };
            let scopes = Vec::from_iter(scoped.iter().map(|(_, scope)| scope));
            let regions = Vec::from_iter(note.regions.iter().filter(|it| it.file == *path));
            let covered = scope::lines_of_each(&scopes, &patch, &regions);
            for ((id, _), lines) in scoped.iter().zip(covered) {
                // A reason that cannot be placed stays on the whole change, and is not lost.
                if !lines.is_empty() {
                    own.entry((*id).clone())
                        .or_default()
                        .extend(Span::of(lines));
                }
            }
        }
        own
    }

    /// The first release records no scope. This clone may still have the commit that the reason
    /// was written for, or that commit's note.
    fn scope_of_origin(&self, reason: &Reason) -> Option<Scope> {
        let origin = CommitId::parse(&reason.origin)?;
        let note = self.notes.get(origin).ok().flatten();
        let regions = note.iter().flat_map(|note| &note.regions);
        Some(scope::of(scope::changed_lines(self.repo, origin), regions))
    }
}
