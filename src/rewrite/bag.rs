//! Signed counts of lines, and the arithmetic on them.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Line {
    pub file: u64,
    /// The hash of its text without whitespace.
    pub text: u64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Mark {
    /// Positive where it is added.
    pub count: i32,
    /// Blank, boilerplate or repeated: sharing it proves nothing.
    pub is_weak: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Bag(pub HashMap<Line, Mark>);

/// The files of one commit that another has under a different name.
#[derive(Default)]
pub struct Renames(pub HashMap<u64, u64>);

pub fn hash(value: &(impl Hash + ?Sized)) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Bag {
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

    pub fn files(&self) -> HashSet<u64> {
        self.0.keys().map(|line| line.file).collect()
    }

    pub fn renamed(&self, renames: &Renames) -> Self {
        let mut renamed = Self::default();
        self.0.iter().for_each(|(line, mark)| {
            renamed.put(
                Line {
                    file: renames.apply(line.file),
                    ..*line
                },
                *mark,
            )
        });
        renamed
    }
}

impl Renames {
    pub fn apply(&self, file: u64) -> u64 {
        self.0.get(&file).copied().unwrap_or(file)
    }
}
