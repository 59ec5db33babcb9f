//! Answers a hover: with a definition's reasons on the line that names it, and else with the line's.
//!
//! A pointer that moves along a line asks the same question many times, so the last answers are
//! remembered.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::document::Document;
use super::position::heading_line;
use super::worktrees::{Stamp, Worktrees};
use crate::cli::output::hover::markdown;
use crate::code::outline::Outline;
use crate::error::Result;
use crate::read::{Answer, Focus, Span};

const MAX_REMEMBERED: usize = 32;
/// A pointer that moves among this many files has none of them parsed again.
const MAX_OUTLINES: usize = 8;
/// Other files of the working tree bear on an answer too, and no [`Stamp`] covers those.
const MAX_AGE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub struct Hovers {
    /// The definitions of the latest document states, by their serials.
    outlines: VecDeque<(u64, Outline)>,
    remembered: VecDeque<Remembered>,
}

struct Remembered {
    question: (u64, Span, Option<String>),
    stamp: Stamp,
    time: Instant,
    markdown: Option<String>,
}

impl Hovers {
    /// The Markdown for a line, counted from 1, or `None` when nothing is known about it.
    pub fn at(
        &mut self,
        worktrees: &mut Worktrees,
        document: &Document,
        line: u32,
    ) -> Result<Option<String>> {
        let content = document.text.lines().nth(line.saturating_sub(1) as usize);
        if content.is_none_or(|content| content.trim().is_empty()) {
            return Ok(None);
        }
        let (name, span) = self.subject(document, line);
        let question = (document.serial, span, name.clone());
        let stamp = worktrees.stamp(&document.location.top)?;
        self.remembered.retain(|it| it.time.elapsed() < MAX_AGE);
        let is_same = |it: &&Remembered| it.question == question && it.stamp == stamp;
        if let Some(known) = self.remembered.iter().find(is_same) {
            return Ok(known.markdown.clone());
        }

        let query = document.query(Focus {
            anchor: None,
            lines: vec![span],
        });
        let session = worktrees.session(&document.location.top)?;
        let Answer { result, warnings } = session.ask(|view| view.read(&query));
        let markdown = markdown(result?, name.as_deref(), span, &warnings);
        // An answer with a warning may be incomplete, and better the next time.
        if warnings.is_empty() {
            self.remembered.truncate(MAX_REMEMBERED - 1);
            self.remembered.push_front(Remembered {
                question,
                stamp,
                time: Instant::now(),
                markdown: markdown.clone(),
            });
        }
        Ok(markdown)
    }

    /// The name and lines of the innermost definition that this line heads, or else the line.
    fn subject(&mut self, document: &Document, line: u32) -> (Option<String>, Span) {
        let (path, text) = (&document.location.path, &document.text);
        let is_it = |(serial, _): &&(u64, Outline)| *serial == document.serial;
        if !self.outlines.iter().any(|it| is_it(&it)) {
            self.outlines.truncate(MAX_OUTLINES - 1);
            let outline = Outline::new(path, text.clone().into());
            self.outlines.push_front((document.serial, outline));
        }
        let outlines = self.outlines.iter().filter(is_it);
        let definitions = outlines
            .flat_map(|(_, it)| &it.definitions)
            .map(|definition| {
                let (start, end) = (definition.start, definition.end);
                (&definition.name, Span { start, end })
            });
        let headed = definitions
            .filter(|(_, span)| span.contains(line))
            .filter(|(name, span)| line <= heading_line(path, text, name, *span))
            .min_by_key(|(_, span)| span.end - span.start);
        let (start, end) = (line, line);
        headed.map_or((None, Span { start, end }), |(name, span)| {
            (Some(name.clone()), span)
        })
    }
}
