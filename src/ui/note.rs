//! A note for a person to read. The author's words stand behind a bar; inferred text is marked.

use anstyle::Style;

use super::text::wrap;
use super::{BOLD, CYAN, DIM, GREEN, YELLOW, paint};
use crate::note::{Context, Note, Region, Source};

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

    pub fn context(&mut self, indent: usize, context: &Context) {
        let bar = paint(GREEN, "│ ");
        let tags = (!context.tags.is_empty()).then(|| context.tags.join(", "));
        for (label, text) in [
            ("Why", &context.reasoning),
            ("Depends", &context.dependencies),
            ("Task", &context.task),
            ("Tags", &tags),
        ] {
            if let Some(text) = text {
                self.field(indent, &bar, label, text, Style::new());
            }
        }
    }

    /// What was inferred about a region.
    pub fn findings(&mut self, indent: usize, region: &Region) {
        for (label, text) in [
            ("intent", &region.intent),
            ("why", &region.reasoning),
            ("risk", &region.risk_notes),
        ] {
            if let Some(text) = text {
                self.inferred(indent, label, text);
            }
        }
        for constraint in &region.constraints {
            match constraint.source {
                Source::Author => self.field(
                    indent,
                    &paint(GREEN, "│ "),
                    "Must hold (author)",
                    &constraint.text,
                    Style::new(),
                ),
                Source::Inferred => self.inferred(indent, "constraint", &constraint.text),
            }
        }
        for dependency in region
            .semantic_dependencies
            .iter()
            .filter(|dependency| dependency.context.is_none())
        {
            let on = place(&dependency.file, dependency.anchor.as_deref());
            self.inferred(
                indent,
                "dependency",
                &format!("{on}: {}", dependency.nature),
            );
        }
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

    /// All of a note, as `show` prints it.
    pub fn note(&mut self, note: &Note) {
        self.headline(0, &note.commit, &note.summary, "");
        for context in &note.contexts {
            self.line(0, "");
            self.context(2, context);
            let origin = if context.origin == note.commit {
                String::new()
            } else {
                format!(", written for {:.8}", context.origin)
            };
            self.line(
                2,
                paint(GREEN, "│ ")
                    + &paint(
                        DIM,
                        one_line(&format!(
                            "context {}, {:.10}{origin}",
                            context.id, context.timestamp
                        )),
                    ),
            );
        }
        for regions in note.regions.chunk_by(|a, b| a.file == b.file) {
            self.line(0, "");
            self.line(
                2,
                paint(
                    CYAN,
                    one_line(regions.first().map_or("", |region| &region.file)),
                ),
            );
            for region in regions {
                let (anchor, lines) = (&region.ast_anchor, &region.lines);
                match anchor.kind.as_str() {
                    "file" => {}
                    "hunk" => self.line(4, paint(DIM, span(lines.start, lines.end))),
                    kind => self.line(
                        4,
                        paint(BOLD, one_line(&anchor.name))
                            + &paint(
                                DIM,
                                one_line(&format!("  {kind}, {}", span(lines.start, lines.end))),
                            ),
                    ),
                }
                self.findings(6, region);
            }
        }
        self.line(0, "");
        for concern in &note.cross_cutting {
            self.inferred(2, "across regions", &concern.description);
        }
        let operation = serde_json::to_value(note.provenance.operation).unwrap_or_default();
        let sources: Vec<String> = note
            .provenance
            .derived_from
            .iter()
            .map(|commit| format!("{commit:.8}"))
            .collect();
        let sources = if sources.is_empty() {
            String::new()
        } else {
            format!(" of {}", sources.join(", "))
        };
        let footer = format!(
            "{}{sources}; annotator {}",
            operation.as_str().unwrap_or_default(),
            note.provenance.annotator
        );
        self.field(2, "", "", &footer, DIM);
    }
}

/// `max_sessions (src/tls.rs)`, or just the file.
pub fn place(file: &str, anchor: Option<&str>) -> String {
    one_line(&anchor.map_or_else(|| file.to_owned(), |anchor| format!("{anchor} ({file})")))
}

pub fn span(start: u32, end: u32) -> String {
    if start == end {
        format!("line {start}")
    } else {
        format!("lines {start}-{end}")
    }
}

/// Text from a note must not start a line of its own, where it could pass for ours.
pub fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}
