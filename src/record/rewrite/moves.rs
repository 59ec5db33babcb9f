//! Finds the lines that the source has in one file and the target has in another.
//!
//! A line is missing when the target lacks it in the source's file. It is found when the target
//! has the same text in another file, where the source does not. A few found lines may be chance,
//! such as a licence header, so each file's lines are judged together.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};

use super::counts::{FileKey, Line, LineCounts, LineStats};
use super::likeness::{DISTINCTIVE_LINES, HALF, OVER_HALF};

/// This separates moved code from one setting that two commits make in different files.
const MIN_MOVED_LINES: usize = 2;

/// Maps each line that moved to the file that it went to.
pub type Moves = HashMap<Line, FileKey>;

/// What ties two commits together, apart from their lines. The closer the tie, the fewer lines
/// have to show a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    Unrelated,
    /// The source edits a file that the target lacks, so its code can only be in another.
    FileIsGone,
    /// They have the same author and author date.
    SameAuthorship,
    /// Git vouches that the target is an amend of the source.
    Amend,
}

/// Finds the moves from `source` to `target`.
pub fn find(source: &LineCounts, target: &LineCounts, tie: Tie) -> Moves {
    let mut missing: HashMap<FileKey, Vec<(Line, LineStats)>> = HashMap::new();
    for (line, stats) in &source.0 {
        if !target.agrees(line, stats) {
            missing.entry(line.file).or_default().push((*line, *stats));
        }
    }
    if missing.is_empty() {
        return Moves::new();
    }
    let unmatched = UnmatchedLines::new(source, target, tie);
    let routes = LazyCell::new(|| routes(target));
    let mut moves = Moves::new();
    for (file, lines) in &missing {
        let found = unmatched.moves_of(*file, lines, tie);
        if found.is_empty()
            && unmatched.is_vacated(*file, tie)
            && let Some(destinations) = routes.get(file)
        {
            moves.extend(moves_along(lines, destinations, target));
        }
        moves.extend(found);
    }
    moves
}

/// Maps each file that the change takes code from to the files that it puts the code in.
fn routes(change: &LineCounts) -> HashMap<FileKey, HashSet<FileKey>> {
    let telling = change.telling().0.into_iter();
    let (added, removed): (Vec<_>, Vec<_>) = telling.partition(|(_, stats)| stats.is_added());
    let origins: HashMap<u64, FileKey> = removed
        .iter()
        .map(|(line, _)| (line.text, line.file))
        .collect();
    let mut routes = HashMap::<_, HashSet<_>>::new();
    for (line, _) in added {
        if let Some(origin) = origins.get(&line.text) {
            routes.entry(*origin).or_default().insert(line.file);
        }
    }
    routes
}

/// Follows missing lines to where the target takes the code around them. An amend may edit their
/// only telling line on the way, so here weak lines count too.
fn moves_along(
    missing: &[(Line, LineStats)],
    destinations: &HashSet<FileKey>,
    target: &LineCounts,
) -> Moves {
    let count = |&file: &FileKey| {
        let is_there = |(line, stats): &&(Line, LineStats)| {
            stats.is_added() && target.agrees(&Line { file, ..*line }, stats)
        };
        (missing.iter().filter(is_there).count(), file)
    };
    let best = destinations.iter().map(count).max();
    let best = best.filter(|(count, _)| OVER_HALF.is_met(*count, missing.len()));
    let moves = |(_, file)| missing.iter().map(move |(line, _)| (*line, file));
    best.into_iter().flat_map(moves).collect()
}

/// The target's lines that the source lacks in the same file.
#[derive(Default)]
struct UnmatchedLines {
    /// The files that have each text, by the text and whether it is added.
    files: HashMap<(u64, bool), Vec<FileKey>>,
    /// The texts that each file adds and that are telling on either side, apart from other code
    /// that the target only moves there.
    additions: HashMap<FileKey, HashSet<u64>>,
    /// The texts, and whether they are added, that are telling in one of those files.
    telling: HashSet<(u64, bool)>,
    /// The texts that the source takes from one file to another, also if it writes them once more.
    source_moves: HashSet<u64>,
    /// The files that it takes them from, each with those that it puts them in.
    source_routes: HashMap<FileKey, HashSet<FileKey>>,
}

