//! Whether a target or a dependent is at a given place in a given version.
//!
//! A target is there as long as its name is. A dependent must also keep some of what its commit
//! wrote: an edit that has been overwritten relies on nothing any more.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::recorded::WrittenRegion;
use super::version::Version;
use crate::code::outline::{Outline, occurrences, segments, words};
use crate::code::syntax::lines::is_comment;
use crate::error::Result;
use crate::git::{CommitId, Hunk, ObjectId, Patch};
use crate::note::{Lines, Region};
use crate::read::span::Span;
use crate::read::written::{patch_of, written};

/// The percent of its words that an edit must keep to count as still there: inside a definition,
/// and outside any, where they are looked for in the whole file.
const KEPT_IN_DEFINITION: usize = 34;
const KEPT_IN_FILE: usize = 50;
/// A sample of this many words stands for a larger edit.
const MAX_WORDS: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    /// `None` is the whole file.
    pub anchor: Option<String>,
    /// Whether the anchor is the full name of a definition or key, which only that very name matches.
    pub is_exact: bool,
}

impl Place {
    pub fn exactly(file: &str, anchor: Option<&str>) -> Self {
        Self {
            is_exact: anchor.is_some(),
            ..Self::loosely(file, anchor)
        }
    }

    pub fn loosely(file: &str, anchor: Option<&str>) -> Self {
        Self {
            file: file.to_owned(),
            anchor: anchor.map(str::to_owned),
            is_exact: false,
        }
    }

    /// The last part of its name, which a file must hold to define it. An index in a list is none.
    pub fn word(&self) -> Option<&str> {
        let word = segments(self.anchor.as_deref()?).next_back()?;
        word.contains(char::is_alphabetic).then_some(word)
    }
}

/// What is looked for.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Sought {
    Target,
    /// With the words that its commit brought. A new definition needs none: it lives as long as
    /// its name.
    Dependent(Vec<String>),
}

/// A target in one version of its file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Snapshot {
    pub digest: String,
    pub lines: Span,
    pub value: String,
    /// The names from other files that its value is computed from.
    pub outside_names: Vec<String>,
}

