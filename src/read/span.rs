//! A run of lines.

use serde::{Deserialize, Serialize};

/// Counted from 1, both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn lines(self) -> std::ops::RangeInclusive<u32> {
        self.start..=self.end
    }

    pub fn contains(self, line: u32) -> bool {
        self.lines().contains(&line)
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        (start <= end).then_some(Self { start, end })
    }

    /// The runs in ascending line numbers.
    pub(super) fn of(lines: impl IntoIterator<Item = u32>) -> Vec<Self> {
        let mut spans: Vec<Self> = Vec::new();
        for line in lines {
            match spans.last_mut().filter(|last| last.end + 1 == line) {
                Some(last) => last.end = line,
                None => spans.push(Self {
                    start: line,
                    end: line,
                }),
            }
        }
        spans
    }
}