impl UnmatchedLines {
    fn new(source: &LineCounts, target: &LineCounts, tie: Tie) -> Self {
        // This says, for each of the source's texts, whether it is weak wherever it stands.
        let mut texts: HashMap<u64, bool> = HashMap::new();
        for (line, stats) in &source.0 {
            *texts.entry(line.text).or_insert(true) &= stats.is_weak;
        }
        let signed = source.texts();
        let both_ways = signed
            .iter()
            .filter(|(text, is_added)| signed.contains(&(*text, !is_added)));
        let mut unmatched = Self {
            source_moves: both_ways.map(|(text, _)| *text).collect(),
            source_routes: routes(source),
            ..Self::default()
        };
        let target_moves = target.moved_texts();
        for (line, stats) in &target.0 {
            // An amend that adds a line more often may have brought it from another file.
            let has_grown = || {
                source
                    .0
                    .get(line)
                    .is_some_and(|old| stats.count > old.count.max(0))
            };
            if source.agrees(line, stats) && !(tie == Tie::Amend && has_grown()) {
                continue;
            }
            let is_weak_in_source = texts.get(&line.text);
            if is_weak_in_source.is_some() {
                let files = unmatched.files.entry((line.text, stats.is_added()));
                files.or_default().push(line.file);
                if !stats.is_weak {
                    unmatched.telling.insert((line.text, stats.is_added()));
                }
            }
            let is_other_code_moved =
                is_weak_in_source.is_none() && target_moves.contains(&line.text);
            if stats.is_added()
                && !is_other_code_moved
                && (!stats.is_weak || is_weak_in_source == Some(&false))
            {
                let additions = unmatched.additions.entry(line.file).or_default();
                additions.insert(line.text);
            }
        }
        unmatched
    }

    /// Whether an amend writes nothing new in this file.
    fn is_vacated(&self, file: FileKey, tie: Tie) -> bool {
        tie == Tie::Amend && !self.additions.contains_key(&file)
    }

    fn files_with(&self, line: &Line, stats: &LineStats) -> &[FileKey] {
        let files = self.files.get(&(line.text, stats.is_added()));
        files.map_or(&[], Vec::as_slice)
    }

