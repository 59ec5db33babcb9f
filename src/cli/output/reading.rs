//! A reading for a person: what relies on the code, then each commit once, best first.

use std::collections::HashSet;

use super::text::{count, one_line, span};
use super::{BOLD, CYAN, DIM, GREEN, Page, YELLOW, paint};
use crate::read::{Entry, Reading, Role, SWEEP_FILES, Scope, Span};

/// How many definitions, files or runs of lines are named for one commit.
const PLACES_NAMED: usize = 3;
/// Fewer are named once they take this many bytes.
const PLACES_BYTES: usize = 32;

impl Page {
    /// Lines with no note are counted only where the repository `has_notes` at all. If anything
    /// is left out, `for_more` tells this reader how to get it.
    pub fn reading(&mut self, reading: &Reading, has_notes: bool, for_more: &str) {
        let chosen = match &reading.scope {
            Scope::Lines(name, spans) => {
                let spans = some(spans.iter().map(lines));
                Vec::from_iter(name.iter().cloned().chain([spans])).join(", ")
            }
            Scope::File | Scope::Folder => String::new(),
        };
        let file = paint(CYAN.bold(), one_line(&reading.file));
        self.line(0, file + &dim_aside(&chosen));
        if !reading.dependents.is_empty() {
            self.gap();
            self.line(0, paint(BOLD, "Relied on by"));
            for dependent in &reading.dependents {
                self.dependent(dependent);
            }
        }

        // A reason that a split left on several commits is told once.
        let mut told = HashSet::new();
        let mut follows_line = false;
        let is_aside = |entry: &&Entry| entry.standing.is_brief && entry.earlier;
        let (asides, entries): (Vec<_>, Vec<_>) = reading.entries.iter().partition(is_aside);
        for entry in entries {
            let is_line = entry.standing.is_brief || !entry.has_reasons();
            if !(is_line && follows_line) {
                self.gap();
            }
            follows_line = is_line;
            match entry.standing.is_brief {
                true => self.brief_entry(entry),
                false => self.entry(entry, reading, &mut told),
            }
        }
        if !asides.is_empty() {
            self.gap();
            self.line(0, paint(DIM, "On earlier versions:"));
            asides.into_iter().for_each(|entry| self.brief_entry(entry));
        }
        self.remarks(reading, has_notes, for_more);
    }

    fn entry<'a>(&mut self, entry: &'a Entry, reading: &Reading, told: &mut HashSet<&'a str>) {
        let mut about = vec![entry.date.clone(), entry.author.clone()];
        about.extend(place(entry, reading));
        about.extend(bearing(entry));
        about.extend(entry.pull_request.as_ref().map(ToString::to_string));
        let commit = entry.commit.to_string();
        if !entry.has_reasons() {
            let mut aside = vec![entry.date.clone()];
            aside.extend(
                entry
                    .pull_request
                    .iter()
                    .map(|it| format!("#{}", it.number)),
            );
            aside.extend(bearing(entry));
            return self.headline(0, &commit, &entry.summary, &aside.join(" · "));
        }
        self.headline(0, &commit, &entry.summary, "");
        self.about(&about);
        for reason in entry.contexts.iter().filter(|it| told.insert(&it.id)) {
            if let Some(spans) = entry.reason_lines.get(&reason.id) {
                self.authored(
                    2,
                    "",
                    &format!("on {}:", some(spans.iter().map(lines))),
                    DIM,
                );
            }
            self.reason(2, reason);
            self.speaker(reason, &entry.author);
            self.retired_marks(&entry.retirements, Some(reason));
        }
        self.message(2, &entry.message);
        self.retired_marks(&entry.retirements, None);
        for region in &entry.regions {
            self.inferred_text(2, region);
        }
    }

    /// One line with the most important thing that the commit says.
    fn brief_entry(&mut self, entry: &Entry) {
        let in_note = entry.contexts.iter().find_map(|reason| {
            let texts = [&reason.reasoning, &reason.dependencies, &reason.task];
            let mut texts = texts.into_iter().flatten().chain(&reason.rejected);
            texts.next().cloned()
        });
        let in_message = entry.message.body();
        let text = one_line(
            &in_note
                .or(in_message)
                .unwrap_or_else(|| entry.summary.clone()),
        );
        let commit = paint(YELLOW, entry.commit.short());
        let words = paint(GREEN, " │ ") + &paint(anstyle::Style::new(), text);
        self.line(0, commit + &words);
    }

    fn remarks(&mut self, reading: &Reading, has_notes: bool, for_more: &str) {
        let omitted = reading.omitted.unwrap_or_default();
        let left_out = [
            (omitted.dependents > 0).then(|| count(omitted.dependents, "dependent")),
            (omitted.entries > 0).then(|| count(omitted.entries, "commit")),
            omitted.details.then(|| "some detail".to_owned()),
            (reading.subject_only > 0)
                .then(|| count(reading.subject_only, "commit") + " with only a subject"),
        ];
        let left_out = Vec::from_iter(left_out.into_iter().flatten()).join(", ");
        // Where commit messages are all there is, the count would only say how long the file is.
        let is_noted = |entry: &Entry| entry.standing.has_note || entry.standing.is_added;
        let has_own_notes =
            has_notes && (!reading.has_reasons() || reading.entries.iter().any(is_noted));
        let remarks = [
            (has_own_notes && reading.unannotated > 0)
                .then(|| format!("{} with no note.", count(reading.unannotated, "line"))),
            (!left_out.is_empty()).then(|| format!("Left out: {left_out}. {for_more}")),
        ];
        let remarks = Vec::from_iter(remarks.into_iter().flatten()).join(" ");
        if !remarks.is_empty() {
            self.gap();
            self.field(0, "", "", &remarks, DIM);
        }
    }
}

