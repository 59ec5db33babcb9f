//! Aligns all the commits of a run to the squash that may have been made from them.
//!
//! Aligned one by one, a line that one commit writes and the next removes could end up in two
//! files, and would then no longer cancel out.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use super::alignment::{Alignment, tie_by_authorship};
use super::counts::{Line, LineCounts, LineStats, hash};
use super::fingerprint::Fingerprint;
use super::moves::Moves;
use crate::git::{CommitId, Repo};

impl Alignment {
    /// Aligns each commit of a run, such that the results still add up.
    ///
    /// A line moves in all of the commits or in none, and never to a file that the run itself took
    /// it to. A removal may go to the file in which the run wrote the line.
    pub fn of_run(repo: &Repo, run: &[Rc<Fingerprint>], target: &Fingerprint) -> Vec<LineCounts> {
        let (mut renamed, mut moves) = (Vec::new(), Moves::new());
        for source in run {
            let mut alignment =
                Self::between(repo, source, target, tie_by_authorship(source, target));
            moves.extend(alignment.moves.drain());
            let mut lines = alignment.apply(&source.lines);
            lines.add(&renames_shown_as_moves(source, target));
            renamed.push(lines);
        }
        if spans_a_merge(repo, run) {
            for (line, file) in moves_by_merges(run, &renamed, target) {
                moves.entry(line).or_insert(file);
            }
        }
        moves.retain(|line, &mut file| {
            let there = Line { file, ..*line };
            let counts = |line: Line| {
                renamed
                    .iter()
                    .filter_map(move |it| Some(it.0.get(&line)?.count))
            };
            let cancels =
                || counts(*line).sum::<i32>().signum() * counts(there).sum::<i32>().signum() < 0;
            !target.lines.0.contains_key(line) && (counts(there).next().is_none() || cancels())
        });
        if moves.is_empty() {
            return renamed;
        }
        let shared = Self {
            moves,
            ..Self::default()
        };
        renamed.iter().map(|lines| shared.apply(lines)).collect()
    }
}

/// Returns the lines that the target moves where the source renames their file. A file that has
/// also grown much in a squash no longer passes for renamed, but for deleted and added.
fn renames_shown_as_moves(source: &Fingerprint, target: &Fingerprint) -> LineCounts {
    let mut lines = LineCounts::default();
    for file in source.files.iter().filter(|file| file.is_renamed()) {
        let old = target.file(hash(&file.change.old_path));
        let Some(old) = old.filter(|old| old.change.new.is_none()) else {
            continue;
        };
        for (line, stats) in target.lines.0.iter().filter(|(it, _)| it.file == old.key) {
            let there = Line {
                file: file.key,
                ..*line
            };
            let added = LineStats {
                count: -stats.count,
                ..*stats
            };
            if target.lines.agrees(&there, &added) {
                lines.put(*line, *stats);
                lines.put(there, added);
            }
        }
    }
    lines
}

/// Whether a merge stands between two commits of the run, which holds none itself.
fn spans_a_merge(repo: &Repo, run: &[Rc<Fingerprint>]) -> bool {
    let is_merge = |id: &CommitId| repo.commit(*id).is_ok_and(|it| it.parents.len() > 1);
    run.iter().zip(run.iter().skip(1)).any(|(previous, next)| {
        let mut parents = next.commit.parents.iter();
        parents.any(|parent| *parent != previous.commit.id && is_merge(parent))
    })
}

/// Finds the lines that a run writes in one file and later removes from another. One of its merges
/// must have moved them in between, and with them the rest of what their commit wrote there.
fn moves_by_merges(run: &[Rc<Fingerprint>], renamed: &[LineCounts], target: &Fingerprint) -> Moves {
    let (mut moves, mut written) = (Moves::new(), HashMap::new());
    let mut routes = BTreeSet::new();
    for (at, (source, lines)) in run.iter().zip(renamed).enumerate() {
        for (line, stats) in &lines.0 {
            if stats.is_weak
                || source.moved.contains(&line.text)
                || target.lines.agrees(line, stats)
            {
                continue;
            }
            if stats.is_added() {
                written.insert(line.text, (*line, at));
            } else if let Some((first, writer)) = written.remove(&line.text)
                && first != *line
            {
                moves.insert(first, line.file);
                routes.insert((writer, first.file, line.file));
            }
        }
    }
    for (writer, old_file, file) in routes {
        let lines = renamed.get(writer).into_iter().flat_map(|lines| &lines.0);
        for (line, _) in lines.filter(|(line, stats)| line.file == old_file && stats.is_added()) {
            moves.entry(*line).or_insert(file);
        }
    }
    moves
}
