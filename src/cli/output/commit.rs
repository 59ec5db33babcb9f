//! A whole commit with its reasons, as `show` and `log` print it.

use super::{DIM, Page, life};
use crate::note::message::Kind;
use crate::read::CommitReasons;

impl Page {
    /// The message in full, and all of the note.
    pub fn commit(&mut self, commit: &CommitReasons) {
        self.commit_heading(commit);
        if commit.message.is_reason() {
            self.message(2, &commit.message);
        }
        if commit.has_note {
            self.note_body(&commit.note, &commit.retirements);
        } else {
            self.retired_marks(&commit.retirements, None);
        }
    }

    /// The authors' words, without logs and test reports.
    pub fn log_entry(&mut self, commit: &CommitReasons) {
        self.commit_heading(commit);
        for reason in commit.note.reasons() {
            self.reason(2, reason);
            if let Some(location) = &reason.location {
                self.authored(
                    2,
                    "",
                    &format!("added to {}", life::added_to(location)),
                    DIM,
                );
            }
            self.speaker(reason, &commit.author);
            self.retired_marks(&commit.retirements, Some(reason));
        }
        let mut message = commit.message.clone();
        message.parts.retain(|part| part.kind <= Kind::Expiry);
        self.message(2, &message);
        self.retired_marks(&commit.retirements, None);
        self.retirements_made(&commit.note);
        if commit.has_reason() {
            self.gap();
        }
    }

    fn commit_heading(&mut self, commit: &CommitReasons) {
        let note = &commit.note;
        let aside = match note.is_enriched() {
            true => "(summary inferred)",
            false => "",
        };
        self.headline(0, &note.commit, note.title(), aside);
        let mut about = vec![commit.date.clone(), commit.author.clone()];
        about.extend(commit.pull_request.as_ref().map(ToString::to_string));
        about.extend(
            commit
                .is_retired
                .then(|| "retired: it no longer holds".to_owned()),
        );
        if commit.has_reason() {
            self.about(&about);
        }
    }

    /// A dim line of short facts, which breaks only between them.
    pub(super) fn about(&mut self, facts: &[String]) {
        let mut lines: Vec<String> = Vec::new();
        for fact in facts.iter().map(|fact| super::text::one_line(fact)) {
            match lines.last_mut() {
                Some(line) if line.chars().count() + fact.chars().count() + 7 <= self.width => {
                    line.extend([" · ", &fact]);
                }
                _ => lines.push(fact),
            }
        }
        self.field(2, "", "", &lines.join("\n"), DIM);
    }
}
