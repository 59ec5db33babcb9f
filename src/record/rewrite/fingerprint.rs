//! A commit's fingerprint: how often it adds or removes each line of each file.
//!
//! The counts add up over a run of commits, whatever the diff algorithm, so a
//! squash equals the sum of its sources even where they overwrote each other.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::ops::Range;

use bstr::ByteSlice;
use foldhash::quality::FixedState;

use super::boilerplate::is_boilerplate;
use super::counts::{FileKey, Line, LineCounts, LineStats, hash};
use super::texts::Texts;
use crate::error::Result;
use crate::git::{Change, Commit, CommitId, MAX_FILE_BYTES, Patch, Repo};

/// Past this many lines, a commit's further files count as a whole.
const MAX_LINES: usize = 200_000;
/// How many classes [`shape`] tells apart.
const SHAPES: usize = 4093;

/// One file that a commit changes.
pub struct ChangedFile {
    pub key: FileKey,
    pub change: Change,
    pub hunks: Vec<Hunk>,
}

pub struct Hunk {
    /// The lines of the old file that the hunk replaces.
    old: Range<usize>,
    /// The hashes of the lines that it removes, and then of those that it adds.
    pub texts: Vec<u64>,
    /// The hashes of the unchanged lines directly above and below it.
    pub borders: [Option<u64>; 2],
}

impl Hunk {
    /// Lists the hunk's lines as lines of this file.
    pub fn lines(&self, file: FileKey) -> impl Iterator<Item = Line> {
        self.texts.iter().map(move |&text| Line { file, text })
    }

    /// Whether two hunks against the same old file overlap or are next to each other.
    pub fn touches(&self, other: &Self) -> bool {
        self.old.start <= other.old.end && other.old.start <= self.old.end
    }
}

pub struct Fingerprint {
    pub commit: Commit,
    pub files: Vec<ChangedFile>,
    /// Maps each file's key to its position in `files`.
    positions: HashMap<FileKey, usize>,
    pub lines: LineCounts,
    /// The texts that the commit takes out of one file and puts into another.
    pub moved: HashSet<u64>,
    texts: OnceCell<Texts>,
}

impl Fingerprint {
    pub fn of(repo: &Repo, id: CommitId) -> Result<Self> {
        let commit = repo.commit(id)?;
        let (mut files, mut lines) = (Vec::new(), LineCounts::default());
        for change in repo.changes(&commit)?.unwrap_or_default() {
            let mut file = ChangedFile {
                key: hash(&change.path),
                change,
                hunks: Vec::new(),
            };
            let patch = if lines.len() < MAX_LINES {
                repo.patch(&file.change)
            } else {
                None
            };
            let mut own = patch
                .as_ref()
                .map(|patch| file.count_lines(patch))
                .unwrap_or_default();
            let change = &file.change;
            if own.is_empty() && (change.old != change.new || change.old_path == change.path) {
                own = file.count_versions(patch.is_some());
            }
            own.add(&file.count_paths());
            lines.add(&own);
            files.push(file);
        }
        let positions = (0..).zip(&files).map(|(at, file)| (file.key, at)).collect();
        Ok(Self {
            commit,
            files,
            positions,
            moved: lines.moved_texts(),
            lines,
            texts: OnceCell::new(),
        })
    }

    pub fn texts(&self) -> &Texts {
        self.texts.get_or_init(|| Texts::of(&self.lines))
    }

    /// Whether the two add and remove the same lines, equally often.
    pub fn is_same_change(&self, other: &Self) -> bool {
        let same = |(line, stats): (&Line, &LineStats)| {
            other
                .lines
                .0
                .get(line)
                .is_some_and(|theirs| theirs.count == stats.count)
        };
        self.lines.len() == other.lines.len() && self.lines.0.iter().all(same)
    }

    /// Lists the lines of each hunk.
    pub fn hunks(&self) -> impl Iterator<Item = Vec<Line>> {
        let files = self.files.iter();
        files.flat_map(|file| file.hunks.iter().map(|hunk| hunk.lines(file.key).collect()))
    }

    pub fn file(&self, key: FileKey) -> Option<&ChangedFile> {
        self.files.get(*self.positions.get(&key)?)
    }
}

impl ChangedFile {
    pub fn is_renamed(&self) -> bool {
        self.change.old_path != self.change.path
    }

    /// Whether the file has a new name, and the same text.
    pub fn is_only_renamed(&self) -> bool {
        self.is_renamed() && self.change.old == self.change.new
    }

    /// Whether the file had all of these lines before the change.
    pub fn began_with(&self, lines: &LineCounts, repo: &Repo) -> bool {
        let texts = self.old_lines(repo);
        lines.0.keys().all(|line| texts.contains(&line.text))
    }

