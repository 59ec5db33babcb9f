//! Finds where the target has the source's lines: in a renamed file, or moved to another.
//!
//! Whole files are paired first, and `moves` then places the lines that are still missing. Once an
//! alignment has been applied, the two commits can be compared file by file.

use std::collections::{HashMap, HashSet};

use super::counts::{FileKey, Line, LineCounts, LineStats};
use super::fingerprint::{ChangedFile, Fingerprint};
use super::likeness::{OVER_HALF, OVER_TWO_THIRDS};
use super::moves::{self, Moves, Tie};
use crate::git::{Commit, Repo};

/// The most files on each side that are compared in search of renames.
const MAX_RENAME_CANDIDATES: usize = 100;

/// A mapping from the source's files and lines to the target's files.
#[derive(Default)]
pub struct Alignment {
    /// The source's files that the target has under another name.
    pub(super) renames: HashMap<FileKey, FileKey>,
    /// The single lines that went to another file. They are keyed by their file's new name.
    pub(super) moves: Moves,
}

impl Alignment {
    pub fn between(repo: &Repo, source: &Fingerprint, target: &Fingerprint, tie: Tie) -> Self {
        let gone = unknown_to(repo, source, target);
        let mut alignment = Self {
            renames: renames(repo, &gone, source, target),
            moves: Moves::new(),
        };
        // These two tests spare each source of a squash a look at all of the squash's lines.
        if tie != Tie::Amend && source.texts().shared_with(target.texts()).telling == 0 {
            return alignment;
        }
        let is_elsewhere = |(line, stats): (&Line, &LineStats)| {
            !target.lines.agrees(&alignment.renamed(line), stats)
                && target.texts().contains(line.text, stats.is_added())
        };
        if source.lines.0.iter().any(is_elsewhere) {
            let is_lost = |file: &&ChangedFile| {
                file.change.old.is_some()
                    && file.change.new.is_some()
                    && !alignment.renames.contains_key(&file.key)
            };
            let tie = match tie {
                Tie::Unrelated if gone.iter().any(is_lost) => Tie::FileIsGone,
                tie => tie,
            };
            alignment.moves = moves::find(&alignment.apply(&source.lines), &target.lines, tie);
        }
        alignment
    }

    /// Returns the target's name for one of the source's files.
    pub fn file(&self, file: FileKey) -> FileKey {
        self.renames.get(&file).copied().unwrap_or(file)
    }

    /// Returns one of the source's lines, in the file where the target has it.
    pub fn line(&self, line: &Line) -> Line {
        self.moved(self.renamed(line))
    }

    /// Puts each of the source's lines in the file where the target has it.
    pub fn apply(&self, lines: &LineCounts) -> LineCounts {
        if self.renames.is_empty() && self.moves.is_empty() {
            return lines.clone();
        }
        let mut aligned = LineCounts::default();
        for (line, stats) in &lines.0 {
            let renamed = self.renamed(line);
            let there = self.moved(renamed);
            let is_moved = there.file != renamed.file;
            aligned.put(there, LineStats { is_moved, ..*stats });
        }
        aligned
    }

    /// Returns the files, by the target's names, that some of these lines have moved out of.
    pub fn files_left_by(&self, lines: &LineCounts) -> HashSet<FileKey> {
        let lines = lines.0.keys().map(|line| self.renamed(line));
        let moved = lines.filter(|line| self.moves.contains_key(line));
        moved.map(|line| line.file).collect()
    }

    fn renamed(&self, line: &Line) -> Line {
        Line {
            file: self.file(line.file),
            ..*line
        }
    }

    fn moved(&self, line: Line) -> Line {
        let file = *self.moves.get(&line).unwrap_or(&line.file);
        Line { file, ..line }
    }
}

/// Whether one person wrote both commits. A forge keeps the name of a squash's author, but may
/// change the address.
pub fn is_same_author(a: &Commit, b: &Commit) -> bool {
    let is_masked = || a.author_email.contains("noreply") || b.author_email.contains("noreply");
    a.author_email.eq_ignore_ascii_case(&b.author_email)
        || a.author_name == b.author_name && is_masked()
}

/// Whether the two have the same author and author date, which most rewrites keep.
pub fn is_same_authorship(a: &Commit, b: &Commit) -> bool {
    a.author_time == b.author_time && is_same_author(a, b)
}

/// Returns the tie between two commits that git does not vouch for.
pub fn tie_by_authorship(a: &Fingerprint, b: &Fingerprint) -> Tie {
    if is_same_authorship(&a.commit, &b.commit) {
        Tie::SameAuthorship
    } else {
        Tie::Unrelated
    }
}

/// A file counts as renamed when the target's tree lacks it, and the target changes a file that
/// the source's tree lacks: one that was much the same, or in much the same way.
fn renames(
    repo: &Repo,
    gone: &[&ChangedFile],
    source: &Fingerprint,
    target: &Fingerprint,
) -> HashMap<FileKey, FileKey> {
    if gone.is_empty() {
        return HashMap::new();
    }
    let arrived = unknown_to(repo, target, source);
    let new_name = |file: &&ChangedFile| {
        let own = source
            .lines
            .only(|line, stats| line.file == file.key && !stats.is_weak);
        let score =
            |candidate: &&ChangedFile| {
                let (was, is) = (&file.change, &candidate.change);
                let file_there = |line: &Line| Line {
                    file: candidate.key,
                    ..*line
                };
                let shared = own.only(|line, stats| target.lines.agrees(&file_there(line), stats));
                let is_named = is.old_path == was.path
                    || is.old_path == was.old_path
                    || was.new.is_some() && is.new == was.new;
                let is_alike = || {
                    let (a, b) = (file.old_lines(repo), candidate.old_lines(repo));
                    OVER_HALF.is_met(a.intersection(&b).count(), a.len().max(b.len()))
                };
                (is_named || OVER_TWO_THIRDS.is_met(shared.len(), own.len()) || is_alike())
                    .then_some((is_named, shared.len(), candidate.key))
            };
        let (_, _, key) = arrived.iter().filter_map(score).max()?;
        Some((file.key, key))
    };
    gone.iter().filter_map(new_name).collect()
}

/// The files of one commit that the other neither changes nor has.
fn unknown_to<'a>(repo: &Repo, one: &'a Fingerprint, other: &Fingerprint) -> Vec<&'a ChangedFile> {
    let is_unknown = |file: &&ChangedFile| {
        other.file(file.key).is_none() && repo.entry(other.commit.tree, &file.change.path).is_none()
    };
    let files = one.files.iter().filter(is_unknown);
    files.take(MAX_RENAME_CANDIDATES).collect()
}
