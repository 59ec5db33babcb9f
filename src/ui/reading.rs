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
        for group in groups(reading) {
            self.line(0, "");
            self.group(&group, &mut told);
        }
        let mut remarks = Vec::new();
        if reading.unannotated > 0 {
            remarks.push(format!(
                "{} with no note.",
                count(reading.unannotated, "line")
            ));
        }
        if let Some(omitted) = reading.omitted {
            let details = if omitted.details {
                ", and some detail"
            } else {
                ""
            };
            remarks.push(format!(
                "Left out for the budget: {}, {}{details}.",
                count(omitted.entries, "commit"),
                count(omitted.dependents, "dependent")
            ));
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
        self.line(
            2,
            format!(
                "{} relies on {}{state}",
                paint(BOLD, who),
                paint(BOLD, what)
            ),
        );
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

    fn group<'a>(&mut self, group: &Group<'a>, told: &mut HashSet<&'a str>) {
        let named: Vec<&Section> = group.sections.iter().flatten().copied().collect();
        let names: Vec<&str> = named
            .iter()
            .take(4)
            .map(|section| section.name.as_str())
            .collect();
        let more = if named.len() > names.len() {
            format!(" and {} more", named.len() - names.len())
        } else {
            String::new()
        };
        match named
            .iter()
            .map(|section| section.span.start)
            .min()
            .zip(named.iter().map(|section| section.span.end).max())
        {
            Some((start, end)) => self.line(
                0,
                paint(BOLD, one_line(&names.join(", ")))
                    + &paint(DIM, format_args!("{more}  {}", span(start, end))),
            ),
            None => self.line(0, paint(BOLD, "Outside definitions")),
        }
        let has_findings =
            |entry: &Entry| entry.regions.iter().any(|region| region.intent.is_some());
        let (rich, bare): (Vec<&Entry>, Vec<&Entry>) = group
            .entries
            .iter()
            .partition(|entry| !entry.contexts.is_empty() || has_findings(entry));
        for entry in rich.iter().chain(bare.iter().take(SUBJECTS)) {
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
        if bare.len() > SUBJECTS {
            self.line(
                2,
                paint(
                    DIM,
                    format_args!(
                        "and {} with no recorded reason",
                        count(bare.len() - SUBJECTS, "older commit")
                    ),
                ),
            );
        }
    }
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
