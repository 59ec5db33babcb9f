//! Fits a reading into a number of tokens.
//!
//! Everything that could be shown is put in one list of steps, the most valuable first, and the
//! longest start of that list that fits is taken:
//!
//! 1. The dependents, stale ones first.
//! 2. For chosen lines, the explanation of the commits that last changed them.
//! 3. One line for each entry that holds a warning, a rule or a note's reason.
//! 4. Those entries' rules and reasons in full.
//! 5. Each entry's first paragraph, then the rest of its prose and what a model inferred.
//! 6. Commits with only a subject, test reports, and last of all logs and tables.

use std::collections::HashMap;

use super::history::Role;
use super::reading::{Entry, Omitted, Reading, Scope};
use crate::git::CommitId;
use crate::note::message::{Kind, Part};

/// A cautious figure for English mixed with code.
const BYTES_PER_TOKEN: usize = 4;
/// The start of a statement that is enough to know whether to look it up.
const BRIEF_BYTES: usize = 96;
/// An entry's commit, subject, date, author and place take about this much.
const HEADING_BYTES: usize = 170;
/// A line's margin adds about one byte for this many of its text.
const MARGIN_EVERY: usize = 10;
/// One text may take this share of the budget, so that it cannot crowd out all others.
const MAX_PERCENT_FOR_TEXT: usize = 40;
/// How many commits count as having last changed the chosen lines.
const MAIN_ENTRIES: usize = 3;
/// More dependents than this, about two screens, would bury the reasons below them.
const READABLE_DEPENDENTS: usize = 25;

/// How much of an entry is shown. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Detail {
    Hidden,
    Brief,
    Rules,
    /// The rules, and this many paragraphs of prose.
    Prose(usize),
    /// All prose, and the note's regions.
    Regions,
    Testing,
    Logs,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Dependent,
    Raise(usize, Detail),
}

/// The most of the reading whose `size` in bytes is within this many tokens.
pub fn fit(mut reading: Reading, tokens: usize, size: impl Fn(&Reading) -> usize) -> Reading {
    reading.dependents.sort_by_key(|dependent| !dependent.stale);
    longest_that_fits(reading, (tokens, false), size)
}

/// Keeps about this many tokens of the commit messages, so that a long history stays readable.
/// Notes and the first dependents come on top.
pub fn shorten_messages(mut reading: Reading, tokens: usize) -> Reading {
    reading.dependents.sort_by_key(|dependent| !dependent.stale);
    // What comes on top is set aside, so that it is not measured again at each step of the search.
    let mut dependents = std::mem::take(&mut reading.dependents);
    let order: Vec<CommitId> = reading.entries.iter().map(|entry| entry.commit).collect();
    let has_no_message = |entry: &mut Entry| entry.message.parts.is_empty();
    let spared = Vec::from_iter(reading.entries.extract_if(.., has_no_message));
    let mut fitted = longest_that_fits(reading, (tokens, true), rough_size);

    let places: HashMap<CommitId, usize> = order.into_iter().zip(0..).collect();
    fitted.entries.extend(spared);
    (fitted.entries).sort_by_cached_key(|entry| places.get(&entry.commit).copied());
    let left_out = dependents.len().saturating_sub(READABLE_DEPENDENTS);
    dependents.truncate(READABLE_DEPENDENTS);
    fitted.dependents = dependents;
    fitted.omitted.get_or_insert_default().dependents = left_out;
    fitted
}

/// About how many bytes the messages take on a page. Laying the page out for each try would take
/// longer than all the rest of a cached read.
fn rough_size(reading: &Reading) -> usize {
    let size = |entry: &Entry| {
        let said = entry.message.parts.iter().map(|it| it.text.len());
        match entry.standing.is_brief {
            true => BRIEF_BYTES,
            false => {
                HEADING_BYTES
                    + said
                        .map(|bytes| bytes + bytes / MARGIN_EVERY)
                        .sum::<usize>()
            }
        }
    };
    reading.entries.iter().map(size).sum()
}

