//! Findings for a person at a terminal: in full for `check`, and briefly after a commit.
//!
//! ```text
//! config/app.yaml:2  request_timeout: 25 → 60  edited in 9c1e07aa
//!   is_expired (jobs/lease.py:6) assumes:
//!     │ request_timeout is under 30
//!     │ Why: A lease must outlive the request that holds it.
//!     Ada in 46fb77c2 · id 5d41402a
//! ```

use anstyle::Style;

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::wording::{self, Values};
use crate::cli::output::text::{count, inert_in_logs};
use crate::cli::output::{BOLD, CYAN, DIM, GREEN, Page, RED, YELLOW, life, paint};
use crate::note::Source;
use crate::read::{ChangeKind, Dependent, Unwatched, Waived};

const PREFIX: &str = "[ultragit] ";
/// A commit's own output should not scroll away. `check` lists the rest.
const MAX_AFTER_COMMIT: usize = 5;

pub fn report(verdict: &Verdict, step: NextStep, width: usize) -> String {
    let mut page = Page::new(width);
    let (unchanged, unwatched) = (verdict.unchanged(), verdict.unwatched());
    page.section("Unchanged", &unchanged, |page, it| page.unchanged(it));
    page.section("Watching nothing", &unwatched, |page, it| {
        page.unwatched(it)
    });
    page.section("Acknowledged", &verdict.waived, Page::waived);
    page.section("Retired or retracted", &verdict.ended, |page, it| {
        page.field(2, "", "", &life::ended(it), YELLOW)
    });
    // The findings come last, where the eye is when the output ends.
    if verdict.all.is_some() && !verdict.findings.is_empty() {
        page.line(0, paint(BOLD, "Changed"));
    }
    page.findings(&verdict.findings);
    if !verdict.has_notes {
        page.line(0, paint(DIM, wording::MESSAGES_ALONE));
    }
    if verdict.findings.is_empty() {
        page.line(0, wording::summary(verdict));
    } else {
        page.conclusion(&wording::summary(verdict), &verdict.findings, step);
    }
    inert_in_logs(&page.text)
}

/// The findings of one commit, in few lines that say whose they are. `rest` lists them in full.
pub fn among_git_output(findings: &[Dependent], step: NextStep, rest: &str) -> String {
    let shown = findings.chunks(MAX_AFTER_COMMIT).next().unwrap_or_default();
    let (mut page, indent) = (Page::new(usize::MAX), PREFIX.len());
    for group in by_target(shown) {
        if let Some(first) = group.first() {
            let values = Values::of(first);
            // That it was edited goes without saying beside two values.
            let how = match (first.change, values.inline()) {
                (Some(ChangeKind::Edited), Some(_)) if first.unreadable.is_none() => String::new(),
                _ => wording::how(&Dependent {
                    changed_by: None,
                    ..first.clone()
                }),
            };
            page.line(0, format!("{PREFIX}{}", heading(first, &values, &how)));
            page.differing_lines(indent, &values);
        }
        for finding in group {
            page.line(indent, wording::statement(finding));
        }
    }
    if findings.len() > shown.len() {
        let more = count(findings.len() - shown.len(), "more finding");
        page.line(indent, format!("{more}; see: {rest}"));
    } else if !findings.is_empty() {
        let command = paint(BOLD, step.command(findings));
        page.line(indent, format!("{} {command}", step.lead()));
    }
    inert_in_logs(&page.text)
}

/// Runs of findings that one change to one target has caused.
fn by_target(findings: &[Dependent]) -> impl Iterator<Item = &[Dependent]> {
    findings.chunk_by(|a, b| (&a.on, &a.before, &a.after) == (&b.on, &b.before, &b.after))
}

