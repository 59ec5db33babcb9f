//! Records the code that a reason is added to, and finds that code again in a later text.
//!
//! A definition is found by its name. Lines, and a definition that was renamed, are first found by
//! their hashes in the version that the note's commit has, and then followed through the diff from
//! that version to the later one.

use std::collections::HashMap;
use std::ops::Range;

use bstr::ByteSlice;

use super::line_hashes::{has_words, line_hash};
use super::outline::{Outline, squeeze, words};
use super::regions::{FILE, HUNK};
use crate::git::Hunk;
use crate::note::Location;

/// Of longer code only the start is hashed.
const MAX_HASHED_LINES: usize = 400;
/// A shorter line that turns up elsewhere need not have moved there.
const MIN_DISTINCTIVE_BYTES: usize = 8;
/// In a longer hunk, a changed line is not compared with each new one.
const MAX_COMPARED_LINES: usize = 200;

/// Records these lines of a file, counted from 1, or else the whole file.
pub fn of(outline: &Outline, lines: Option<(u32, u32)>) -> Location {
    let mut location = Location {
        file: outline.path.clone(),
        kind: FILE.to_owned(),
        whole: true,
        ..Location::default()
    };
    let Some((start, end)) = lines else {
        return location;
    };
    let targets = outline.targets().iter();
    let around = targets.filter(|it| it.start <= start && end <= it.end);
    let around = around.rev().min_by_key(|it| it.end - it.start);
    location.whole = around.is_some_and(|it| (it.start, it.end) == (start, end));
    location.kind = around.map_or(HUNK, |it| it.kind).to_owned();
    location.anchor = around.map(|it| it.name.clone());
    (location.start, location.end) = (start, end);
    let lines = outline.lines(start, end).take(MAX_HASHED_LINES);
    location.hashes = Vec::from_iter(lines.map(line_hash)).join(" ");
    location
}

/// Tells whether the text holds the recorded lines unchanged, and where. Of several such places it
/// is the nearest. The range counts from 0.
pub fn exactly_in(location: &Location, text: &[u8]) -> Option<Range<usize>> {
    let wanted: Vec<&str> = location.hashes.split(' ').collect();
    let hashes: Vec<String> = text.lines().map(line_hash).collect();
    let starts = (0..).zip(hashes.windows(wanted.len()));
    let starts = starts
        .filter(|(_, window)| *window == wanted)
        .map(|it| it.0);
    let start = starts.min_by_key(|at: &usize| (at + 1).abs_diff(location.start as usize))?;
    Some(start..(start + length(location)).min(hashes.len()))
}

/// Tells whether these lines hold more than half of the recorded ones.
pub fn is_mostly_in<'a>(location: &Location, lines: impl Iterator<Item = &'a [u8]>) -> bool {
    let (worded, plain): (Vec<&[u8]>, Vec<&[u8]>) = lines.partition(|line| has_words(line));
    let [worded, plain] = [worded, plain].map(|it| Vec::from_iter(it.into_iter().map(line_hash)));
    let wanted = location.hashes.split(' ');
    let wanted = Vec::from_iter(wanted.filter(|hash| !plain.iter().any(|it| it == hash)));
    let kept = wanted
        .iter()
        .filter(|hash| worded.iter().any(|it| it == *hash));
    2 * kept.count() > wanted.len()
}

/// Follows lines of `old` into `new`. They are gone once less than half of them are left, unchanged
/// or edited. Both ranges count from 0.
pub fn follow(lines: Range<usize>, old: &[u8], new: &[u8]) -> Option<Range<usize>> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let bare = |lines: &[&[u8]]| String::from_iter(lines.iter().map(|line| squeeze(line) + "\n"));
    let hunks = Hunk::between(bare(&old).as_bytes(), bare(&new).as_bytes());
    let typed = hunks.iter().flat_map(|hunk| hunk.new.clone());
    let typed = typed.filter_map(|at| Some((squeeze(new.get(at)?), at)));
    let typed: HashMap<String, usize> = typed
        .filter(|(line, _)| line.len() >= MIN_DISTINCTIVE_BYTES)
        .collect();
    let successor = |at: usize| {
        let line = *old.get(at)?;
        match hunks.iter().rfind(|hunk| hunk.old.start <= at) {
            None => Some(at),
            Some(hunk) if at >= hunk.old.end => Some(at - hunk.old.end + hunk.new.end),
            Some(hunk) => (typed.get(&squeeze(line)).copied())
                .or_else(|| most_alike(line, &new, hunk.new.clone())),
        }
    };
    let is_worded = |at: &usize| old.get(*at).is_some_and(|line| has_words(line));
    let mut telling = Vec::from_iter(lines.clone().filter(is_worded));
    if telling.is_empty() {
        telling.extend(lines.clone());
    }
    let mut found = Vec::from_iter(telling.iter().filter_map(|at| successor(*at)));
    found.sort_unstable();
    // A line that moved far away on its own does not stretch the code to there.
    let (middle, reach) = (*found.get(found.len() / 2)?, 3 * lines.len());
    found.retain(|at| at.abs_diff(middle) <= reach);
    (2 * found.len() >= telling.len()).then_some(*found.first()?..found.last()? + 1)
}

/// Returns the candidate that has most of the line's words, if it has at least half of them.
fn most_alike(line: &[u8], new: &[&[u8]], candidates: Range<usize>) -> Option<usize> {
    let own = words([line]);
    let shared = |at: usize| Some((own.intersection(&words([*new.get(at)?])).count(), at));
    let scored = candidates.take(MAX_COMPARED_LINES).filter_map(shared);
    let (count, at) = scored.min_by_key(|(count, _)| std::cmp::Reverse(*count))?;
    (count > 0 && 2 * count >= own.len()).then_some(at)
}

fn length(location: &Location) -> usize {
    location.end.saturating_sub(location.start) as usize + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "retries = 3\ntimeout = 25\nport = 80\n";

    fn timeout_in(new: &str) -> Option<Range<usize>> {
        follow(1..2, OLD.as_bytes(), new.as_bytes())
    }

    #[test]
    fn a_line_is_followed_when_it_shifts_moves_or_gets_another_value() {
        assert_eq!(timeout_in(&format!("a\nb\n{OLD}")), Some(3..4));
        assert_eq!(
            timeout_in("retries = 3\nport = 80\nx\ntimeout = 25\n"),
            Some(3..4)
        );
        assert_eq!(timeout_in("retries = 4\nx = 1\ntimeout = 60\n"), Some(2..3));
    }

    #[test]
    fn a_line_that_takes_its_place_is_not_the_same() {
        assert_eq!(timeout_in("retries = 3\nhost = a\nport = 80\n"), None);
    }
}
