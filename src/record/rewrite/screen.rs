//! Rules out the sources that a new commit cannot have been squashed from.
//!
//! Trying a source as part of a run means reading its whole branch, and after a pull nearly every
//! pair of a source and a new commit is unrelated. So the cheapest facts come first:
//!
//! 1. `search` has dropped the sources that are too new, or in the commit's own line of history.
//! 2. Another author's commit takes only reasons that were pushed.
//! 3. The source, or a commit near it on its branch, must resemble the new commit. Only this step
//!    reads files, and it compares hashes that are made once for each commit.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::alignment::is_same_author;
use super::candidate::Candidate;
use super::fingerprint::Fingerprint;
use super::likeness::Fraction;
use super::matcher::Matcher;
use super::search::Search;
use crate::error::Result;
use crate::git::{Change, Commit, CommitId};

/// This separates a commit that a squash holds, even if much of it was overwritten or edited, from
/// one that shares a few common lines with it.
const RESEMBLANCE: Fraction = Fraction::AtLeast(1, 3);
/// How many of a source's files are looked up in the new commit's tree.
const MAX_FILES: usize = 20;

impl<'r> Matcher<'r> {
    /// Returns those of the candidates that may be in a run which the target squashes.
    pub(super) fn squashable(
        &self,
        search: &Search<'r>,
        candidates: &[Rc<Candidate>],
        target: &Commit,
    ) -> Result<Vec<CommitId>> {
        let mut sources: Vec<&Rc<Candidate>> = candidates.iter().collect();
        let is_own = |source: &Candidate| is_same_author(&source.commit, target);
        let others = sources.iter().filter(|source| !is_own(source));
        search.learn_pushed(others.map(|source| source.commit.id));
        sources.retain(|source| is_own(source) || search.was_pushed(source.commit.id));
        if sources.is_empty() {
            return Ok(Vec::new());
        }

        self.prepare_fingerprints(sources.iter().map(|source| source.commit.id))?;
        let target = self.fingerprint(target.id)?;
        let paths = paths_of(target.files.iter().map(|file| &file.change));
        // Neighbouring sources ask about the same commits.
        let mut known = HashMap::new();
        let mut is_alike = |other: &Candidate| {
            let id = other.commit.id;
            let compare = || (self.fingerprint(id)).is_ok_and(|other| resembles(&other, &target));
            *known.entry(id).or_insert_with(compare)
        };
        let shares_a_file = |other: &Candidate| touches(other.changes(self.repo), &paths);
        // Only a base that changed the source's files can have moved their code.
        let differs_in_base = |source: &Candidate| {
            let mut changes = source.changes(self.repo).iter().take(MAX_FILES);
            changes.any(|change| change.old != self.repo.entry(target.commit.tree, &change.path))
        };
        // If the source's own lines were overwritten or edited, its neighbours speak for it.
        let speakers = |source: &Candidate| {
            let neighbours = search.neighbours(source);
            let may_speak = |other: &&Rc<Candidate>| {
                other.commit.id != target.commit.id && shares_a_file(other)
            };
            match shares_a_file(source) {
                true => Vec::from_iter(neighbours.all.iter().filter(may_speak).cloned()),
                false => neighbours.overwriters.clone(),
            }
        };
        let unlike = sources.iter().filter(|source| !is_alike(source));
        let asked = unlike.flat_map(|source| speakers(source));
        self.prepare_fingerprints(BTreeSet::from_iter(asked.map(|it| it.commit.id)).into_iter())?;
        sources.retain(|source| {
            (is_alike(source) || speakers(source).iter().any(|other| is_alike(other)))
                && (shares_a_file(source) || differs_in_base(source))
        });
        Ok(sources.iter().map(|source| source.commit.id).collect())
    }
}

fn paths_of<'a>(changes: impl Iterator<Item = &'a Change>) -> HashSet<&'a String> {
    changes
        .flat_map(|change| [&change.path, &change.old_path])
        .collect()
}

fn touches(changes: &[Change], paths: &HashSet<&String>) -> bool {
    let mut changes = changes.iter();
    changes.any(|change| paths.contains(&change.path) || paths.contains(&change.old_path))
}

/// Whether a good part of either commit's lines is in the other, in whatever file.
fn resembles(source: &Fingerprint, target: &Fingerprint) -> bool {
    let (source, target) = (source.texts(), target.texts());
    let shared = source.shared_with(target);
    if target.telling() == 0 {
        return shared.all > 0;
    } else if source.telling() == 0 {
        // A rename or an import has no telling line, so all of it must be there.
        return shared.all > 0 && shared.all == source.len();
    }
    RESEMBLANCE.is_met(shared.telling, source.telling().min(target.telling()))
}
