//! Finds the new lines that stand where a source's lines stood, such as a reviewer's edits.
//!
//! Line numbers cannot be compared across bases, so a place is known by its neighbour: a telling
//! line that both commits add. If the source adds `a b c` and the target adds `a x y c`, where `x`
//! and `y` are new, then `x` follows `a` and `y` precedes `c` as `b` did, and both replace it. Each
//! neighbour vouches for no more lines than were lost beside it. In a squash, a neighbour may also
//! be a line that borders on the source's hunk, and that an earlier commit of the run wrote.

use std::collections::{HashMap, HashSet};

use super::alignment::Alignment;
use super::counts::{Line, LineCounts, LineStats};
use super::fingerprint::{ChangedFile, Fingerprint, Hunk};

/// Returns those of the target's `novel` lines that replace some of `own`, which are lines of the
/// source to which the alignment has been applied.
pub fn find(
    source: &Fingerprint,
    alignment: &Alignment,
    own: &LineCounts,
    target: &Fingerprint,
    novel: &LineCounts,
) -> LineCounts {
    let is_telling_addition = |lines: &LineCounts, line: &Line| {
        (lines.0.get(line)).is_some_and(|stats| stats.is_added() && !stats.is_weak)
    };
    // The same text in another file is no neighbour, unless the alignment has taken it there.
    let aligned = alignment.apply(&source.lines);
    let is_kept = |line: &Line| {
        is_telling_addition(&aligned, line) && is_telling_addition(&target.lines, line)
    };
    let lost = own.without(&target.lines).only(|_, stats| stats.is_added());
    let mut found = HashSet::new();
    for is_upward in [false, true] {
        // This holds, for each kept line, how many lost lines come directly after it.
        let mut gaps = HashMap::new();
        for hunk in hunks(source, is_upward) {
            let hunk = Vec::from_iter(hunk.iter().map(|line| alignment.line(line)));
            for (line, after) in neighbours(&hunk, is_kept) {
                let gap = after.iter().take_while(|line| lost.0.contains_key(line));
                gaps.insert(line, gap.count());
            }
        }
        for (border, after) in borders(source, is_upward) {
            let border = alignment.line(&border);
            let after = after.iter().map(|line| alignment.line(line));
            let added = after.filter(|line| aligned.0.get(line).is_some_and(LineStats::is_added));
            if is_telling_addition(&target.lines, &border) {
                let gap = added.take_while(|line| lost.0.contains_key(line));
                gaps.entry(border).or_insert(gap.count());
            }
        }
        for hunk in hunks(target, is_upward) {
            for (line, after) in neighbours(&hunk, |line| gaps.contains_key(line)) {
                let gap = after.iter().take(gaps.get(&line).copied().unwrap_or(0));
                found.extend(gap.copied().take_while(|line| novel.0.contains_key(line)));
            }
        }
    }
    novel.only(|line, stats| stats.is_added() && found.contains(line))
}

/// Works like [`find`] where git vouches that the target was made from the source. Any line that
/// is new in a file then replaces those that it lost, unless the two are known to be apart.
pub fn in_known_rewrite(
    source: &Fingerprint,
    own: &LineCounts,
    target: &Fingerprint,
    novel: &LineCounts,
) -> LineCounts {
    let mut lost = own.without(&target.lines);
    // Other work can cancel a removal or a closing brace. That is no rework if the rest is there.
    if !own.telling().within(&target.lines).is_empty() {
        lost = lost.only(|_, stats| stats.is_added() && !stats.is_weak);
    }
    let files = lost.files();
    let apart: HashSet<Line> = (files.iter())
        .filter_map(|key| source.file(*key).zip(target.file(*key)))
        .flat_map(|(before, after)| lines_apart_from(&lost, before, after))
        .collect();
    // If the code around them moved too, the lines that the source removed mark their place.
    let mut moved_along = HashSet::new();
    if lost.telling().added() > 0 {
        moved_along = across_move(target, &own.telling().only(|_, stats| !stats.is_added()));
    }
    novel.only(|line, _| {
        (files.contains(&line.file) && !apart.contains(line) || moved_along.contains(line))
            && !target.moved.contains(&line.text)
    })
}

