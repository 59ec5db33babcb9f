//! Follows lines through the later commits of a squash that overwrote or moved them.
//!
//! The squash has only what the last of those commits wrote. These lines are called the heirs of
//! the first ones.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::counts::{FileKey, Line, LineCounts};
use super::fingerprint::Fingerprint;
use super::likeness::OVER_HALF;
use super::matcher::Matcher;
use super::replacements;
use crate::git::CommitId;

/// Maps a line's text to the commits that remove it, each with the file.
pub struct Removers(HashMap<u64, Vec<(CommitId, FileKey)>>);

impl Removers {
    pub fn of(sources: &[Rc<Fingerprint>]) -> Self {
        let mut removers = HashMap::<_, Vec<_>>::new();
        for source in sources {
            for (line, _) in source.lines.0.iter().filter(|(_, stats)| !stats.is_added()) {
                let of_text = removers.entry(line.text).or_default();
                of_text.push((source.commit.id, line.file));
            }
        }
        Self(removers)
    }

    /// Whether another commit than this one removes the line from its file.
    pub fn has_other_than(&self, commit: CommitId, line: &Line) -> bool {
        (self.of_text(line)).any(|(other, file)| *other != commit && *file == line.file)
    }

    /// Whether another commit than this one removes the line's text from some file.
    pub fn has_other_in_any_file(&self, commit: CommitId, line: &Line) -> bool {
        self.of_text(line).any(|(other, _)| *other != commit)
    }

    fn of_text(&self, line: &Line) -> impl Iterator<Item = &(CommitId, FileKey)> {
        self.0.get(&line.text).into_iter().flatten()
    }
}

impl Matcher<'_> {
    /// Returns the heirs in a squash of the lines that one of its sources has `lost`.
    pub(super) fn heirs(
        &self,
        lost: &LineCounts,
        source: CommitId,
        removers: &Removers,
        squash: &Fingerprint,
    ) -> LineCounts {
        let (mut heirs, mut followed) = (LineCounts::default(), HashSet::new());
        let mut waiting = vec![lost.telling()];
        while let Some(lost) = waiting.pop() {
            // One commit can remove both a first line and the heir of another, so it is asked
            // again whenever it removes a line that has not been followed yet.
            let new = lost.0.keys().filter(|line| followed.insert(line.text));
            let others = new.flat_map(|line| removers.of_text(line));
            let mut others = BTreeSet::from_iter(others.map(|(other, _)| *other));
            others.remove(&source);
            for other in self.fingerprints(&Vec::from_iter(others)) {
                let written = self.written_over(&lost, &other, squash);
                heirs.0.extend(squash.lines.kept_from(&written).0);
                waiting.push(written.without(&squash.lines).telling());
            }
        }
        heirs
    }

    /// Returns the lines, aligned to the target, that the commit wrote in the place of these.
    pub(super) fn written_over(
        &self,
        lost: &LineCounts,
        commit: &Fingerprint,
        target: &Fingerprint,
    ) -> LineCounts {
        match written_in_place_of(lost, commit) {
            written if written.is_empty() => written,
            written => self.alignment(commit, target).apply(&written),
        }
    }
}

/// Returns the lines that the commit wrote in the place of these, or the same lines in the file
/// that it took them to.
pub fn written_in_place_of(lost: &LineCounts, commit: &Fingerprint) -> LineCounts {
    let lost = lost
        .only(|_, stats| stats.is_added() && !stats.is_weak)
        .texts();
    let is_lost = |line: &Line| lost.contains(&(line.text, true));
    let removed = (commit.lines).only(|line, stats| !stats.is_added() && is_lost(line));
    if removed.is_empty() {
        return removed;
    }
    let mut places = replacements::across_move(commit, &removed);
    let has_removed = |hunk: &Vec<Line>| hunk.iter().any(|line| removed.0.contains_key(line));
    places.extend(commit.hunks().filter(has_removed).flatten());
    let is_moved = |line: &Line| is_lost(line) && commit.moved.contains(&line.text);
    // A few moved lines may be stock lines of other code.
    let moves_them = OVER_HALF.is_met(removed.only(|line, _| is_moved(line)).len(), lost.len());
    commit.lines.only(|line, stats| {
        stats.is_added() && (places.contains(line) || moves_them && is_moved(line))
    })
}
