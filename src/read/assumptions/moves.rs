//! Where a target or a dependent went, in a change after which it is no longer in its place.
//!
//! Its file may have been renamed, it may have moved to another file, or it may have a new name.
//! Only what the change brought is a candidate, so an old namesake elsewhere is never taken for it.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::engine::Engine;
use super::presence::{Place, Sought, percent_kept};
use super::version::{FileChange, Version};
use crate::code::outline::{Outline, occurrences, words};
use crate::code::syntax::{Definition, short_name};
use crate::error::Result;
use crate::git::{CommitId, Hunk, ObjectId};

/// The percent of words that two texts must share: a file and its renamed self, a definition and
/// its namesake in another file, and a definition and its renamed and edited self.
const SHARED_BY_FILE: usize = 50;
const SHARED_BY_NAMESAKE: usize = 34;
const SHARED_BY_RENAMED: usize = 60;
/// The percent of its words that code must bring along to be known by those alone.
const KEPT_BY_MOVED_CODE: usize = 80;
/// Code with fewer words than this looks like too much other code, as `const A: u32 = 4` does.
const MIN_DISTINCT_WORDS: usize = 8;
const MIN_MOVED_WORDS: usize = 4;

/// Why a new definition may be the missing one. The later in this list is the stronger sign.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    HoldsItsCode,
    TakesItsLines,
    SimilarCode,
    SameCode,
    SameName,
    SameNameAndCode,
}

/// A search for something that was last in `place` at the commit `seen`.
pub struct Search<'a> {
    pub place: &'a Place,
    pub sought: &'a Sought,
    pub seen: CommitId,
    /// The change in which it is looked for. If that starts before `seen`, it holds other work
    /// too, and only the same name counts.
    pub old: CommitId,
    pub new: &'a Version,
}

/// The missing definition as it last was.
struct Missing<'a> {
    outline: &'a Outline,
    definition: &'a Definition,
    shape: Option<String>,
    words: HashSet<&'a [u8]>,
}

