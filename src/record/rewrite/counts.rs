//! Signed counts of lines, and the arithmetic on them.
//!
//! A line counts +1 each time that a change adds it to a file, and -1 each time that it is removed.
//! Lines whose count comes to zero are dropped. Two sets of counts agree on a line if both add it
//! or both remove it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The hash of a path.
pub type FileKey = u64;

/// Identifies a line by its file and text, wherever in the file it stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub file: FileKey,
    /// The hash of its text without whitespace.
    pub text: u64,
}

/// What a change does to one line.
#[derive(Debug, Clone, Copy, Default)]
pub struct LineStats {
    /// The count is positive for an added line, and negative for a removed one.
    pub count: i32,
    /// Whether the line is blank, boilerplate or repeated, so that sharing it proves nothing. Any
    /// other line is called telling.
    pub is_weak: bool,
    /// Whether an alignment has taken it to another file.
    pub is_moved: bool,
}

impl LineStats {
    pub fn new(count: i32, is_weak: bool) -> Self {
        Self {
            count,
            is_weak,
            is_moved: false,
        }
    }

    pub fn is_added(&self) -> bool {
        self.count > 0
    }
}

#[derive(Debug, Clone, Default)]
pub struct LineCounts(pub HashMap<Line, LineStats>);

pub fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl LineCounts {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds to one line's count.
    pub fn put(&mut self, line: Line, stats: LineStats) {
        let sum = self.0.entry(line).or_default();
        sum.count += stats.count;
        sum.is_weak |= stats.is_weak;
        sum.is_moved |= stats.is_moved;
        if sum.count == 0 {
            self.0.remove(&line);
        }
    }

    pub fn add(&mut self, other: &Self) {
        for (line, stats) in &other.0 {
            self.put(*line, *stats);
        }
    }

    /// Whether this adds the line too, or removes it too.
    pub fn agrees(&self, line: &Line, stats: &LineStats) -> bool {
        self.0
            .get(line)
            .is_some_and(|own| own.count.signum() == stats.count.signum())
    }

    pub fn only(&self, keep: impl Fn(&Line, &LineStats) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(line, stats)| keep(line, stats))
                .map(|(line, stats)| (*line, *stats))
                .collect(),
        )
    }

    /// Returns the lines that are not weak.
    pub fn telling(&self) -> Self {
        self.only(|_, stats| !stats.is_weak)
    }

    /// Counts the distinct lines that are added.
    pub fn added(&self) -> usize {
        self.0.values().filter(|stats| stats.count > 0).count()
    }

    /// Returns the lines on which `other` agrees.
    pub fn within(&self, other: &Self) -> Self {
        self.only(|line, stats| other.agrees(line, stats))
    }

    /// Works like `within`, except that a line which was weak in `earlier` stays weak.
    pub fn kept_from(&self, earlier: &Self) -> Self {
        let kept = earlier.0.iter().filter_map(|(line, before)| {
            let mut stats = *self.0.get(line).filter(|_| self.agrees(line, before))?;
            stats.is_weak |= before.is_weak;
            Some((*line, stats))
        });
        Self(kept.collect())
    }

    /// Returns the lines on which `other` does not agree.
    pub fn without(&self, other: &Self) -> Self {
        self.only(|line, stats| !other.agrees(line, stats))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|(line, stats)| other.agrees(line, stats))
    }

    pub fn files(&self) -> HashSet<FileKey> {
        self.0.keys().map(|line| line.file).collect()
    }

    /// Returns the texts that are removed from some files as often as they are added to others.
    pub fn moved_texts(&self) -> HashSet<u64> {
        let mut sums: HashMap<u64, i32> = HashMap::new();
        for (line, stats) in &self.0 {
            *sums.entry(line.text).or_default() += stats.count;
        }
        sums.into_iter()
            .filter(|(_, sum)| *sum == 0)
            .map(|(text, _)| text)
            .collect()
    }

    /// Returns each line's text and whether it is added, whatever its file.
    pub fn texts(&self) -> HashSet<(u64, bool)> {
        let lines = self.0.iter();
        lines
            .map(|(line, stats)| (line.text, stats.is_added()))
            .collect()
    }
}
