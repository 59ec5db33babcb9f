//! Finding a commit's lines where blame has lost them: moved, reformatted, or slightly edited.
//!
//! Git's own `-M` and `-C` make blame 3 to 13 times slower. Only commits with
//! something to say are worth following, so we compare just their lines with the file.

use std::collections::{BTreeSet, HashMap};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::git::{Change, CommitId, Patch, Repo, Status};
use crate::note::Region;
use crate::regions::outline::{Outline, squeeze, words};
use crate::syntax::short_name;

/// Fewer characters than this may be the same by chance.
const DISTINCTIVE: usize = 16;

/// What is left of a commit in the committed file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    pub lines: BTreeSet<u32>,
    /// Definitions that it introduced or shaped, though none of their lines is still its own.
    pub definitions: BTreeSet<String>,
}

/// The lines that a commit wrote in one region.
pub struct Written<'a> {
    pub lines: Vec<&'a [u8]>,
    pub is_whole: bool,
}

pub struct Tracer<'a> {
    outline: &'a Outline,
    /// Each line that the file has just once.
    unique: HashMap<String, Option<u32>>,
}

/// What the commit did to one file, which it knew by this name.
pub fn patch_of(repo: &Repo, commit: CommitId, path: &str) -> Option<Patch> {
    let commit = repo.commit(commit).ok()?;
    let parent = commit
        .parents
        .first()
        .map(|parent| repo.commit(*parent))
        .transpose()
        .ok()?;
    let (old, new) = (
        parent.and_then(|parent| repo.entry(parent.tree, path)),
        repo.entry(commit.tree, path),
    );
    let change = match old {
        Some(_) => Change {
            status: Status::Modified,
            path: path.to_owned(),
            old_path: path.to_owned(),
            old,
            new,
            is_submodule: false,
        },
        // It may be a rename, whose lines are not the commit's own.
        None => repo
            .changes(&commit)
            .ok()??
            .into_iter()
            .find(|change| change.path == path)?,
    };
    repo.patch(&change).ok()?
}

pub fn written<'a>(patch: &Patch, lines: &[&'a [u8]], region: &Region) -> Written<'a> {
    let (start, end) = (
        (region.lines.start as usize).saturating_sub(1),
        region.lines.end as usize,
    );
    let parts = patch
        .hunks
        .iter()
        .filter_map(|hunk| lines.get(hunk.new.start.max(start)..hunk.new.end.min(end)));
    let own: Vec<&[u8]> = parts.flatten().copied().collect();
    // A diff may pair a new definition's closing line with an old one's.
    Written {
        is_whole: !own.is_empty() && 5 * own.len() >= 4 * end.saturating_sub(start),
        lines: own,
    }
}

impl<'a> Tracer<'a> {
    pub fn new(outline: &'a Outline) -> Self {
        let mut unique = HashMap::new();
        for (number, line) in (1..).zip(outline.text.lines()) {
            unique
                .entry(squeeze(line))
                .and_modify(|place| *place = None)
                .or_insert(Some(number));
        }
        Self { outline, unique }
    }

    /// Adds what is left of these regions, which the patch made. `is_other_file` asks for a closer likeness.
    pub fn trace(
        &self,
        patch: &Patch,
        regions: &[&Region],
        is_other_file: bool,
        trace: &mut Trace,
    ) {
        let lines: Vec<&[u8]> = patch.new.lines().collect();
        for region in regions {
            let written = written(patch, &lines, region);
            let bare: Vec<String> = written.lines.iter().map(|line| squeeze(line)).collect();
            let kept: Vec<(&String, u32)> = bare
                .iter()
                .filter_map(|line| Some((line, (*self.unique.get(line)?)?)))
                .collect();
            let name = &region.ast_anchor.name;
            let mut same_name = self.outline.named(name);
            if same_name.is_empty() {
                same_name = self.outline.named(short_name(name));
            }
            let survivor = same_name.into_iter().find(|now| {
                let text = || self.outline.lines(now.start, now.end);
                let (ours, theirs) = (words(written.lines.iter().copied()), words(text()));
                let shared = ours.intersection(&theirs).count();
                let is_alike = if is_other_file {
                    5 * shared >= 4 * ours.len()
                } else {
                    3 * shared >= 2 * ours.len()
                };
                let is_reformatted = || {
                    let now: String = text().map(squeeze).collect();
                    bare.iter().map(String::len).sum::<usize>() >= DISTINCTIVE
                        && bare.iter().all(|line| now.contains(line))
                };
                written.is_whole && is_alike || is_reformatted()
            });
            let is_placed = |line: &u32| {
                survivor.map_or(!is_other_file, |now| (now.start..=now.end).contains(line))
            };
            let kept: Vec<_> = kept
                .into_iter()
                .filter(|(_, line)| is_placed(line))
                .collect();
            match survivor {
                Some(now) if written.is_whole || kept.is_empty() => {
                    _ = trace.definitions.insert(now.name.clone())
                }
                // A signature alone outlives a total rewrite.
                None if written.is_whole && 3 * kept.len() < bare.len() => {}
                _ if kept.iter().map(|(line, _)| line.len()).sum::<usize>() >= DISTINCTIVE => {
                    trace.lines.extend(kept.iter().map(|(_, line)| line))
                }
                _ => {}
            }
        }
    }
}