impl Engine<'_> {
    pub fn find_moved(&self, search: &Search<'_>) -> Result<Option<Place>> {
        let (place, new) = (search.place, search.new);
        let Some(last_blob) = self.files.blob(&Version::of(search.seen), &place.file)? else {
            return Ok(None);
        };
        let changes = self.files.changes(search.old, new)?;
        let mut home = place.clone();
        if self.files.blob(new, &place.file)?.is_none()
            && let Some(file) = self.renamed_file(&place.file, last_blob, &changes)?
        {
            home.file = file;
            if self.holds(new, &home, search.sought)? {
                return Ok(Some(home));
            }
        }
        let candidates = match (&place.anchor, search.sought) {
            (Some(_), _) => {
                let outline = self.files.outline(&place.file, last_blob)?;
                self.moved_definitions(search, &outline, &home.file, &changes)?
            }
            (None, Sought::Dependent(brought)) => self.files_that_gained(brought, &changes)?,
            (None, Sought::Target) => Vec::new(),
        };
        for candidate in candidates {
            if self.holds(new, &candidate, search.sought)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// The added file that is most like this deleted one.
    fn renamed_file(
        &self,
        path: &str,
        blob: ObjectId,
        changes: &[FileChange],
    ) -> Result<Option<String>> {
        let added = changes.iter().filter(|change| change.old.is_none());
        let added = added.filter_map(|change| Some((change.new?, change.path.as_str())));
        let (copies, others): (Vec<_>, Vec<_>) = added.partition(|(new, _)| *new == blob);
        let mut ranked: Vec<_> = copies.iter().map(|(_, path)| (100, *path)).collect();
        if copies.is_empty() {
            let text = self.files.text(blob)?;
            let known = words(text.lines());
            for (new, path) in others {
                let shared = percent_shared(&known, &words(self.files.text(new)?.lines()));
                ranked.extend((shared >= SHARED_BY_FILE).then_some((shared, path)));
            }
        }
        let has_same_name = |other: &str| other.rsplit('/').next() == path.rsplit('/').next();
        let best = (ranked.into_iter())
            .max_by_key(|&(shared, other)| (has_same_name(other), shared, closeness(path, other)));
        Ok(best.map(|(_, path)| path.to_owned()))
    }

    /// The files that now hold these words, and did not before.
    fn files_that_gained(&self, brought: &[String], changes: &[FileChange]) -> Result<Vec<Place>> {
        let holds = |blob: Option<ObjectId>| match blob {
            Some(blob) => (self.files.text(blob))
                .map(|text| percent_kept(brought, text.lines()) >= KEPT_BY_MOVED_CODE),
            None => Ok(false),
        };
        let mut found = Vec::new();
        for change in changes.iter().filter(|_| brought.len() >= MIN_MOVED_WORDS) {
            if holds(change.new)? && !holds(change.old)? {
                found.push(Place::exactly(&change.path, None));
            }
        }
        Ok(found)
    }

    /// The new definitions that may be the missing one, the most likely first. `home` is what its
    /// file is called now.
    fn moved_definitions(
        &self,
        search: &Search<'_>,
        last: &Outline,
        home: &str,
        changes: &[FileChange],
    ) -> Result<Vec<Place>> {
        let is_it = |it: &&Definition| Some(&it.name) == search.place.anchor.as_ref();
        let Some(definition) = last.targets().iter().find(is_it) else {
            return Ok(Vec::new());
        };
        let missing = Missing {
            outline: last,
            definition,
            shape: last.watch(Some(&definition.name)).map(|it| it.shape),
            words: words(last.lines(definition.start, definition.end)),
        };
        let is_one_change = search.old == search.seen;
        let mut ranked = Vec::new();
        for change in changes {
            let Some(blob) = change.new else { continue };
            let is_home = change.path == home;
            if !is_home && !missing.may_be_in(search, &self.files.text(blob)?) {
                continue;
            }
            let now = self.files.outline(&change.path, blob)?;
            let before =
                (change.old.map(|old| self.files.outline(&change.path, old))).transpose()?;
            let before = if is_home {
                Some(last)
            } else {
                before.as_deref()
            };
            let known = before.iter().flat_map(|outline| outline.targets());
            let known: HashSet<&str> = known.map(|it| it.name.as_str()).collect();
            let replacing = match is_home && *search.sought == Sought::Target {
                true => missing.replacing_lines(&now)?,
                false => 0..0,
            };
            for found in (now.targets().iter()).filter(|it| !known.contains(it.name.as_str())) {
                let takes_its_lines = replacing.contains(&(found.start as usize));
                let likeness = missing.likeness(&now, found, is_home, takes_its_lines);
                let likeness = likeness.or_else(|| holds_code(search.sought, &now, found));
                let likeness = likeness.filter(|it| is_one_change || *it >= Likeness::SameName);
                ranked.extend(likeness.map(|likeness| {
                    let rank = (
                        likeness,
                        is_home,
                        closeness(&definition.name, &found.name),
                        closeness(&last.path, &change.path),
                    );
                    (rank, Place::exactly(&change.path, Some(&found.name)))
                }));
            }
        }
        ranked.sort_by_key(|(rank, _)| std::cmp::Reverse(*rank));
        Ok(ranked.into_iter().map(|(_, place)| place).collect())
    }
}

impl Missing<'_> {
    /// Whether another file is worth parsing.
    fn may_be_in(&self, search: &Search<'_>, text: &[u8]) -> bool {
        let has_name = |word| occurrences(text, word).next().is_some();
        let has_code = || {
            let own = Vec::from_iter(&self.words);
            let holds_brought = matches!(search.sought, Sought::Dependent(brought)
                if brought.len() >= MIN_MOVED_WORDS
                    && percent_kept(brought, text.lines()) >= KEPT_BY_MOVED_CODE);
            holds_brought
                || own.len() >= MIN_DISTINCT_WORDS
                    && percent_kept(&own, text.lines()) >= KEPT_BY_MOVED_CODE
        };
        search.place.word().is_some_and(has_name) || search.old == search.seen && has_code()
    }

    /// The lines of its file, counted from 1, that took the place of those that it stood on.
    fn replacing_lines(&self, now: &Outline) -> Result<std::ops::Range<usize>> {
        let (start, end) = (self.definition.start as usize, self.definition.end as usize);
        let hunks = Hunk::between(&self.outline.text, &now.text);
        let hunk = (hunks.into_iter()).find(|it| it.old.start < end && start <= it.old.end);
        // In a larger rewrite, standing in the same place says nothing.
        let hunk = hunk.filter(|it| it.old.start + 1 >= start && it.old.end <= end);
        Ok(hunk.map_or(0..0, |it| start.min(it.new.start + 1)..it.new.end + 1))
    }

    fn likeness(
        &self,
        now: &Outline,
        found: &Definition,
        is_home: bool,
        takes_its_lines: bool,
    ) -> Option<Likeness> {
        let has_same_name = short_name(&found.name) == short_name(&self.definition.name);
        if !has_same_name && found.kind != self.definition.kind {
            return None;
        }
        let shared = percent_shared(&self.words, &words(now.lines(found.start, found.end)));
        let is_distinct = self.words.len() >= MIN_DISTINCT_WORDS;
        let has_same_code = || {
            self.shape.is_some() && now.watch(Some(&found.name)).map(|it| it.shape) == self.shape
        };
        Some(if has_same_name && has_same_code() {
            Likeness::SameNameAndCode
        } else if has_same_name && shared >= SHARED_BY_NAMESAKE {
            Likeness::SameName
        } else if (is_home || is_distinct && shared >= SHARED_BY_RENAMED) && has_same_code() {
            Likeness::SameCode
        } else if is_home && is_distinct && shared >= SHARED_BY_RENAMED {
            Likeness::SimilarCode
        } else if takes_its_lines {
            Likeness::TakesItsLines
        } else {
            return None;
        })
    }
}

/// Whether a dependent's code was taken out into this new function.
fn holds_code(sought: &Sought, now: &Outline, found: &Definition) -> Option<Likeness> {
    let Sought::Dependent(brought) = sought else {
        return None;
    };
    let holds = matches!(found.kind, "function" | "method")
        && brought.len() >= MIN_MOVED_WORDS
        && percent_kept(brought, now.lines(found.start, found.end)) >= KEPT_BY_MOVED_CODE;
    holds.then_some(Likeness::HoldsItsCode)
}

fn percent_shared(a: &HashSet<&[u8]>, b: &HashSet<&[u8]>) -> usize {
    100 * a.intersection(b).count() / a.len().max(b.len()).max(1)
}

/// Higher for names that are more alike. It only breaks ties.
fn closeness(a: &str, b: &str) -> std::cmp::Reverse<usize> {
    std::cmp::Reverse(strsim::levenshtein(a, b))
}
