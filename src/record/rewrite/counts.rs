//! Signed counts of lines, and the arithmetic on them.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The hash of a path.
pub type FileKey = u64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub file: FileKey,
    /// The hash of its text without whitespace.
    pub text: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    /// Positive where it is added.
    pub count: i32,
    /// Blank, boilerplate or repeated: sharing it proves nothing. Any other line is called telling.
    pub is_weak: bool,
    /// Whether an alignment has taken it to another file.
    pub is_moved: bool,
}

impl Mark {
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
pub struct LineCounts(pub HashMap<Line, Mark>);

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

    pub fn put(&mut self, line: Line, mark: Mark) {
        let sum = self.0.entry(line).or_default();
        sum.count += mark.count;
        sum.is_weak |= mark.is_weak;
        sum.is_moved |= mark.is_moved;
        if sum.count == 0 {
            self.0.remove(&line);
        }
    }

    pub fn add(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(line, mark)| self.put(*line, *mark));
    }

    /// Whether this adds the line too, or removes it too.
    pub fn agrees(&self, line: &Line, mark: &Mark) -> bool {
        self.0
            .get(line)
            .is_some_and(|own| own.count.signum() == mark.count.signum())
    }

    pub fn only(&self, keep: impl Fn(&Line, &Mark) -> bool) -> Self {
        Self(
            self.0
                .iter()
                .filter(|(line, mark)| keep(line, mark))
                .map(|(line, mark)| (*line, *mark))
                .collect(),
        )
    }

    pub fn strong(&self) -> Self {
        self.only(|_, mark| !mark.is_weak)
    }

    pub fn added(&self) -> usize {
        self.0.values().filter(|mark| mark.count > 0).count()
    }

    pub fn within(&self, other: &Self) -> Self {
        self.only(|line, mark| other.agrees(line, mark))
    }

    /// Like `within`, but a line that proved nothing earlier still proves nothing.
    pub fn kept_from(&self, earlier: &Self) -> Self {
        let kept = earlier.0.iter().filter_map(|(line, before)| {
            let mut mark = *self.0.get(line).filter(|_| self.agrees(line, before))?;
            mark.is_weak |= before.is_weak;
            Some((*line, mark))
        });
        Self(kept.collect())
    }

    pub fn without(&self, other: &Self) -> Self {
        self.only(|line, mark| !other.agrees(line, mark))
    }

    pub fn is_within(&self, other: &Self) -> bool {
        self.0.iter().all(|(line, mark)| other.agrees(line, mark))
    }

    pub fn files(&self) -> HashSet<FileKey> {
        self.0.keys().map(|line| line.file).collect()
    }

    /// The texts that are removed as often as they are added, in other files.
    pub fn moved_texts(&self) -> HashSet<u64> {
        let mut sums: HashMap<u64, i32> = HashMap::new();
        for (line, mark) in &self.0 {
            *sums.entry(line.text).or_default() += mark.count;
        }
        sums.into_iter()
            .filter(|(_, sum)| *sum == 0)
            .map(|(text, _)| text)
            .collect()
    }

    /// Each line's text and whether it is added, whatever its file.
    pub fn texts(&self) -> HashSet<(u64, bool)> {
        let lines = self.0.iter();
        lines
            .map(|(line, mark)| (line.text, mark.is_added()))
            .collect()
    }
}
