//! A reading for a person: warnings first, then the reasons, by definition.

use std::collections::{BTreeMap, HashSet};

use anstyle::Style;

use super::note::{Page, one_line, place, span};
use super::text::count;
use super::{BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint};
use crate::note::Source;
use crate::read::{Dependent, Entry, Reading, Section, Span};

/// How many commits with only a subject are listed for one definition.
const SUBJECTS: usize = 3;
/// The same for a file with no definitions.
const SUBJECTS_OF_FILE: usize = 20;

/// Neighbouring definitions with the same commits behind them.
struct Group<'a> {
    sections: Vec<Option<&'a Section>>,
    entries: Vec<&'a Entry>,
}

impl Page {
    pub fn reading(&mut self, reading: &Reading) {
        self.line(0, paint(CYAN.bold(), one_line(&reading.file)));
        if !reading.dependents.is_empty() {
            self.line(0, "");
            self.line(0, paint(BOLD, "Relied on by"));
            reading
                .dependents
                .iter()
                .for_each(|dependent| self.dependent(dependent));
        }
        let mut told = HashSet::new();
        let mut groups = groups(reading);
        // In a long file, bare subjects would bury the few reasons.
        groups.sort_by_key(|group| !group.entries.iter().copied().any(is_rich));
        for group in groups {
            self.line(0, "");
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
            self.line(0, "");
            self.field(0, "", "", &remarks.join(" "), DIM);
        }
    }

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
            Source::Author => {
                self.field(4, &paint(GREEN, "│ "), "", &dependent.nature, Style::new())
            }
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

    /// The assumptions that a change touches, and what to do about them.
    pub fn touched(&mut self, dependents: &[Dependent]) {
        self.line(
            0,
            paint(
                RED.bold(),
                format_args!(
                    "This change touches {}:",
                    count(dependents.len(), "recorded assumption")
                ),
            ),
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
        self.line(
            2,
            paint(
                BOLD,
                format_args!("git ultragit context set {}", ids.join(" ")),
            ),
        );
    }

    /// As many of the group's names as fit on a line.
    fn heading(&mut self, group: &Group<'_>) {
        let named: Vec<&Section> = group.sections.iter().flatten().copied().collect();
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
        let named: Vec<&Section> = group.sections.iter().flatten().copied().collect();
        let (rich, mut bare): (Vec<&Entry>, Vec<&Entry>) =
            group.entries.iter().partition(|entry| is_rich(entry));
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
            news.into_iter()
                .for_each(|context| self.context(4, context));
            let is_here = |name: &String| {
                named.iter().any(|section| name.starts_with(&section.name))
                    || named.is_empty() && !entry.anchors.contains(name)
            };
            entry
                .regions
                .iter()
                .filter(|region| is_here(&region.ast_anchor.name))
                .for_each(|region| self.findings(4, region));
        }
        if hidden > 0 {
            self.line(
                2,
                paint(
                    DIM,
                    format_args!(
                        "and {} with no recorded reason",
                        count(hidden, "other commit")
                    ),
                ),
            );
        }
    }
}

/// Whether it says more than the commit's subject.
fn is_rich(entry: &Entry) -> bool {
    !entry.contexts.is_empty() || entry.regions.iter().any(|region| region.intent.is_some())
}

fn groups(reading: &Reading) -> Vec<Group<'_>> {
    // Fields are told with their type.
    let mut owners: BTreeMap<u32, usize> = BTreeMap::new();
    for (index, section) in reading
        .sections
        .iter()
        .enumerate()
        .filter(|(_, section)| !section.is_member)
    {
        owners.extend(section.span.lines().map(|line| (line, index)));
    }
    let mut by_section: BTreeMap<Option<usize>, Vec<&Entry>> = BTreeMap::new();
    for entry in &reading.entries {
        let mut places: Vec<Option<usize>> = entry
            .lines
            .iter()
            .copied()
            .flat_map(Span::lines)
            .map(|line| owners.get(&line).copied())
            .collect();
        places.sort_unstable();
        places.dedup();
        // Gaps between definitions, and the frame of an impl or class, are not worth a mention of their own.
        let span_of = |place: Option<usize>| Some(reading.sections.get(place?)?.span);
        let frames = |outer: Option<usize>, inner: Option<usize>| {
            outer != inner
                && span_of(inner).is_some_and(|inner| {
                    span_of(outer).is_none_or(|outer| outer.contains(inner.start) && outer != inner)
                })
        };
        for &place in places
            .iter()
            .filter(|outer| !places.iter().any(|inner| frames(**outer, *inner)))
        {
            by_section.entry(place).or_default().push(entry);
        }
    }
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (place, entries) in by_section {
        let section = place.and_then(|index| reading.sections.get(index));
        let is_same = |group: &&mut Group<'_>| {
            group.sections.iter().all(Option::is_some)
                && group
                    .entries
                    .iter()
                    .map(|entry| entry.commit)
                    .eq(entries.iter().map(|entry| entry.commit))
        };
        match groups.last_mut().filter(is_same) {
            Some(group) => group.sections.push(section),
            None => groups.push(Group {
                sections: vec![section],
                entries,
            }),
        }
    }
    groups
}