fn dim_aside(text: &str) -> String {
    match text {
        "" => String::new(),
        text => paint(DIM, format!("  {}", one_line(text))),
    }
}

/// Where the commit's lines are, unless the heading says that already.
fn place(entry: &Entry, reading: &Reading) -> Option<String> {
    let by_lines = || some(entry.lines.iter().map(lines));
    let place = match &reading.scope {
        Scope::Folder => {
            let prefix = format!("{}/", reading.file);
            let inside = |path: &String| path.strip_prefix(&prefix).unwrap_or(path).to_owned();
            some(entry.files.iter().map(inside))
        }
        Scope::Lines(_, spans) if *spans == entry.lines => return None,
        Scope::Lines(..) if entry.anchors.len() <= 1 => by_lines(),
        _ if entry.anchors.is_empty() => by_lines(),
        _ => some(outermost(&entry.anchors).into_iter()),
    };
    (!place.is_empty()).then_some(place)
}

/// The names without those whose container is named too.
fn outermost(names: &[String]) -> Vec<String> {
    let all: HashSet<&str> = names.iter().map(String::as_str).collect();
    let is_inside = |name: &&String| {
        let mut separators = name.match_indices([':', '.']);
        separators.any(|(at, _)| all.contains(&name[..at]))
    };
    names
        .iter()
        .filter(|name| !is_inside(name))
        .cloned()
        .collect()
}

/// What sets the commit apart from one that simply wrote the code.
fn bearing(entry: &Entry) -> Option<String> {
    let role = match entry.standing.role {
        None => Some("earlier, on code that is gone"),
        Some(Role::Wrote) => None,
        Some(Role::Earlier) => Some("earlier version"),
        Some(Role::Removed) => Some("removed code here"),
        Some(Role::Commented) => Some("comments only"),
        Some(Role::Moved) => Some("moved it here"),
        Some(Role::Formatted) => Some("layout only"),
    };
    let is_sweep = entry.standing.files_changed >= SWEEP_FILES;
    let sweep = is_sweep.then(|| format!("one of {SWEEP_FILES}+ files"));
    let marks = Vec::from_iter(role.map(str::to_owned).into_iter().chain(sweep));
    (!marks.is_empty()).then(|| marks.join(" · "))
}

fn lines(lines: &Span) -> String {
    span(lines.start, lines.end)
}

/// The first few, and how many more there are.
fn some(items: impl ExactSizeIterator<Item = String>) -> String {
    let (total, mut bytes) = (items.len(), 0);
    let has_room = |item: &String| {
        let is_within = bytes < PLACES_BYTES;
        bytes += item.len();
        is_within
    };
    let named = Vec::from_iter(items.take(PLACES_NAMED).take_while(has_room));
    let (more, named) = (total - named.len(), named.join(", "));
    // `line 3, lines 7-9` reads better as `lines 3, 7-9`.
    let named = match named.split_once(' ') {
        Some(("line" | "lines", rest)) if rest.contains(',') => {
            format!("lines {}", rest.replace("lines ", "").replace("line ", ""))
        }
        _ => named,
    };
    match more {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
