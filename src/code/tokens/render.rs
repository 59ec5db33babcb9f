//! A file's text, and short renderings of its parts for people.

use std::ops::Range;

use crate::sys::files::without_bom;
use bstr::ByteSlice;

/// The most characters in a rendering.
const MAX_CHARS: usize = 60;
/// This much of what two long renderings share is kept before their first difference.
const CONTEXT_CHARS: usize = 15;
/// Only this much of a value is read to render it.
const MAX_SOURCE_BYTES: usize = 4096;

/// A text without a byte order mark and with LF for CRLF. Its lines keep their numbers.
pub struct Source {
    pub text: Vec<u8>,
    line_starts: Vec<usize>,
}

impl Source {
    pub fn new(text: &[u8]) -> Self {
        let text = without_bom(text).replace("\r\n", "\n");
        let later_starts = text.find_iter("\n").map(|at| at + 1);
        let line_starts = [0].into_iter().chain(later_starts).collect();
        Self { text, line_starts }
    }

    pub fn slice(&self, bytes: Range<usize>) -> &[u8] {
        self.text.get(bytes).unwrap_or_default()
    }

    /// The first and last line of `bytes`, counted from 1.
    pub fn lines(&self, bytes: Range<usize>) -> (u32, u32) {
        let line = |at: usize| self.line_starts.partition_point(|start| *start <= at) as u32;
        (
            line(bytes.start),
            line(bytes.end.saturating_sub(1).max(bytes.start)),
        )
    }

    /// The start of `bytes` as one short line.
    pub fn short(&self, bytes: Range<usize>) -> String {
        let end = bytes.end.min(bytes.start + MAX_SOURCE_BYTES);
        shorten(&one_line(self.slice(bytes.start..end)))
    }
}

/// Two short lines that show where two texts differ, even if that is far in or only white space.
pub fn contrast(before: &[u8], after: &[u8]) -> (String, String) {
    let (mut old, mut new) = (one_line(before), one_line(after));
    if old == new {
        (old, new) = (
            before.escape_bytes().to_string(),
            after.escape_bytes().to_string(),
        );
    }
    let shared = old
        .chars()
        .zip(new.chars())
        .take_while(|(a, b)| a == b)
        .count();
    if shared + CONTEXT_CHARS > MAX_CHARS {
        let rest = |text: &str| {
            ['…']
                .into_iter()
                .chain(text.chars().skip(shared - CONTEXT_CHARS))
                .collect::<String>()
        };
        (old, new) = (rest(&old), rest(&new));
    }
    (shorten(&old), shorten(&new))
}

/// Joins the lines with a space, and makes control characters visible.
fn one_line(text: &[u8]) -> String {
    let lines = text.lines().map(<[u8]>::trim_ascii);
    let joined = bstr::join(" ", lines.filter(|line| !line.is_empty()));
    let mut line = String::new();
    for c in joined.chars() {
        match c {
            '\t' => line.push(' '),
            _ if c.is_control() => line.extend(c.escape_default()),
            _ => line.push(c),
        }
    }
    line
}

fn shorten(line: &str) -> String {
    if line.chars().nth(MAX_CHARS).is_none() {
        return line.to_owned();
    }
    line.chars().take(MAX_CHARS - 1).chain(['…']).collect()
}
