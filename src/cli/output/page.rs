//! Text for a person to read. An author's words stand behind a bar, and inferred text is marked.

use anstyle::Style;

use super::text::{one_line, wrap};
use super::{BOLD, DIM, GREEN, YELLOW, paint};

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

    /// A line that is already painted.
    pub fn line(&mut self, indent: usize, line: impl AsRef<str>) {
        self.text += format!("{:indent$}{}", "", line.as_ref()).trim_end();
        self.text.push('\n');
    }

    pub fn gap(&mut self) {
        self.text.push('\n');
    }

    /// Wrapped text after a label, each line behind `margin`.
    pub fn field(&mut self, indent: usize, margin: &str, label: &str, text: &str, style: Style) {
        let label = if label.is_empty() {
            String::new()
        } else {
            format!("{label}: ")
        };
        let room = self.width.saturating_sub(indent + 2 + label.len()).max(24);
        for (index, line) in wrap(text, room).iter().enumerate() {
            let lead = if index == 0 {
                paint(DIM, &label)
            } else {
                " ".repeat(label.len())
            };
            self.line(indent, format!("{margin}{lead}{}", paint(style, line)));
        }
    }

    pub fn authored(&mut self, indent: usize, label: &str, text: &str, style: Style) {
        self.field(indent, &paint(GREEN, "│ "), label, text, style);
    }

    pub fn inferred(&mut self, indent: usize, label: &str, text: &str) {
        self.field(
            indent,
            &paint(DIM, "~ "),
            &format!("Inferred {label}"),
            text,
            Style::new().italic(),
        );
    }

    /// The first line of a commit: its short name and what it did.
    pub fn headline(&mut self, indent: usize, commit: &str, summary: &str, aside: &str) {
        let short: String = commit.chars().take(8).collect();
        let aside = if aside.is_empty() {
            String::new()
        } else {
            paint(DIM, format_args!("  {aside}"))
        };
        self.line(
            indent,
            format!(
                "{} {}{aside}",
                paint(YELLOW, short),
                paint(BOLD, one_line(summary))
            ),
        );
    }
}
