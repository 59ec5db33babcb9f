//! A reading for a person: warnings first, then the reasons, by definition.

use std::collections::HashSet;

use anstyle::Style;

use super::groups::{self, Group};
use super::text::{count, one_line, place, span};
use super::{BOLD, CYAN, DIM, Page, RED, YELLOW, paint};
use crate::git::CommitId;
use crate::note::Source;
use crate::read::{Dependent, Entry, Reading};

/// How many commits with only a subject are listed for one definition.
const SUBJECTS: usize = 3;
/// The same for a file with no definitions.
const SUBJECTS_OF_FILE: usize = 20;

impl Page {
    pub fn reading(&mut self, reading: &Reading) {
        self.line(0, paint(CYAN.bold(), one_line(&reading.file)));
        if !reading.dependents.is_empty() {
            self.gap();
            self.line(0, paint(BOLD, "Relied on by"));
            reading
                .dependents
                .iter()
                .for_each(|dependent| self.dependent(dependent));
        }
        let mut told = HashSet::new();
        let mut groups = groups::of(reading);
        // In a long file, bare subjects would bury the few reasons.
        groups.sort_by_key(|group| !group.entries.iter().any(|entry| entry.has_reasons()));
        for group in groups {
            self.gap();
            if reading.sections.is_empty() {
                self.group(&group, SUBJECTS_OF_FILE, &mut told);
            } else {
                self.heading(&group);
                self.group(&group, SUBJECTS, &mut told);
            }
        }
        let mut remarks = Vec::new();
        if reading.unannotated > 0 {
            remarks.push(format!(
                "{} with no note.",
                count(reading.unannotated, "line")
            ));
        }
        if let Some(omitted) = reading.omitted.filter(|omitted| omitted.is_any()) {
            let parts = [
                (omitted.dependents > 0).then(|| count(omitted.dependents, "dependent")),
                (omitted.entries > 0).then(|| count(omitted.entries, "commit")),
                omitted.details.then(|| "some detail".to_owned()),
            ];
            let parts: Vec<String> = parts.into_iter().flatten().collect();
            remarks.push(format!("Left out for the budget: {}.", parts.join(", ")));
        }
        if !remarks.is_empty() {
            self.gap();
            self.field(0, "", "", &remarks.join(" "), DIM);
        }
    }

    fn dependent(&mut self, dependent: &Dependent) {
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

    /// As many of the group's names as fit on a line.
    fn heading(&mut self, group: &Group<'_>) {
        let named = &group.sections;
        let Some(first) = named.first() else {
            return self.line(0, paint(BOLD, "Outside definitions"));
        };
        let end = named.iter().map(|section| section.span.end).max();
        let lines = span(first.span.start, end.unwrap_or_default());
        let parts = |shown: usize| {
            let names: Vec<&str> = named
                .iter()
                .take(shown)
                .map(|section| section.name.as_str())
                .collect();
            let more = (shown < named.len()).then(|| format!(" and {} more", named.len() - shown));
            (
                one_line(&names.join(", ")),
                format!("{}  {lines}", more.unwrap_or_default()),
            )
        };
        let fitting = (2..=named.len().min(8))
            .rev()
            .map(parts)
            .find(|(names, rest)| names.len() + rest.len() <= self.width);
        let (names, rest) = fitting.unwrap_or_else(|| parts(1));
        self.line(0, paint(BOLD, names) + &paint(DIM, rest));
    }

    fn group<'a>(&mut self, group: &Group<'a>, subjects: usize, told: &mut HashSet<&'a str>) {
        let named = &group.sections;
        let (rich, mut bare): (Vec<&Entry>, Vec<&Entry>) =
            group.entries.iter().partition(|entry| entry.has_reasons());
        // The oldest stays, since it usually says what the code is for.
        let hidden = bare.len().saturating_sub(subjects);
        if hidden > 0 {
            bare.drain(subjects - 1..bare.len() - 1);
        }
        for entry in rich.into_iter().chain(bare) {
            let lines: Vec<String> = entry
                .lines
                .iter()
                .take(3)
                .map(|lines| span(lines.start, lines.end))
                .collect();
            let mut aside = if named.is_empty() {
                format!("{}, {}", entry.date, lines.join(", "))
            } else {
                entry.date.clone()
            };
            let news: Vec<_> = entry
                .contexts
                .iter()
                .filter(|context| told.insert(&context.id))
                .collect();
            if news.len() < entry.contexts.len() {
                aside += ", reasons above";
            }
            self.headline(2, &entry.commit.to_string(), &entry.summary, &aside);
            news.into_iter().for_each(|context| self.reason(4, context));
            let is_here = |name: &String| {
                named.iter().any(|section| name.starts_with(&section.name))
                    || named.is_empty() && !entry.anchors.contains(name)
            };
            entry
                .regions
                .iter()
                .filter(|region| is_here(&region.ast_anchor.name))
                .for_each(|region| self.inferred_text(4, region));
        }
        if hidden > 0 {
            let others = count(hidden, "other commit");
            self.line(
                2,
                paint(DIM, format!("and {others} with no recorded reason")),
            );
        }
    }
}