    /// Decides where the missing lines of one file went. Each line votes for the files that have
    /// it.
    fn moves_of(&self, old_file: FileKey, missing: &[(Line, LineStats)], tie: Tie) -> Moves {
        let are_related = tie != Tie::Unrelated;
        // A line that was repeated in its old file may be telling in its new one.
        let is_telling = |(line, stats): &&(Line, LineStats)| {
            !stats.is_weak || are_related && self.telling.contains(&(line.text, stats.is_added()))
        };
        let telling = || missing.iter().filter(is_telling);
        // Added lines are what a change wrote, so they decide where there are any.
        let adds = telling().any(|(_, stats)| stats.is_added());
        let deciding = || telling().filter(|(_, stats)| stats.is_added() == adds);
        let is_found =
            |(line, stats): &&(Line, LineStats)| !self.files_with(line, stats).is_empty();
        let mut votes: HashMap<FileKey, usize> = HashMap::new();
        for file in deciding().flat_map(|(line, stats)| self.files_with(line, stats)) {
            *votes.entry(*file).or_default() += 1;
        }
        let found = deciding().filter(is_found).count();
        // Half of the lines could be stock lines of other work. But if an amend leaves nothing in
        // their place, the other half is likelier to have been edited on the way.
        let is_vacated = adds && self.is_vacated(old_file, tie);
        let enough = if is_vacated { HALF } else { OVER_HALF };
        // If the source itself moved code here, the target may have its edits without that move.
        let written = || deciding().filter(|(line, _)| !self.source_moves.contains(&line.text));
        let is_most = (enough.is_met(found, deciding().count())
            || enough.is_met(written().filter(is_found).count(), written().count()))
            && (are_related || telling().filter(is_found).count() >= MIN_MOVED_LINES);
        // Code that copies its neighbour may have one telling line, which is enough if all moved.
        // So is a file that gains no other, between related commits or where a move is undone.
        let is_way_back =
            |file| (self.source_routes.get(&file)).is_some_and(|to| to.contains(&old_file));
        let has_whole_piece = |file: &FileKey, fills_the_file: bool| {
            let is_there =
                |(line, stats): &&(Line, LineStats)| self.files_with(line, stats).contains(file);
            let there = missing.iter().filter(is_there).count();
            there >= DISTINCTIVE_LINES
                && (there == missing.len() || fills_the_file && (are_related || is_way_back(*file)))
        };
        let added = missing.iter().filter(|(_, stats)| stats.is_added());
        let added: HashSet<u64> = added.map(|(line, _)| line.text).collect();
        votes.retain(|file, count| {
            let fills_the_file =
                adds && (self.additions.get(file)).is_some_and(|texts| texts.is_subset(&added));
            is_most
                || has_whole_piece(file, fills_the_file)
                || are_related && *count >= DISTINCTIVE_LINES
                || fills_the_file && *count >= MIN_MOVED_LINES
        });
        let rank = |file: &FileKey| Some((*votes.get(file)?, *file));
        // Lines that were edited on the way go where most of their neighbours went.
        let main = votes.keys().filter_map(rank).max().filter(|_| is_most);
        let destination = |(line, stats): &(Line, LineStats)| {
            let best = self.files_with(line, stats).iter().filter_map(rank).max();
            Some((*line, best.or(main)?.1))
        };
        missing.iter().filter_map(destination).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_map;
    use proptest::prelude::*;

    use super::Tie::{Amend, SameAuthorship, Unrelated};
    use super::*;

    /// Makes the counts of a change that adds these texts to these files.
    fn adding(files: &[(FileKey, &[u64])]) -> LineCounts {
        let mut lines = LineCounts::default();
        for &(file, texts) in files {
            for &text in texts {
                lines.put(Line { file, text }, LineStats::new(1, false));
            }
        }
        lines
    }

    fn destinations(source: &LineCounts, target: &LineCounts, tie: Tie) -> Vec<(u64, u64)> {
        let moves = find(source, target, tie).into_iter();
        let mut found: Vec<_> = moves.map(|(line, file)| (line.text, file)).collect();
        found.sort();
        found
    }

    #[test]
    fn an_edited_line_moves_with_its_neighbours() {
        let (source, target) = (adding(&[(1, &[1, 2, 3])]), adding(&[(2, &[1, 2, 9])]));
        assert_eq!(
            destinations(&source, &target, Unrelated),
            [(1, 2), (2, 2), (3, 2)]
        );
    }

    #[test]
    fn half_of_the_lines_show_a_move_only_in_an_amend_that_leaves_nothing_in_their_place() {
        let (source, target) = (adding(&[(1, &[1, 2])]), adding(&[(2, &[9, 2])]));
        assert_eq!(destinations(&source, &target, Amend), [(1, 2), (2, 2)]);
        assert_eq!(destinations(&source, &target, SameAuthorship), []);
        let reworked = adding(&[(1, &[8]), (2, &[9, 2])]);
        assert_eq!(destinations(&source, &reworked, Amend), []);
    }

    #[test]
    fn an_amend_can_move_lines_to_a_file_that_has_them_already() {
        let source = adding(&[(1, &[1, 2, 3]), (2, &[2, 3])]);
        let target = adding(&[(2, &[9, 2, 3, 2, 3])]);
        assert_eq!(
            destinations(&source, &target, Amend),
            [(1, 2), (2, 2), (3, 2)]
        );
    }

    #[test]
    fn a_file_can_be_split_in_several() {
        let source = adding(&[(1, &[1, 2, 3])]);
        let target = adding(&[(1, &[1]), (2, &[2]), (3, &[3])]);
        assert_eq!(destinations(&source, &target, Unrelated), [(2, 2), (3, 3)]);
    }

    #[test]
    fn a_shared_header_is_no_move() {
        let source = adding(&[(1, &[1, 2, 3, 4, 5, 6, 7])]);
        let target = adding(&[(2, &[1, 2, 3, 9])]);
        assert_eq!(destinations(&source, &target, Unrelated), []);
    }

    #[test]
    fn lines_that_repeat_in_their_new_file_do_not_fill_it() {
        let (source, mut target) = (adding(&[(1, &[1, 2, 3, 4])]), adding(&[(2, &[8, 9])]));
        for text in [1, 2] {
            target.put(Line { file: 2, text }, LineStats::new(1, true));
        }
        assert_eq!(destinations(&source, &target, SameAuthorship), []);
    }

    #[test]
    fn a_line_that_was_repeated_in_its_old_file_still_shows_a_move() {
        let (mut source, target) = (adding(&[(1, &[1, 2])]), adding(&[(2, &[9, 2, 3])]));
        source.put(Line { file: 1, text: 3 }, LineStats::new(1, true));
        assert_eq!(destinations(&source, &target, Unrelated), []);
        assert_eq!(
            destinations(&source, &target, SameAuthorship),
            [(1, 2), (2, 2), (3, 2)]
        );
    }

    #[test]
    fn one_line_moves_only_between_related_commits() {
        let (source, target) = (adding(&[(1, &[1])]), adding(&[(2, &[1])]));
        assert_eq!(destinations(&source, &target, Unrelated), []);
        assert_eq!(destinations(&source, &target, SameAuthorship), [(1, 2)]);
    }

    #[test]
    fn a_line_that_the_source_has_in_both_files_has_not_moved() {
        let source = adding(&[(1, &[1, 2]), (2, &[1, 2])]);
        assert_eq!(
            destinations(&source, &adding(&[(2, &[1, 2])]), SameAuthorship),
            []
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn related_commits_find_every_line_wherever_it_went(places in btree_map(0..40u64, (0..4u64, 0..4u64), 0..20)) {
            let (mut source, mut target) = (LineCounts::default(), LineCounts::default());
            for (&text, &(from, to)) in &places {
                source.put(Line { file: from, text }, LineStats::new(1, false));
                target.put(Line { file: to, text }, LineStats::new(1, false));
            }
            let moves = find(&source, &target, SameAuthorship);
            for (&text, &(from, to)) in &places {
                prop_assert_eq!(moves.get(&Line { file: from, text }), (from != to).then_some(&to));
            }
        }
    }
}