fn longest_that_fits(
    reading: Reading,
    (tokens, spares_notes): (usize, bool),
    size: impl Fn(&Reading) -> usize,
) -> Reading {
    let mut room = tokens.saturating_mul(BYTES_PER_TOKEN);
    let longest = room / 100 * MAX_PERCENT_FOR_TEXT;
    let cut = Cut {
        reading: &reading,
        longest: longest.max(BRIEF_BYTES),
        spares_notes,
    };
    if cut.spares_notes {
        room += size(&cut.after(&[]));
    }
    let steps = steps(&reading, cut.longest);
    // Doubling first keeps the cost in step with the budget, not with the length of the history.
    let fits = |count: usize| size(&cut.after(&steps[..count])) <= room;
    let (mut low, mut high) = (0, 64.min(steps.len()));
    while fits(high) {
        if high == steps.len() {
            let whole = Reading {
                omitted: Some(Omitted::default()),
                ..reading.clone()
            };
            return if size(&whole) <= room {
                whole
            } else {
                cut.after(&steps)
            };
        }
        (low, high) = (high, (4 * high).min(steps.len()));
    }
    let counts = Vec::from_iter(low + 1..high);
    cut.after(&steps[..low + counts.partition_point(|count| fits(*count))])
}

fn steps(reading: &Reading, longest: usize) -> Vec<Step> {
    let mut steps = vec![Step::Dependent; reading.dependents.len()];
    let entries = || reading.entries.iter().enumerate();
    let mut raise = |detail, is_wanted: &dyn Fn(usize, &Entry) -> bool| {
        let wanted = entries().filter(|(index, entry)| is_wanted(*index, entry));
        steps.extend(wanted.map(|(index, _)| Step::Raise(index, detail)));
    };

    let main = main_entries(reading);
    for (place, &chosen) in main.iter().enumerate() {
        raise(Detail::Brief, &|index, _| index == chosen);
        raise(Detail::Prose(1), &|index, _| index == chosen && place < 2);
    }
    if let Some(&first) = main.first() {
        let mut total = 0;
        for (count, paragraph) in (1..).zip(paragraphs(&reading.entries[first])) {
            total += paragraph.text.len();
            raise(Detail::Prose(count), &|index, _| {
                index == first && total <= longest
            });
        }
    }
    let is_stated = |_, entry: &Entry| {
        let parts = &entry.message.parts;
        !entry.contexts.is_empty()
            || parts.iter().any(|part| part.kind < Kind::Prose)
            || !entry.message.records.is_empty() && entry.message.is_reason()
    };
    raise(Detail::Brief, &is_stated);
    raise(Detail::Rules, &is_stated);
    raise(Detail::Prose(1), &|_, entry| entry.has_reasons());
    raise(Detail::Prose(2), &|_, entry| paragraphs(entry).count() > 1);
    raise(Detail::Regions, &|_, entry| entry.has_reasons());
    raise(Detail::Testing, &|_, _| true);
    raise(Detail::Logs, &|_, _| true);
    steps
}

/// The commits that last changed the chosen lines. Of those that wrote them, the best ranked
/// comes first, even if it is a sweep.
fn main_entries(reading: &Reading) -> Vec<usize> {
    if !matches!(reading.scope, Scope::Lines(..)) {
        return Vec::new();
    }
    let entries = reading.entries.iter().enumerate();
    let mut main: Vec<_> = entries
        .filter(|(_, entry)| entry.has_reasons() && !entry.earlier)
        .collect();
    main.sort_by_key(|(_, entry)| match entry.standing.role {
        Some(Role::Wrote) => 0,
        Some(Role::Removed) => 2,
        _ => 1,
    });
    main.iter()
        .take(MAIN_ENTRIES)
        .map(|(index, _)| *index)
        .collect()
}

