//! Finds the new lines that stand where a source's lines stood, such as a reviewer's edits.
//!
//! Line numbers cannot be compared across bases, so a place is known by its neighbour: a telling
//! line that both commits add. If the source adds `a b c` and the target adds `a x y c`, where `x`
//! and `y` are new, then `x` follows `a` and `y` precedes `c` as `b` did, and both replace it. Each
//! neighbour vouches for no more lines than were lost beside it.

use std::collections::{HashMap, HashSet};

use super::counts::{Line, LineCounts};
use super::fingerprint::Fingerprint;

/// Returns those of the target's `novel` lines that replace some of `own`, which are lines of the
/// source that have been aligned to the target.
pub fn find(
    source: &Fingerprint,
    own: &LineCounts,
    target: &Fingerprint,
    novel: &LineCounts,
) -> LineCounts {
    let added_texts = |lines: LineCounts| -> HashSet<u64> {
        let added = lines.0.into_iter().filter(|(_, stats)| stats.is_added());
        added.map(|(line, _)| line.text).collect()
    };
    let kept = added_texts(target.lines.kept_from(own).telling());
    let lost = added_texts(own.without(&target.lines));
    let mut found = HashSet::new();
    for is_upward in [false, true] {
        // This holds, for each kept text, how many lost lines come directly after it.
        let mut gaps = HashMap::new();
        for hunk in hunks(source, is_upward) {
            for (text, after) in neighbours(&hunk, &kept) {
                let gap = after.iter().take_while(|line| lost.contains(&line.text));
                gaps.insert(text, gap.count());
            }
        }
        for hunk in hunks(target, is_upward) {
            for (text, after) in neighbours(&hunk, &kept) {
                let gap = after.iter().take(gaps.get(&text).copied().unwrap_or(0));
                found.extend(gap.copied().take_while(|line| novel.0.contains_key(line)));
            }
        }
    }
    novel.only(|line, stats| stats.is_added() && found.contains(line))
}

/// Returns the lines that stand in the place of the `removed` ones, where the commit also moves the
/// code around them to another file. Here the neighbours are the telling lines that it moves.
pub fn across_move(commit: &Fingerprint, removed: &LineCounts) -> HashSet<Line> {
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
            for (text, after) in neighbours(&hunk, &moved) {
                if gap(after).iter().any(|line| removed.0.contains_key(line)) {
                    anchors.insert(text);
                }
            }
        }
        for hunk in hunks(commit, is_upward) {
            found.extend(neighbours(&hunk, &anchors).flat_map(|(_, after)| gap(after)));
        }
    }
    found.retain(|line| !commit.moved.contains(&line.text));
    found
}

/// Lists the lines of each of the commit's hunks, last line first if `is_upward`.
fn hunks(commit: &Fingerprint, is_upward: bool) -> impl Iterator<Item = Vec<Line>> {
    commit.files.iter().flat_map(move |file| {
        file.hunks.iter().map(move |hunk| {
            let file = file.key;
            let mut lines: Vec<Line> = hunk.texts.iter().map(|&text| Line { file, text }).collect();
            if is_upward {
                lines.reverse();
            }
            lines
        })
    })
}

/// Lists each kept text of the hunk with the lines that come after it.
fn neighbours<'a>(
    hunk: &'a [Line],
    kept: &HashSet<u64>,
) -> impl Iterator<Item = (u64, &'a [Line])> {
    let tails = (0..hunk.len()).filter_map(|at| hunk.get(at..)?.split_first());
    tails
        .filter(|(line, _)| kept.contains(&line.text))
        .map(|(line, after)| (line.text, after))
}