fn heading(it: &Dependent, values: &Values, aside: &str) -> String {
    let name = it.on.anchor.as_deref().map(wording::flat);
    // The values of a rename are the two names.
    let name = name.filter(|_| it.change != Some(ChangeKind::Renamed) || values.inline().is_none());
    let what = match (name, values.inline()) {
        (Some(name), Some(values)) => format!("{}: {values}", paint(BOLD, name)),
        (Some(name), None) => paint(BOLD, name),
        (None, values) => values.unwrap_or_default(),
    };
    let mut parts = vec![paint(CYAN, wording::position(&it.on.file, it.on.lines))];
    parts.extend((!what.is_empty()).then_some(what));
    parts.extend((!aside.is_empty()).then(|| paint(DIM, aside)));
    parts.join("  ")
}

impl Page {
    /// The findings of uncommitted work, and what to do about them.
    pub fn touched(&mut self, findings: &[Dependent]) {
        self.findings(findings);
        let summary = wording::touches(findings.len());
        self.conclusion(&summary, findings, NextStep::Pending);
    }

    /// What one commit did to the targets of assumptions, below its reasons.
    pub fn touched_by_commit(&mut self, findings: &[Dependent], waived: &[Waived]) {
        let waived = waived.iter().map(|it| ("Waives", &it.dependent));
        for (label, it) in findings.iter().map(|it| ("Touches", it)).chain(waived) {
            let (title, statement) = (wording::title(it), wording::statement(it));
            let text = format!("{title}, id {}\n{statement}", it.id);
            self.field(2, "", label, &text, Style::new());
        }
    }

    fn section<T>(&mut self, title: &str, items: &[T], add: impl Fn(&mut Self, &T)) {
        if !items.is_empty() {
            self.line(0, paint(BOLD, title));
            items.iter().for_each(|item| add(self, item));
            self.gap();
        }
    }

    fn findings(&mut self, findings: &[Dependent]) {
        for group in by_target(findings) {
            if let Some(first) = group.first() {
                let values = Values::of(first);
                self.line(0, heading(first, &values, &wording::how(first)));
                self.differing_lines(2, &values);
            }
            group.iter().for_each(|finding| self.finding(finding));
            self.gap();
        }
    }

    fn differing_lines(&mut self, indent: usize, values: &Values) {
        for line in values.lines() {
            let colour = if line.starts_with('-') { RED } else { GREEN };
            self.line(indent, paint(colour, line));
        }
    }

    fn finding(&mut self, it: &Dependent) {
        let sentence = wording::assumption(&it.nature);
        self.line(2, paint(BOLD, wording::dependent(it)) + " assumes:");
        match it.source {
            Source::Author => self.authored(4, "", &sentence, YELLOW),
            Source::Inferred => self.inferred(4, "assumption", &sentence),
        }
        if let Some(reason) = wording::reason(it) {
            self.authored(4, "Why", &reason, Style::new());
        }
        let origin = wording::origin(&it.author, it.commit);
        self.line(4, paint(DIM, format!("{origin} · id {}", it.id)));
    }

    fn conclusion(&mut self, summary: &str, findings: &[Dependent], step: NextStep) {
        self.line(0, paint(RED.bold(), summary));
        self.line(0, format!("{} {}", wording::REVIEW, step.lead()));
        self.line(2, paint(BOLD, step.command(findings)));
    }

    fn unchanged(&mut self, it: &Dependent) {
        let aside = format!("id {}", it.id);
        self.line(2, heading(it, &Values::Unknown, &aside));
        self.field(4, "", "", &wording::statement(it), Style::new());
    }

    fn unwatched(&mut self, it: &Unwatched) {
        let code = wording::code(&it.file, it.anchor.as_deref(), it.lines);
        let id = paint(DIM, format!("id {}", it.id));
        self.line(2, format!("{} assumes:  {id}", paint(BOLD, code)));
        self.authored(4, "", &wording::assumption(&it.nature), Style::new());
        self.field(4, "", "", &it.why, DIM);
    }

    fn waived(&mut self, waived: &Waived) {
        let it = &waived.dependent;
        let aside = match waived.acknowledged_by {
            Some(commit) => format!("acknowledged in {}", commit.short()),
            None => "acknowledged for the next commit".to_owned(),
        };
        self.line(2, heading(it, &Values::of(it), &aside));
        self.field(4, "", "", &wording::statement(it), Style::new());
    }
}