impl Engine<'_> {
    pub fn holds(&self, version: &Version, place: &Place, sought: &Sought) -> Result<bool> {
        Ok(match sought {
            Sought::Target if place.anchor.is_none() => {
                self.files.blob(version, &place.file)?.is_some()
            }
            Sought::Target => self.snapshot(version, place)?.is_some(),
            Sought::Dependent(words) => self.dependent_lines(version, place, words)?.is_some(),
        })
    }

    /// Whether the place's file is there and holds its name as a word. This parses nothing.
    pub fn mentions(&self, version: &Version, place: &Place) -> Result<bool> {
        match (self.files.blob(version, &place.file)?, place.word()) {
            (Some(blob), Some(word)) => self.memo.get_or(("mentions", blob, word), || {
                Ok(occurrences(&self.files.text(blob)?, word).next().is_some())
            }),
            (blob, _) => Ok(blob.is_some()),
        }
    }

    pub fn snapshot(&self, version: &Version, place: &Place) -> Result<Option<Snapshot>> {
        self.in_file(version, place, "snapshot", |outline| {
            let is_named = |name: &String| outline.targets().iter().any(|it| it.name == *name);
            if place.is_exact && !place.anchor.as_ref().is_some_and(is_named) {
                return None;
            }
            let watched = outline.watch(place.anchor.as_deref())?;
            let (start, end) = watched.lines;
            Some(Snapshot {
                digest: watched.digest,
                lines: Span { start, end },
                value: watched.value,
                outside_names: watched.outside_names,
            })
        })
    }

    /// Where a dependent that brought these words is in the place's file, if it is there.
    pub fn dependent_lines(
        &self,
        version: &Version,
        place: &Place,
        brought: &[String],
    ) -> Result<Option<Span>> {
        self.in_file(version, place, ("dependent", brought), |outline| {
            let Some(name) = &place.anchor else {
                let is_kept = percent_kept(brought, outline.text.lines()) >= KEPT_IN_FILE;
                return is_kept.then(|| fullest_line(outline, brought));
            };
            let named = outline.definitions.iter().filter(|it| it.name == *name);
            let mut spans = named.map(|it| (it.start, it.end));
            let (start, end) = spans.find(|&(start, end)| {
                percent_kept(brought, outline.lines(start, end)) >= KEPT_IN_DEFINITION
            })?;
            Some(Span { start, end })
        })
    }

    /// The remembered answer to a question about the place's file. A missing file has none.
    fn in_file<T: Serialize + serde::de::DeserializeOwned>(
        &self,
        version: &Version,
        place: &Place,
        question: impl std::hash::Hash,
        answer: impl FnOnce(&Outline) -> Option<T>,
    ) -> Result<Option<T>> {
        let compute = |blob: ObjectId| Ok(answer(&*self.files.outline(&place.file, blob)?));
        match self.files.blob(version, &place.file)? {
            Some(blob) => self.memo.get_or((question, blob, place), || compute(blob)),
            None => Ok(None),
        }
    }

    /// The words that a commit brought to a region, apart from those of comments.
    pub fn words_brought(&self, commit: CommitId, region: &WrittenRegion) -> Result<Vec<String>> {
        self.memo.get_or(("brought", commit, region), || {
            let mut patch = patch_of(self.repo, commit, &region.file).unwrap_or_default();
            if region.is_added {
                // The reason speaks for these lines as if the commit had written them anew.
                let outline = self.files.outline_in(&Version::of(commit), &region.file)?;
                let text = outline.map(|it| it.text.clone()).unwrap_or_default();
                patch = Patch::between(Vec::new(), text).unwrap_or_default();
            }
            let (old, new) = (
                Vec::from_iter(patch.old.lines()),
                Vec::from_iter(patch.new.lines()),
            );
            let (start, end) = region.lines;
            let lines = Region {
                lines: Lines::new(start, end),
                ..Region::default()
            };
            let written = written(&patch, &new, &lines);
            let is_inside =
                |hunk: &&Hunk| hunk.new.start <= end as usize && start as usize <= hunk.new.end + 1;
            let inside = patch.hunks.iter().filter(is_inside);
            let replaced = inside.filter_map(|hunk| old.get(hunk.old.clone()));
            let replaced = words(replaced.flatten().copied());
            if region.name.is_some() && written.is_whole && replaced.is_empty() {
                return Ok(Vec::new());
            }
            let code = written.lines.into_iter();
            let code = words(code.filter(|line| !is_comment(&region.file, line)));
            let brought = code.difference(&replaced).filter_map(|it| it.to_str().ok());
            let brought: BTreeSet<&str> = brought.collect();
            let step = brought.len().div_ceil(MAX_WORDS).max(1);
            Ok(brought
                .into_iter()
                .step_by(step)
                .map(String::from)
                .collect())
        })
    }
}

/// The percent of the words that these lines hold. Of no words, all are kept.
pub fn percent_kept<'a>(
    brought: &[impl AsRef<[u8]>],
    lines: impl IntoIterator<Item = &'a [u8]>,
) -> usize {
    if brought.is_empty() {
        return 100;
    }
    let present: HashSet<&[u8]> = words(lines);
    let kept = brought.iter().filter(|it| present.contains(it.as_ref()));
    100 * kept.count() / brought.len()
}

/// The first line that holds as many of the words as any.
fn fullest_line(outline: &Outline, brought: &[String]) -> Span {
    let lines = (1..).zip(outline.text.lines());
    let fullest = lines.min_by_key(|(_, line)| 100 - percent_kept(brought, [*line]));
    let line = fullest.map_or(1, |(number, _)| number);
    Span {
        start: line,
        end: line,
    }
}