fn paragraphs(entry: &Entry) -> impl Iterator<Item = &Part> {
    let parts = entry.message.parts.iter();
    parts.filter(|part| part.kind == Kind::Prose)
}

struct Cut<'a> {
    reading: &'a Reading,
    /// The most bytes of one text.
    longest: usize,
    spares_notes: bool,
}

impl Cut<'_> {
    fn after(&self, steps: &[Step]) -> Reading {
        let whole = self.reading;
        let least = |entry: &Entry| {
            let has_note = !entry.contexts.is_empty() || entry.has_inferred_text();
            match self.spares_notes && (has_note || !entry.has_reasons()) {
                true => Detail::Rules,
                false => Detail::Hidden,
            }
        };
        let mut details: Vec<Detail> = whole.entries.iter().map(least).collect();
        let mut dependents = 0;
        for step in steps {
            match *step {
                Step::Dependent => dependents += 1,
                Step::Raise(index, detail) => details[index] = details[index].max(detail),
            }
        }
        let dependents = Vec::from_iter(whole.dependents.iter().take(dependents).cloned());
        let shown = (whole.entries.iter().zip(details)).filter(|it| it.1 > Detail::Hidden);
        let (entries, cuts): (Vec<Entry>, Vec<bool>) = shown
            .map(|(entry, detail)| self.entry(entry, detail))
            .unzip();
        Reading {
            omitted: Some(Omitted {
                entries: whole.entries.len() - entries.len(),
                dependents: whole.dependents.len() - dependents.len(),
                details: cuts.contains(&true),
            }),
            entries,
            dependents,
            file: whole.file.clone(),
            scope: whole.scope.clone(),
            ..*whole
        }
    }

    /// The entry at this level of detail, and whether anything was cut from it.
    fn entry(&self, whole: &Entry, detail: Detail) -> (Entry, bool) {
        let mut entry = whole.clone();
        let lead = (0..entry.message.parts.len()).min_by_key(|at| entry.message.parts[*at].kind);
        let (mut index, mut prose) = (0, 0);
        entry.message.parts.retain(|part| {
            let is_lead = Some(index) == lead && whole.contexts.is_empty();
            index += 1;
            prose += usize::from(part.kind == Kind::Prose);
            is_lead
                || detail
                    >= match part.kind {
                        Kind::Prose => Detail::Prose(prose),
                        Kind::Testing => Detail::Testing,
                        Kind::Log => Detail::Logs,
                        Kind::Task | Kind::Reference => Detail::Regions,
                        _ => Detail::Rules,
                    }
        });
        if detail < Detail::Regions && !self.spares_notes {
            entry.regions.clear();
        }

        entry.standing.is_brief = detail == Detail::Brief;
        let longest = match detail {
            Detail::Brief => BRIEF_BYTES,
            _ => self.longest,
        };
        let reasons = entry.contexts.iter_mut().filter(|_| !self.spares_notes);
        let in_notes = reasons.flat_map(|it| {
            let fields = [&mut it.task, &mut it.reasoning, &mut it.dependencies];
            fields.into_iter().flatten().chain(&mut it.rejected)
        });
        let in_message = entry.message.parts.iter_mut().map(|part| &mut part.text);
        for text in in_notes.chain(in_message) {
            clip(text, longest);
        }
        let is_cut = entry.standing.is_brief
            || entry.message != whole.message
            || entry.contexts != whole.contexts
            || entry.regions.len() < whole.regions.len() && whole.has_inferred_text();
        (entry, is_cut)
    }
}

/// Cuts at the end of a word, where one is near.
fn clip(text: &mut String, bytes: usize) {
    if text.len() > bytes {
        let end = text.floor_char_boundary(bytes);
        let space = text[..end].rfind([' ', '\n']).filter(|at| 4 * at > 3 * end);
        text.truncate(space.unwrap_or(end));
        text.push('…');
    }
}
