//! Finding a commit's lines where blame has lost them: moved, reformatted, or slightly edited.
//!
//! Git's own `-M` and `-C` make blame 3 to 13 times slower. Only commits with
//! something to say are worth following, so we compare just their lines with the file.

use std::collections::{BTreeSet, HashMap};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::written::{patch_of, written};
use crate::code::outline::{Outline, squeeze, words};
use crate::code::syntax::short_name;
use crate::git::{CommitId, Repo};
use crate::note::Region;

/// Fewer characters than this may be the same by chance.
const DISTINCTIVE: usize = 16;

/// What is left of a commit in the committed file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Trace {
    pub lines: BTreeSet<u32>,
    /// Definitions that it introduced or shaped, though none of their lines is still its own.
    pub definitions: BTreeSet<String>,
}

impl Trace {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.definitions.is_empty()
    }
}

pub struct Tracer<'a> {
    outline: &'a Outline,
    /// Each line that the file has just once.
    unique: HashMap<String, Option<u32>>,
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

    /// What is left of a commit's regions in one file. `is_other_file` asks for a closer likeness.
    pub fn trace_commit(
        &self,
        repo: &Repo,
        commit: CommitId,
        regions: &[Region],
        is_other_file: bool,
    ) -> Option<Trace> {
        let patch = &patch_of(repo, commit, &regions.first()?.file)?;
        let mut trace = Trace::default();
        let last = patch.hunks.last().map_or(0, |hunk| hunk.new.end);
        let lines: Vec<&[u8]> = patch.new.lines().take(last).collect();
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
                let is_alike = || {
                    let (ours, theirs) = (words(written.lines.iter().copied()), words(text()));
                    let shared = ours.intersection(&theirs).count();
                    if is_other_file {
                        5 * shared >= 4 * ours.len()
                    } else {
                        3 * shared >= 2 * ours.len()
                    }
                };
                let is_reformatted = || {
                    let now: String = text().map(squeeze).collect();
                    bare.iter().map(String::len).sum::<usize>() >= DISTINCTIVE
                        && bare.iter().all(|line| now.contains(line))
                };
                written.is_whole && is_alike() || is_reformatted()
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
        Some(trace)
    }
}
