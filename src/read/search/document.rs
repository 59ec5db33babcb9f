//! What is searched of one commit: its subject, and the passages of its message and its note.
//!
//! Only authors' words count. A model's summaries and guesses are not searched.

use super::words::add_terms;
use crate::note::message::{Message, Part};
use crate::note::{Reason, Retired};

/// A paragraph or a keyed line of a message, or one field of a note's reason.
pub struct Passage {
    /// Such as `Rejected`; empty for a paragraph.
    pub label: String,
    /// On one line, and without terminal escapes.
    pub text: String,
    /// Whether it says why, unlike a log or a test report.
    pub explains: bool,
    pub is_retired: bool,
    pub retirement: Option<Retired>,
    /// Who gave the reason, where a note says so.
    pub author: Option<String>,
}

/// A commit's terms.
#[derive(Default)]
pub struct Document {
    subject: String,
    reasons: String,
    /// Logs, test reports, and the message of a merge, which mostly repeats its commits'.
    asides: String,
}

impl Document {
    pub fn of_message(message: &Message, is_merge: bool) -> Self {
        let mut document = Self::default();
        let column = match is_merge {
            true => &mut document.asides,
            false => &mut document.subject,
        };
        add_terms(&message.subject, column);
        for part in &message.parts {
            let column = match part.kind.explains() && !is_merge {
                true => &mut document.reasons,
                false => &mut document.asides,
            };
            add_terms(&part.text, column);
        }
        document
    }

    /// The terms that count in full, and those that count for less. A subject with no reason
    /// behind it is among the second, since it cannot say why.
    pub fn columns(&self) -> (String, String) {
        match self.reasons.is_empty() {
            true => (String::new(), format!("{}{}", self.subject, self.asides)),
            false => (
                format!("{}{}", self.subject, self.reasons),
                self.asides.clone(),
            ),
        }
    }

    /// Adds what a note's reason says beyond the words that are already there.
    pub fn add_reason(&mut self, reason: &Reason) {
        for passage in Passage::of_reason(reason) {
            let mut terms = String::new();
            add_terms(&passage.text, &mut terms);
            if !format!(" {}", self.reasons).contains(&format!(" {terms}")) {
                self.reasons += &terms;
            }
        }
    }
}

impl Passage {
    pub fn of_part(part: &Part) -> Self {
        Self {
            label: part.label.clone(),
            text: on_one_line(&part.text),
            explains: part.kind.explains(),
            is_retired: false,
            retirement: None,
            author: None,
        }
    }

    pub fn of_reason(reason: &Reason) -> Vec<Self> {
        let tags = reason.tags.join(", ");
        let fields = [
            ("Why", reason.reasoning.as_deref()),
            ("Depends", reason.dependencies.as_deref()),
            ("Task", reason.task.as_deref()),
            ("Tags", Some(tags.as_str())),
        ];
        let passage = |(label, text): (&str, Option<&str>)| {
            Some(Self {
                label: label.to_owned(),
                text: on_one_line(&without_escapes(text.filter(|it| !it.is_empty())?)),
                explains: true,
                is_retired: false,
                retirement: None,
                author: reason.author.clone(),
            })
        };
        let rejected = reason
            .rejected
            .iter()
            .map(|it| ("Rejected", Some(it.as_str())));
        fields
            .into_iter()
            .chain(rejected)
            .filter_map(passage)
            .collect()
    }
}

/// Parses a message without its terminal escapes, whose letters would stick to the next word.
pub fn parse_message(text: &str) -> Message {
    match text.contains('\x1b') {
        true => Message::parse(&without_escapes(text)),
        false => Message::parse(text),
    }
}

/// Each line is stripped on its own, so that an unfinished escape cannot swallow the rest.
fn without_escapes(text: &str) -> String {
    let lines = text.lines().map(anstream::adapter::strip_str);
    lines.flat_map(|pieces| pieces.chain(["\n"])).collect()
}

pub fn on_one_line(text: &str) -> String {
    let pieces = text.split(|c: char| c.is_whitespace() || c.is_control());
    let pieces: Vec<&str> = pieces.filter(|piece| !piece.is_empty()).collect();
    pieces.join(" ")
}
