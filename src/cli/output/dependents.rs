//! The code that relies on a file.

use anstyle::Style;

use super::text::{one_line, place};
use super::{BOLD, DIM, Page, RED, YELLOW, paint};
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
}