    /// Returns the texts of the file's lines before the change.
    pub fn old_lines(&self, repo: &Repo) -> HashSet<u64> {
        let blob = self
            .change
            .old
            .and_then(|id| repo.blob(id, MAX_FILE_BYTES).ok()?);
        let (blob, mut hasher) = (blob.unwrap_or_default(), LineHasher::default());
        blob.lines().map(|line| hasher.hash(line)).collect()
    }

    /// For a change to a binary, a mode or only whitespace, the file's two versions stand for its
    /// lines.
    fn count_versions(&mut self, is_text: bool) -> LineCounts {
        let (change, file) = (&self.change, self.key);
        let old = change.old.filter(|_| change.old != change.new);
        let mut lines = LineCounts::default();
        for (version, stats) in [
            ((&change.path, change.new), LineStats::new(1, is_text)),
            ((&change.old_path, old), LineStats::new(-1, true)),
        ] {
            lines.put(
                Line {
                    file,
                    text: hash(&version),
                },
                stats,
            );
        }
        for hunk in &mut self.hunks {
            hunk.texts.extend(lines.0.keys().map(|line| line.text));
        }
        lines
    }

    /// A path that comes or goes counts as a weak line, so that renames add up like other changes.
    pub fn count_paths(&self) -> LineCounts {
        let (change, file) = (&self.change, self.key);
        let mut lines = LineCounts::default();
        for (path, version, count) in [
            (&change.path, change.new, 1),
            (&change.old_path, change.old, -1),
        ] {
            if version.is_some() {
                lines.put(
                    Line {
                        file,
                        text: hash(path),
                    },
                    LineStats::new(count, true),
                );
            }
        }
        lines
    }

    /// Counts the lines of the patch, and records its hunks.
    fn count_lines(&mut self, patch: &Patch) -> LineCounts {
        let (old, new): (Vec<&[u8]>, Vec<&[u8]>) =
            (patch.old.lines().collect(), patch.new.lines().collect());
        let (mut counts, mut hasher) = (LineCounts::default(), LineHasher::default());
        let mut changed_shapes = [false; SHAPES];
        for hunk in &patch.hunks {
            let mut texts = Vec::new();
            for (lines, count) in [
                (old.get(hunk.old.clone()), -1),
                (new.get(hunk.new.clone()), 1),
            ] {
                for line in lines
                    .unwrap_or_default()
                    .iter()
                    .filter(|line| !line.trim_ascii().is_empty())
                {
                    let text = hasher.hash(line);
                    if let Some(is_changed) = changed_shapes.get_mut(shape(line)) {
                        *is_changed = true;
                    }
                    counts.put(
                        Line {
                            file: self.key,
                            text,
                        },
                        LineStats::new(count, is_boilerplate(&self.change.path, line)),
                    );
                    texts.push(text);
                }
            }
            let borders = [hunk.new.start.checked_sub(1), Some(hunk.new.end)];
            self.hunks.push(Hunk {
                old: hunk.old.clone(),
                texts,
                borders: borders.map(|at| Some(hasher.hash(new.get(at?)?))),
            });
        }
        // A line that the file has more than once does not tell one change from another.
        let mut seen = HashSet::new();
        let may_be_changed = |line: &&&[u8]| changed_shapes.get(shape(line)) == Some(&true);
        for line in old.iter().chain(&new).filter(may_be_changed) {
            let text = hasher.hash(line);
            if let Some(stats) = counts.0.get_mut(&Line {
                file: self.key,
                text,
            }) {
                stats.is_weak |= !seen.insert(text);
            }
        }
        counts
    }
}

/// Hashes lines without their whitespace. It holds a buffer, which saves an allocation for each.
#[derive(Default)]
struct LineHasher(Vec<u8>);

impl LineHasher {
    fn hash(&mut self, line: &[u8]) -> u64 {
        self.0.clear();
        self.0.extend_from_slice(line.trim_ascii());
        self.0.retain(|byte| !byte.is_ascii_whitespace());
        FixedState::default().hash_one(&self.0)
    }
}

/// Sorts a line into one of [`SHAPES`] classes by its two first and three last characters other
/// than whitespace. Lines of different shapes differ, so most lines of a large file need no hash.
fn shape(line: &[u8]) -> usize {
    let visible = || line.iter().filter(|byte| !byte.is_ascii_whitespace());
    let ends = visible().take(2).chain(visible().rev().take(3));
    ends.fold(0, |shape, byte| shape * 31 + usize::from(*byte)) % SHAPES
}
