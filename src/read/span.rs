//! Runs of lines, and the definitions that cover them.

use serde::{Deserialize, Serialize};

use crate::code::outline::Outline;
use crate::code::syntax::Definition;
use crate::error::{Error, Result};

/// A run of lines. They are counted from 1, and both ends are included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// Reads `A,B`, `A,+COUNT`, `A,` or `A`.
    pub fn parse(text: &str) -> Result<Self> {
        let (start, end) = text.split_once(',').unwrap_or((text, text));
        let span = start.trim().parse::<u32>().ok().and_then(|start| {
            let end = match (end.trim(), end.trim().strip_prefix('+')) {
                ("", _) => u32::MAX,
                (_, Some(count)) => start.saturating_add(count.parse().ok()?).checked_sub(1)?,
                (end, None) => end.parse().ok()?,
            };
            (1..=end).contains(&start).then_some(Span { start, end })
        });
        span.ok_or_else(|| {
            Error::usage(format!(
                "-L takes line numbers from 1 as A,B with A at most B, not '{text}'"
            ))
        })
    }

    pub fn lines(self) -> std::ops::RangeInclusive<u32> {
        self.start..=self.end
    }

    pub fn contains(self, line: u32) -> bool {
        self.lines().contains(&line)
    }

    /// Joins line numbers, which must be in ascending order, into runs.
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

/// A definition of the file that is being read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NamedSpan {
    pub name: String,
    /// Whether it is a field or a variant.
    pub is_member: bool,
    /// Whether it is a Rust `impl` block, which only borrows its type's name.
    pub is_impl: bool,
    pub span: Span,
}

impl NamedSpan {
    pub fn all_in(path: &str, text: &[u8]) -> Vec<Self> {
        Self::of(&Outline::new(path, text.to_vec()).definitions)
    }

    pub fn of(definitions: &[Definition]) -> Vec<Self> {
        let named = definitions.iter().map(|found| Self {
            is_member: matches!(found.kind, "field" | "variant"),
            is_impl: found.kind == "impl",
            span: Span {
                start: found.start,
                end: found.end,
            },
            name: found.name.clone(),
        });
        named.collect()
    }
}
