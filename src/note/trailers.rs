//! Writes a reason as the trailers of a commit message, and knows those trailers again.
//!
//! Each value becomes one line, so no text can start a trailer of its own.

use std::collections::HashSet;

use super::format::{Note, Reason};
use super::message::{Message, has_escaped_line_ends};

/// A longer text stays in the note alone. It would drown the message, and all trailers must fit on
/// git's command line.
const MAX_TRAILER_BYTES: usize = 4000;
const MAX_TRAILERS: usize = 50;

impl Reason {
    /// Returns lines such as `Why: ...`, for `git commit --trailer`.
    pub fn trailers(&self) -> Vec<String> {
        let sentences = self.dependencies.iter().flat_map(|text| text.lines());
        let values = (self.reasoning.iter().map(|text| ("Why", text.as_str())))
            .chain(self.rejected.iter().map(|text| ("Rejected", text.as_str())))
            .chain(sentences.map(|line| ("Assumes", without_assumes(line))))
            .chain(self.task.iter().map(|text| ("Task", text.as_str())));
        values
            .map(|(key, text)| (key, on_one_line(text)))
            .filter(|(_, text)| (1..=MAX_TRAILER_BYTES).contains(&text.len()))
            .map(|(key, text)| format!("{key}: {text}"))
            .take(MAX_TRAILERS)
            .collect()
    }
}

impl Message {
    /// Drops the trailers that repeat one of these contexts. The note's copy is the one that is
    /// edited and retired, so earlier versions count too.
    pub fn drop_repeats(&mut self, contexts: &[Reason]) {
        if self.parts.iter().all(|part| part.label.is_empty()) {
            return;
        }
        let letters = |text: &str| String::from_iter(text.chars().filter(|c| c.is_alphanumeric()));
        let trailers = contexts.iter().flat_map(Reason::trailers);
        let said: HashSet<String> = trailers.map(|line| letters(&line)).collect();
        (self.parts).retain(|part| {
            part.label.is_empty() || !said.contains(&(letters(&part.label) + &letters(&part.text)))
        });
    }

    /// Drops the trailers that repeat an earlier version of a reason, and not its current one.
    pub fn drop_outdated_repeats(&mut self, note: &Note) {
        let (mut without_all, mut without_current) = (self.clone(), self.clone());
        without_all.drop_repeats(&note.contexts);
        without_current.drop_repeats(&Vec::from_iter(note.reasons().cloned()));
        (self.parts)
            .retain(|it| without_all.parts.contains(it) || !without_current.parts.contains(it));
    }
}

fn without_assumes(line: &str) -> &str {
    let line = line.trim().trim_start_matches(['-', '*', ' ']);
    match line.split_once(' ') {
        Some((word, rest)) if word.trim_end_matches(':').eq_ignore_ascii_case("assumes") => rest,
        _ => line,
    }
}

fn on_one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    // Our own parser takes a backslash and an `n` before a key for a line end.
    match has_escaped_line_ends(&line) {
        true => line.replace(r"\n", r"\ n"),
        false => line,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn no_text_forges_a_trailer_or_is_shown_twice(
            text in r"w(\n|\r|\\n|\u{2028}|\u{85}| |\.|w|Assumes: |Supersedes: a|Warn: ){0,12}"
        ) {
            let reason = Reason { reasoning: Some(text), ..Reason::default() };
            let mut message = Message::parse(&format!("S\n\n{}\n", reason.trailers().join("\n")));
            let labels = Vec::from_iter(message.parts.iter().map(|part| part.label.as_str()));
            prop_assert_eq!((labels, message.records.len()), (vec!["Why"], 0));
            message.drop_repeats(&[reason]);
            prop_assert!(message.parts.is_empty());
        }
    }
}
