//! Finds the notes of definitions that came here from other files.
//!
//! The history of a whole file looks into other files only as far as that is cheap. The index
//! knows which notes name a definition, in whatever file, so those are always found.

use std::collections::{BTreeMap, BTreeSet};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::span::{NamedSpan, Span};
use super::written::{Written, patch_of, written};
use crate::code::outline::{Outline, is_named, squeeze, words};
use crate::error::Result;
use crate::git::CommitId;
use crate::store::index::Key;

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

impl Reader<'_> {
    /// Commits that `is_known` picks are behind the lines already, and are passed over.
    pub fn moved_notes(
        &self,
        (path, text): (&str, &[u8]),
        definitions: &[&NamedSpan],
        is_known: impl Fn(CommitId) -> bool,
    ) -> Result<Vec<MovedNote>> {
        let commits: BTreeSet<CommitId> = (definitions.iter())
            .flat_map(|it| {
                self.index
                    .find(Key::Definition(&it.name), MAX_NOTES_PER_NAME)
            })
            .filter(|commit| !is_known(*commit))
            .collect();
        let tree = self.repo.commit(self.tip)?.tree;
        let lines: Vec<&[u8]> = text.lines().collect();
        let (mut homes, mut found) = (BTreeMap::new(), Vec::new());
        for commit in commits {
            let regions = self.note_in_history(commit).map(|note| note.regions);
            let mut patches = BTreeMap::new();
            for region in regions.iter().flatten().filter(|it| it.file != path) {
                let name = &region.ast_anchor.name;
                let Some(now) = definitions.iter().find(|it| it.name == *name) else {
                    continue;
                };
                let patch = (patches.entry(&region.file))
                    .or_insert_with(|| patch_of(self.repo, commit, &region.file));
                let Some(patch) = patch else {
                    continue;
                };
                let then: Vec<&[u8]> = patch.new.lines().collect();
                let here = lines.get(now.span.start as usize - 1..now.span.end as usize);
                // Most are namesakes, and this rules them out without parsing their file.
                if !survives(&written(patch, &then, region), here.unwrap_or_default()) {
                    continue;
                }
                let home = (homes.entry(region.file.clone()))
                    .or_insert_with(|| Outline::in_tree(self.repo, tree, &region.file));
                let mut left_there = home.iter().flat_map(|it| &it.definitions);
                if !left_there.any(|it| it.kind != "impl" && is_named(&it.name, name)) {
                    found.push(MovedNote {
                        commit,
                        path: region.file.clone(),
                        span: now.span,
                    });
                }
            }
        }
        Ok(found)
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
