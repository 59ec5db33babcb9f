//! Places in a text, as the protocol counts them: lines from 0, and columns in UTF-16 code units.
//!
//! Everywhere else in Ultragit, and in this file's arguments, lines count from 1.

use serde::{Deserialize, Serialize};

use crate::code::outline::occurrences;
use crate::code::syntax::lines::is_comment;
use crate::code::syntax::short_name;
use crate::read::Span;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    /// A line without its indentation. Past the end of the text, that is the last line.
    pub fn of_line(text: &str, line: u32) -> Self {
        let lines = (0..).zip(text.lines()).take(line.max(1) as usize);
        let (line, content) = lines.last().unwrap_or((0, ""));
        let after = |text: &str| Position {
            line,
            character: text.encode_utf16().count() as u32,
        };
        let indentation = content.strip_suffix(content.trim_start());
        Self {
            start: after(indentation.unwrap_or_default()),
            end: after(content),
        }
    }

    /// The start of some lines, or else of the file, for where the text is not at hand.
    pub fn at_start_of(lines: Option<Span>) -> Self {
        let start = Position {
            line: lines.map_or(0, |lines| lines.start.saturating_sub(1)),
            character: 0,
        };
        Self { start, end: start }
    }
}

/// The line on which a definition is named. Its comments and attributes come before that.
pub fn heading_line(path: &str, text: &str, name: &str, span: Span) -> u32 {
    let names_it = |line: &[u8]| {
        !is_comment(path, line) && occurrences(line, short_name(name)).next().is_some()
    };
    let mut lines = (1..=span.end).zip(text.lines());
    let heading = lines.find(|(number, line)| span.contains(*number) && names_it(line.as_bytes()));
    heading.map_or(span.start, |(number, _)| number)
}
