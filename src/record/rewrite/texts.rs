//! The texts of a commit's lines without their files, for a quick first comparison.
//!
//! Two commits that share no text share no line after any alignment. A sorted list is small enough
//! to keep with each fingerprint, and two lists are compared without hashing.

use super::counts::LineCounts;

pub struct Texts {
    /// Each text's hash and whether it is added, in order, with whether it is telling in any file.
    sorted: Vec<((u64, bool), bool)>,
    telling: usize,
}

/// How many texts two commits both add or both remove.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Shared {
    pub all: usize,
    /// Those that are telling in at least one of the two.
    pub telling: usize,
}

impl Texts {
    pub fn of(lines: &LineCounts) -> Self {
        let lines = lines.0.iter();
        let mut sorted: Vec<_> = lines
            .map(|(line, stats)| ((line.text, stats.is_added()), !stats.is_weak))
            .collect();
        // Of equal texts the first is kept, so a telling one must come first.
        sorted.sort_unstable_by_key(|&(text, is_telling)| (text, !is_telling));
        sorted.dedup_by_key(|(text, _)| *text);
        let telling = sorted.iter().filter(|(_, is_telling)| *is_telling).count();
        Self { sorted, telling }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    /// Counts the telling texts.
    pub fn telling(&self) -> usize {
        self.telling
    }

    /// Whether the commit adds this text to some file, or removes it from one.
    pub fn contains(&self, text: u64, is_added: bool) -> bool {
        let found = self
            .sorted
            .binary_search_by_key(&(text, is_added), |(text, _)| *text);
        found.is_ok()
    }

    pub fn shared_with(&self, other: &Self) -> Shared {
        if self.sorted.len() > other.sorted.len() {
            return other.shared_with(self);
        }
        let mut shared = Shared::default();
        for (text, is_telling) in &self.sorted {
            let found = other.sorted.binary_search_by_key(text, |(text, _)| *text);
            if let Some((_, is_telling_there)) = found.ok().and_then(|at| other.sorted.get(at)) {
                shared.all += 1;
                shared.telling += usize::from(*is_telling || *is_telling_there);
            }
        }
        shared
    }
}

#[cfg(test)]
mod tests {
    use super::super::counts::{Line, LineStats};
    use super::*;

    /// Each line is its file, its text, its count and whether it is weak.
    fn texts(lines: &[(u64, u64, i32, bool)]) -> Texts {
        let mut counts = LineCounts::default();
        for &(file, text, count, is_weak) in lines {
            counts.put(Line { file, text }, LineStats::new(count, is_weak));
        }
        Texts::of(&counts)
    }

    #[test]
    fn texts_are_shared_across_files_but_not_across_signs() {
        let ours = texts(&[
            (1, 7, 1, true),
            (2, 7, 1, false),
            (1, 8, 1, false),
            (1, 9, 1, true),
        ]);
        let theirs = texts(&[(3, 7, 1, true), (1, 8, -1, false), (1, 9, 1, true)]);
        assert_eq!(ours.telling(), 2);
        assert_eq!(ours.shared_with(&theirs), Shared { all: 2, telling: 1 });
    }
}
