//! A commit message's body, as the author's words.

use anstyle::Style;

use super::{DIM, GREEN, Page, YELLOW, paint};
use crate::note::message::{Kind, Message, Part, is_list_item};

impl Page {
    /// Warnings and rules come first, and then the rest in the author's order.
    pub fn message(&mut self, indent: usize, message: &Message) {
        let mut parts: Vec<&Part> = message.parts.iter().collect();
        parts.sort_by_key(|part| match part.kind {
            Kind::Log => Kind::Prose,
            kind => kind,
        });
        let is_paragraph = |part: &Part| matches!(part.kind, Kind::Prose | Kind::Log);
        let mut previous: Option<&Part> = None;
        for part in parts {
            if previous.is_some_and(|it| is_paragraph(it) || is_paragraph(part)) {
                self.line(indent, paint(GREEN, "│"));
            }
            match part.kind {
                Kind::Log => {
                    for line in part.text.lines() {
                        self.line(indent, paint(GREEN, "│ ") + &paint(DIM, line));
                    }
                }
                kind => self.authored(indent, &part.label, &reflowed(&part.text), style(kind)),
            }
            previous = Some(part);
        }
    }
}

fn style(kind: Kind) -> Style {
    match kind {
        Kind::Warning => YELLOW,
        kind if kind.explains() => Style::new(),
        _ => DIM,
    }
}

/// Undoes the author's wrapping, which would leave ragged lines at another width. A line was
/// wrapped if the next word would not have fitted on it. Other breaks were meant, and stay.
pub fn reflowed(text: &str) -> String {
    /// Hardly anyone wraps a commit message narrower than this.
    const MIN_WRAPPED_CHARS: usize = 64;
    let length = |text: &str| text.chars().count();
    let (mut joined, mut previous) = (String::new(), 0);
    for line in text.lines() {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        if joined.is_empty() {
            joined += line;
        } else if previous + 1 + length(first_word) > MIN_WRAPPED_CHARS && !is_list_item(line) {
            joined.extend([" ", line.trim_start()]);
        } else {
            joined.extend(["\n", line]);
        }
        previous = length(line);
    }
    joined
}