/// Returns the lines of those hunks of `after` that touch no hunk of `before` with a `lost` line.
/// Places can be compared only where both start from the same version of the file.
fn lines_apart_from(lost: &LineCounts, before: &ChangedFile, after: &ChangedFile) -> HashSet<Line> {
    let has_lost = |hunk: &&Hunk| hunk.lines(after.key).any(|line| lost.0.contains_key(&line));
    let places = Vec::from_iter(before.hunks.iter().filter(has_lost));
    if before.change.old != after.change.old || places.is_empty() {
        return HashSet::new();
    }
    let (near, far): (Vec<&Hunk>, Vec<&Hunk>) =
        (after.hunks.iter()).partition(|hunk| places.iter().any(|place| place.touches(hunk)));
    let [near, far]: [HashSet<Line>; 2] = [near, far]
        .map(|hunks| HashSet::from_iter(hunks.into_iter().flat_map(|hunk| hunk.lines(after.key))));
    &far - &near
}

/// Returns the lines that stand in the place of the `removed` ones, where the commit also moves the
/// code around them to another file. Here the neighbours are the telling lines that it moves.
pub fn across_move(commit: &Fingerprint, removed: &LineCounts) -> HashSet<Line> {
    if commit.moved.is_empty() {
        return HashSet::new();
    }
    let telling = commit.lines.telling().0.into_keys().map(|line| line.text);
    let moved: HashSet<u64> = telling.filter(|text| commit.moved.contains(text)).collect();
    let gap = |after: &[Line]| -> Vec<Line> {
        let lines = after.iter().copied();
        lines
            .take_while(|line| !moved.contains(&line.text))
            .collect()
    };
    let mut found = HashSet::new();
    for is_upward in [false, true] {
        let mut anchors = HashSet::new();
        for hunk in hunks(commit, is_upward) {
            for (anchor, after) in neighbours(&hunk, |line| moved.contains(&line.text)) {
                if gap(after).iter().any(|line| removed.0.contains_key(line)) {
                    anchors.insert(anchor.text);
                }
            }
        }
        for hunk in hunks(commit, is_upward) {
            let anchored = neighbours(&hunk, |line| anchors.contains(&line.text));
            found.extend(anchored.flat_map(|(_, after)| gap(after)));
        }
    }
    found.retain(|line| !commit.moved.contains(&line.text));
    found
}

/// Lists the lines of each of the commit's hunks, last line first if `is_upward`.
fn hunks(commit: &Fingerprint, is_upward: bool) -> impl Iterator<Item = Vec<Line>> {
    commit.hunks().map(move |mut lines| {
        if is_upward {
            lines.reverse();
        }
        lines
    })
}

/// Lists the unchanged line that comes before each of the commit's hunks, with the hunk's lines.
fn borders(commit: &Fingerprint, is_upward: bool) -> impl Iterator<Item = (Line, Vec<Line>)> {
    let borders = commit.files.iter().flat_map(move |changed| {
        changed.hunks.iter().map(move |hunk| {
            let [above, below] = hunk.borders;
            let text = if is_upward { below } else { above }?;
            Some(Line {
                file: changed.key,
                text,
            })
        })
    });
    let pairs = borders.zip(hunks(commit, is_upward));
    pairs.filter_map(|(border, lines)| Some((border?, lines)))
}

/// Lists each kept line of the hunk with the lines that come after it.
fn neighbours(
    hunk: &[Line],
    is_kept: impl Fn(&Line) -> bool,
) -> impl Iterator<Item = (Line, &[Line])> {
    let tails = (0..hunk.len()).filter_map(|at| hunk.get(at..)?.split_first());
    tails
        .filter(move |(line, _)| is_kept(line))
        .map(|(line, after)| (*line, after))
}
