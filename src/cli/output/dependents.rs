//! The code that relies on a file, and the findings of a change.

use anstyle::Style;

use super::text::{count, one_line, place};
use super::{BOLD, DIM, Page, RED, YELLOW, paint};
use crate::git::CommitId;
use crate::note::Source;
use crate::read::Dependent;

impl Page {
    pub fn dependent(&mut self, dependent: &Dependent) {
        let state = if dependent.stale {
            paint(RED.bold(), "  changed since (stale)")
        } else {
            String::new()
        };
        let (who, what) = (
            place(&dependent.file, dependent.anchor.as_deref()),
            place(&dependent.on.file, dependent.on.anchor.as_deref()),
        );
        self.line(2, paint(BOLD, who));
        self.line(4, format!("relies on {}{state}", paint(BOLD, what)));
        match dependent.source {
            Source::Author => self.authored(4, "", &dependent.nature, Style::new()),
            Source::Inferred => self.inferred(4, "assumption", &dependent.nature),
        }
        let about = paint(
            DIM,
            one_line(&format!("{}, id {}", dependent.summary, dependent.id)),
        );
        self.line(
            4,
            format!("{} {about}", paint(YELLOW, dependent.commit.short())),
        );
    }

    /// The assumptions that a change touches, and what to do about them. `tip` is its last commit, once it is committed.
    pub fn touched(&mut self, dependents: &[Dependent], tip: Option<CommitId>) {
        let touched = count(dependents.len(), "recorded assumption");
        self.line(
            0,
            paint(RED.bold(), format!("This change touches {touched}:")),
        );
        dependents
            .iter()
            .for_each(|dependent| self.dependent(dependent));
        let ids: Vec<String> = dependents
            .iter()
            .map(|dependent| format!("--ack {}", dependent.id))
            .collect();
        self.line(
            0,
            "Check the code that relies on it. If that still holds, say so:",
        );
        let verb = tip.map_or("context set".to_owned(), |tip| {
            format!("annotate --commit {}", tip.short())
        });
        self.line(
            2,
            paint(BOLD, format!("git ultragit {verb} {}", ids.join(" "))),
        );
    }
}
