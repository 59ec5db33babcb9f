//! Lays out text for a person to read.
//!
//! The margin says where a text came from: an author's text stands behind `│`, and what a model
//! inferred stands behind `~`.

use anstyle::Style;

use super::text::{columns, one_line, wrap};
use super::{BOLD, DIM, GREEN, YELLOW, paint};

/// The columns that are kept for a margin such as `│ `.
const MARGIN_COLUMNS: usize = 2;
/// Text is never wrapped narrower than this. A label that leaves less gets a line of its own.
const MIN_TEXT_COLUMNS: usize = 24;
const SHORT_ID_DIGITS: usize = 8;

/// Lines of output, wrapped to a width.
pub struct Page {
    pub text: String,
    pub(super) width: usize,
}

impl Page {
    pub fn new(width: usize) -> Self {
        Self {
            text: String::new(),
            width,
        }
    }

    /// Adds a line that is already painted, without wrapping it.
    pub fn line(&mut self, indent: usize, line: impl AsRef<str>) {
        self.text += format!("{:indent$}{}", "", line.as_ref()).trim_end();
        self.text.push('\n');
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    /// Adds wrapped text after a label, with each line behind `margin`.
    pub fn field(&mut self, indent: usize, margin: &str, label: &str, text: &str, style: Style) {
        let mut label = if label.is_empty() {
            String::new()
        } else {
            format!("{label}: ")
        };
        let room = self
            .width
            .saturating_sub(indent + MARGIN_COLUMNS)
            .max(MIN_TEXT_COLUMNS);
        if columns(&label) + MIN_TEXT_COLUMNS > room {
            for line in wrap(&std::mem::take(&mut label), room) {
                self.line(indent, format!("{margin}{}", paint(DIM, line)));
            }
        }
        let room = room.saturating_sub(columns(&label));
        for (index, line) in wrap(text, room).iter().enumerate() {
            let lead = if index == 0 {
                paint(DIM, &label)
            } else {
                " ".repeat(columns(&label))
            };
            self.line(indent, format!("{margin}{lead}{}", paint(style, line)));
        }
    }

    /// Adds text that a person wrote.
    pub fn authored(&mut self, indent: usize, label: &str, text: &str, style: Style) {
        self.field(indent, &paint(GREEN, "│ "), label, text, style);
    }

    /// Adds text that a model wrote.
    pub fn inferred(&mut self, indent: usize, label: &str, text: &str) {
        self.field(
            indent,
            &paint(DIM, "~ "),
            &format!("Inferred {label}"),
            text,
            Style::new().italic(),
        );
    }

    /// Adds a commit's short id and its summary, with a dim `aside` after them.
    pub fn headline(&mut self, indent: usize, commit: &str, summary: &str, aside: &str) {
        let short: String = commit.chars().take(SHORT_ID_DIGITS).collect();
        let hanging = columns(&short) + 1;
        let room = self
            .width
            .saturating_sub(indent + hanging)
            .max(MIN_TEXT_COLUMNS);
        let summary = wrap(&one_line(summary), room);
        let used = summary.last().map_or(0, |line| columns(line));
        let mut lines: Vec<String> = summary.iter().map(|line| paint(BOLD, line)).collect();
        let beside = format!("  {aside}");
        match lines.last_mut() {
            _ if aside.is_empty() => {}
            Some(last) if used + columns(&beside) <= room => *last += &paint(DIM, beside),
            _ => lines.extend(wrap(aside, room).iter().map(|line| paint(DIM, line))),
        }
        let mut lines = lines.into_iter();
        let first = lines.next().unwrap_or_default();
        self.line(indent, format!("{} {first}", paint(YELLOW, short)));
        for line in lines {
            self.line(indent + hanging, line);
        }
    }
}
