//! Finds the notes of definitions that came here from other files.
//!
//! The history of a whole file looks into other files only as far as that is cheap. The index
//! knows which notes name a definition, in whatever file, so those are always found.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::span::{NamedSpan, Span};
use super::written::{Written, patch_of, written};
use crate::code::outline::{Outline, is_named, squeeze, words};
use crate::error::Result;
use crate::git::{CommitId, MAX_FILE_BYTES, ObjectId};
use crate::note::Region;
use crate::store::index::Key;
use crate::sys::cache;

/// How many of the notes that name a definition are looked at.
const MAX_NOTES_PER_NAME: usize = 20;
/// A definition that keeps this share of its words is the same one. A namesake keeps far fewer.
const MIN_PERCENT_OF_WORDS_KEPT: usize = 80;
/// Fewer characters than this may be the same by chance.
const MIN_DISTINCTIVE_BYTES: usize = 16;

/// A commit whose note is about a definition that is now on these lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MovedNote {
    pub commit: CommitId,
    /// The file that the definition was in.
    pub path: String,
    pub span: Span,
}

#[derive(Default, Serialize, Deserialize)]
pub struct MovedNotes {
    pub found: Vec<MovedNote>,
    /// A key for each region that turned out to be a namesake's. It stands for all that the verdict
    /// depends on, so a later read need not look again.
    namesakes: BTreeSet<u64>,
}

/// A file that a note's region is in, as the tip has it.
struct Home {
    blob: Option<ObjectId>,
    text: OnceCell<Vec<u8>>,
    outline: OnceCell<Option<Outline>>,
}

impl Reader<'_> {
    /// Commits that `is_known` picks are behind the lines already, and are passed over. `earlier`
    /// is the last result for this file.
    pub fn moved_notes(
        &self,
        (path, text): (&str, &[u8]),
        definitions: &[&NamedSpan],
        is_known: impl Fn(CommitId) -> bool,
        earlier: &MovedNotes,
    ) -> Result<MovedNotes> {
        let index = self.index()?;
        let commits: BTreeSet<CommitId> = (definitions.iter())
            .flat_map(|it| index.find(Key::Definition(&it.name), MAX_NOTES_PER_NAME))
            .filter(|commit| !is_known(*commit))
            .collect();
        let tree = self.repo.commit(self.tip)?.tree;
        let lines: Vec<&[u8]> = text.lines().collect();
        let (mut homes, mut moved) = (BTreeMap::new(), MovedNotes::default());
        for commit in commits {
            let regions = self.notes.get(commit).ok().flatten().map(|it| it.regions);
            for region in regions.iter().flatten().filter(|it| it.file != path) {
                let name = &region.ast_anchor.name;
                let Some(now) = definitions.iter().find(|it| it.name == *name) else {
                    continue;
                };
                let here = lines.get(now.span.start as usize - 1..now.span.end as usize);
                let home = homes.entry(region.file.clone()).or_insert_with(|| Home {
                    blob: self.repo.entry(tree, &region.file),
                    text: OnceCell::new(),
                    outline: OnceCell::new(),
                });
                let key = cache::key((
                    commit,
                    &region.file,
                    name,
                    region.lines.start,
                    home.blob,
                    here,
                ));
                if earlier.namesakes.contains(&key)
                    || !self.has_moved((commit, region), (tree, home), here.unwrap_or_default())
                {
                    moved.namesakes.insert(key);
                // The first question about ancestry lists the whole history, so it comes last.
                } else if self.is_in_history(commit) {
                    moved.found.push(MovedNote {
                        commit,
                        path: region.file.clone(),
                        span: now.span,
                    });
                }
            }
        }
        Ok(moved)
    }

    /// Whether a commit's region has left its home in `tree`, and is on the lines `here`. Most
    /// have not, so the cheapest ways to rule that out come first.
    fn has_moved(
        &self,
        (commit, region): (CommitId, &Region),
        (tree, home): (ObjectId, &Home),
        here: &[&[u8]],
    ) -> bool {
        let repo = self.repo;
        let then = repo
            .commit(commit)
            .map(|it| repo.entry(it.tree, &region.file));
        if then.is_ok_and(|blob| blob == home.blob) {
            return false;
        }
        let Some(patch) = patch_of(repo, commit, &region.file) else {
            return false;
        };
        let written = written(&patch, &Vec::from_iter(patch.new.lines()), region);
        let load = || {
            home.blob
                .and_then(|blob| repo.blob(blob, MAX_FILE_BYTES).ok()?)
        };
        let is_still_home = || {
            let text = home.text.get_or_init(|| load().unwrap_or_default());
            let kept = HashSet::<&[u8]>::from_iter(text.lines());
            written.lines.iter().all(|line| kept.contains(line))
        };
        let is_defined_at_home = || {
            let parse = || Outline::in_tree(repo, tree, &region.file);
            let left_there = home.outline.get_or_init(parse).iter();
            let mut left_there = left_there.flat_map(|it| &it.definitions);
            left_there.any(|it| it.kind != "impl" && is_named(&it.name, &region.ast_anchor.name))
        };
        survives(&written, here) && !is_still_home() && !is_defined_at_home()
    }
}

/// Whether what a commit wrote is still in these lines, perhaps reformatted or slightly edited.
fn survives(written: &Written<'_>, now: &[&[u8]]) -> bool {
    let (then, kept) = (
        words(written.lines.iter().copied()),
        words(now.iter().copied()),
    );
    let is_alike = 100 * then.intersection(&kept).count() >= MIN_PERCENT_OF_WORDS_KEPT * then.len();
    let all: String = now.iter().map(|line| squeeze(line)).collect();
    let still_there = written.lines.iter().map(|line| squeeze(line));
    let still_there: usize = (still_there.filter(|line| all.contains(line)))
        .map(|line| line.len())
        .sum();
    is_alike && written.is_whole || !written.is_whole && still_there >= MIN_DISTINCTIVE_BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_kept(then: &str, is_whole: bool, now: &str) -> bool {
        let lines = then.as_bytes().lines().collect();
        survives(
            &Written { lines, is_whole },
            &Vec::from_iter(now.as_bytes().lines()),
        )
    }

    #[test]
    fn a_definition_survives_a_reformatting_but_is_not_its_namesake() {
        let then = "fn render(page) {\n  draw(page, margin, font);\n}";
        assert!(is_kept(
            then,
            true,
            "fn render(page) { draw(\npage,\nmargin,\nfont) }"
        ));
        assert!(!is_kept(
            then,
            true,
            "fn render(page) { print(everything) }"
        ));
    }

    #[test]
    fn an_edit_survives_as_long_as_a_distinctive_line_of_it() {
        let now = "fn send() {\n    wait(\n    BACKOFF_SECONDS);\n    a = 1;\n}";
        assert!(is_kept("wait(BACKOFF_SECONDS);", false, now));
        assert!(!is_kept("a = 1;", false, now));
    }
}
