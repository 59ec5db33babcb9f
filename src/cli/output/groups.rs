//! Arranges a reading's commits under the definitions that they are behind.

use std::collections::{BTreeMap, BTreeSet};

use crate::read::{Entry, Reading, Section, Span};

/// Definitions that follow each other and have the same commits behind them.
pub struct Group<'a> {
    /// Empty for the lines outside any definition.
    pub sections: Vec<&'a Section>,
    pub entries: Vec<&'a Entry>,
}

/// In the order of the file.
pub fn of(reading: &Reading) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (place, entries) in entries_by_section(reading) {
        let section = place.and_then(|index| reading.sections.get(index));
        let commit = |entry: &&Entry| entry.commit;
        let is_same = |group: &&mut Group<'_>| {
            let theirs = group.entries.iter().map(commit);
            !group.sections.is_empty() && theirs.eq(entries.iter().map(commit))
        };
        match groups.last_mut().filter(is_same) {
            Some(group) => group.sections.extend(section),
            None => groups.push(Group {
                sections: section.into_iter().collect(),
                entries,
            }),
        }
    }
    groups
}

/// By the section's index; `None` is outside any definition.
fn entries_by_section(reading: &Reading) -> BTreeMap<Option<usize>, Vec<&Entry>> {
    let mut owners: BTreeMap<u32, usize> = BTreeMap::new();
    for (index, section) in reading.sections.iter().enumerate() {
        // Fields are told with their type.
        if !section.is_member {
            owners.extend(section.span.lines().map(|line| (line, index)));
        }
    }
    let span_of = |place: Option<usize>| Some(reading.sections.get(place?)?.span);
    let encloses = |outer: Option<usize>, inner: Option<usize>| {
        span_of(inner).is_some_and(|inner| {
            span_of(outer).is_none_or(|outer| outer.contains(inner.start) && outer != inner)
        })
    };
    let mut by_section: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in &reading.entries {
        let lines = entry.lines.iter().copied().flat_map(Span::lines);
        let places: BTreeSet<_> = lines.map(|line| owners.get(&line).copied()).collect();
        for &place in &places {
            // Gaps between definitions, and the frame of an impl or class, are not worth a mention of their own.
            if !places.iter().any(|inner| encloses(place, *inner)) {
                by_section.entry(place).or_default().push(entry);
            }
        }
    }
    by_section
}
