//! Fitting a reading into a number of tokens: warnings and authors' words go last.

use super::reading::{Omitted, Reading};

/// A cautious figure for English mixed with code.
const BYTES_PER_TOKEN: usize = 4;

/// The most of the reading whose `size` in bytes is within the budget.
pub fn fit(mut reading: Reading, tokens: usize, size: impl Fn(&Reading) -> usize) -> Reading {
    let room = tokens.saturating_mul(BYTES_PER_TOKEN);
    reading.omitted = Some(Omitted::default());
    if size(&reading) <= room {
        return reading;
    }
    reading.dependents.sort_by_key(|dependent| !dependent.stale);
    let weight = |entry: &super::Entry| {
        entry
            .lines
            .iter()
            .map(|span| span.lines().count())
            .sum::<usize>()
    };
    reading
        .entries
        .sort_by_cached_key(|entry| (entry.contexts.is_empty(), std::cmp::Reverse(weight(entry))));
    let total = reading.dependents.len() + reading.entries.len();
    let essential = reading.dependents.len()
        + reading
            .entries
            .iter()
            .filter(|entry| !entry.contexts.is_empty())
            .count();
    let most = |reading: &Reading| {
        (0..=total)
            .collect::<Vec<_>>()
            .partition_point(|count| size(&first(reading, *count)) <= room)
            .saturating_sub(1)
    };
    if most(&reading) < essential {
        shorten(&mut reading, room / 4);
    }
    first(&reading, most(&reading))
}

/// The first `count` items: dependents, then entries.
fn first(reading: &Reading, count: usize) -> Reading {
    let dependents: Vec<_> = reading.dependents.iter().take(count).cloned().collect();
    let entries: Vec<_> = reading
        .entries
        .iter()
        .take(count - dependents.len())
        .cloned()
        .collect();
    let details = reading.omitted.is_some_and(|omitted| omitted.details);
    let omitted = Omitted {
        entries: reading.entries.len() - entries.len(),
        dependents: reading.dependents.len() - dependents.len(),
        details,
    };
    Reading {
        file: reading.file.clone(),
        entries,
        dependents,
        unannotated: reading.unannotated,
        omitted: Some(omitted),
        sections: reading.sections.clone(),
    }
}

fn shorten(reading: &mut Reading, longest: usize) {
    let mut details = false;
    for entry in &mut reading.entries {
        details |= !std::mem::take(&mut entry.regions).is_empty();
        let texts = entry.contexts.iter_mut().flat_map(|context| {
            [
                &mut context.task,
                &mut context.reasoning,
                &mut context.dependencies,
            ]
        });
        for text in texts.flatten().filter(|text| text.len() > longest) {
            text.truncate(text.floor_char_boundary(longest));
            text.push('…');
            details = true;
        }
    }
    reading.omitted = Some(Omitted {
        details,
        ..Omitted::default()
    });
}
