//! Says who gave, edited, retired or retracted a reason.

use super::text::{one_line, place, span};
use super::{DIM, Page, YELLOW};
use crate::code::regions::FILE;
use crate::note::{Location, Note, Reason, Retired, Retirement};
use crate::read::{Ended, Ending};

impl Page {
    /// Names the reason's author, unless that is `usual`.
    pub(super) fn speaker(&mut self, reason: &Reason, usual: &str) {
        if let Some(text) = speaker(reason, usual) {
            self.authored(2, "", &one_line(&text), DIM);
        }
    }

    /// Marks a reason as retired, or with `None` what is retired of a message or by an assumption's id.
    pub(super) fn retired_marks(&mut self, retirements: &[Retired], reason: Option<&Reason>) {
        for retired in retirements {
            let what = match (reason, retired.what.assumptions.first()) {
                (Some(reason), _) if retired.ends_reason(reason) => String::new(),
                (None, Some(it)) if retired.is_of_assumption() => format!("\"{}\" ", it.nature),
                (None, _) if !retired.what.parts.is_empty() => "the message ".to_owned(),
                _ => continue,
            };
            self.retired_mark(&what, retired);
        }
    }

    /// Says who retired something and why. `what` is empty or ends in a space.
    pub(super) fn retired_mark(&mut self, what: &str, retired: &Retired) {
        let by = by(retired.author.as_deref(), &retired.timestamp);
        let text = format!("Retired {what}{by}: {}", retired.what.because);
        self.field(2, "", "", &one_line(&text), YELLOW);
    }

    /// Adds the retirements that were made on this commit.
    pub(super) fn retirements_made(&mut self, note: &Note) {
        for retired in Retired::all_in(note) {
            let what = retired_thing(&retired.what);
            let by = by(retired.author.as_deref(), &retired.timestamp);
            let text = format!("{what}, {by}: {} (id {})", retired.what.because, retired.id);
            self.field(2, "", "Retires", &one_line(&text), YELLOW);
        }
    }

    /// Adds the ended assumptions whose targets a commit changes.
    pub fn touched_after_ending(&mut self, all: &[Ended]) {
        for it in all.iter().filter(|it| it.changed) {
            self.field(2, "", "Ends", &ended(it), YELLOW);
        }
    }

    pub(super) fn retractions(&mut self, note: &Note) {
        for retraction in note.retractions() {
            let by = by(retraction.author.as_deref(), &retraction.timestamp);
            let text = format!("context {}, {by}", retraction.context);
            self.field(2, "", "Retracted", &one_line(&text), DIM);
        }
    }
}

/// Returns such words as `edited by Ann`, or `None` for a reason by the usual author.
pub fn speaker(reason: &Reason, usual: &str) -> Option<String> {
    match (reason.author.as_deref(), reason.replaces.is_empty()) {
        (Some(author), true) if author != usual => Some(format!("said by {author}")),
        (Some(author), false) if author != usual => Some(format!("edited by {author}")),
        _ => None,
    }
}

/// Returns `by Ann on 2026-03-01`.
pub fn by(author: Option<&str>, timestamp: &str) -> String {
    let author = author.map(|name| format!("by {name} "));
    format!("{}on {timestamp:.10}", author.unwrap_or_default())
}

pub fn retired_thing(retirement: &Retirement) -> String {
    match (&retirement.reason, retirement.assumptions.first()) {
        (Some(id), _) => format!("reason {id}"),
        (None, Some(it)) if retirement.parts.is_empty() => format!("assumption {}", it.id),
        _ => format!("the message of {:.8}", retirement.commit),
    }
}

pub fn added_to(location: &Location) -> String {
    let code = place(&location.file, location.anchor.as_deref());
    match location.whole || location.kind == FILE {
        true => code,
        false => format!("{} of {code}", span(location.start, location.end)),
    }
}

/// Describes an ended assumption in plain text: what happened to its target, and who ended it.
pub fn ended(ended: &Ended) -> String {
    let how = match ended.how {
        Ending::Retired => "retired",
        Ending::Retracted => "retracted",
        Ending::Edited => "edited away",
    };
    let mut text = match &ended.nature {
        Some(nature) => format!("\"{nature}\""),
        None => format!("Assumption {}", ended.id),
    };
    text += &format!(
        " was {how} {}",
        by(ended.author.as_deref(), &ended.timestamp)
    );
    text.extend(ended.because.iter().map(|because| format!(": {because}")));
    let target = place(&ended.file, ended.anchor.as_deref());
    if ended.changed {
        text = format!(
            "{}. This change touches {target}",
            text.trim_end_matches('.')
        );
    }
    if let Some((before, after)) = ended.before.as_ref().zip(ended.after.as_ref()) {
        text += &format!(": {before} → {after}");
    }
    one_line(&text)
}
