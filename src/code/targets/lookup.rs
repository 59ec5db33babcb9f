//! Lists the things that have a name: in given files, in the commit's own, or in the whole tree.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use super::candidate::Candidate;
use super::files::Files;
use super::paths::{OwnFiles, Standing, is_in_module};
use super::search::{self, Holder, search_word};
use crate::error::Result;

/// When this few files hold a name all are parsed, whether or not they seem to define it.
const FEW_FILES: usize = 4;
/// At most this many files are parsed for one name, the nearest first.
const MAX_PARSED_FILES: usize = 40;

/// The files that hold each word which was searched for.
pub type WordIndex = RefCell<HashMap<String, Vec<Holder>>>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    OwnFiles,
    Tree,
}

/// Looks up the names of some sentences that have the same own files.
pub struct Lookup<'a> {
    pub files: &'a Files<'a>,
    pub own: OwnFiles<'a>,
    /// The words that the sentences may ask for. The first search looks for them all.
    expected: BTreeSet<String>,
    in_own_files: WordIndex,
    in_tree: &'a WordIndex,
}

/// The things with a name, and whether more files may define it than were parsed.
#[derive(Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    pub is_partial: bool,
}

impl<'a> Lookup<'a> {
    pub fn new(
        files: &'a Files<'a>,
        in_tree: &'a WordIndex,
        own: OwnFiles<'a>,
        expected: BTreeSet<String>,
    ) -> Self {
        Self {
            files,
            own,
            expected,
            in_own_files: RefCell::default(),
            in_tree,
        }
    }

    /// What these files define under a name, which is given as its segments.
    pub fn in_files(&self, paths: &[&str], name: &[&str]) -> Result<Vec<Candidate>> {
        let mut found = Vec::new();
        if let Some((last, qualifiers)) = name.split_last() {
            for path in paths {
                let file = self.files.parsed(path)?;
                let named = file
                    .ending_with(last)
                    .map(|definition| Candidate::new(&file, definition));
                found.extend(named.filter(|candidate| candidate.fits(qualifiers)));
            }
        }
        Ok(found)
    }

    pub fn find(&self, reach: Reach, name: &[&str]) -> Result<Found> {
        let Some((last, qualifiers)) = name.split_last() else {
            return Ok(Found::default());
        };
        let mut holders = self.holders(reach, last)?;
        // Only the innermost qualifier is asked of the file, to spare a search for each.
        if let Some(qualifier) = qualifiers.last().filter(|_| holders.len() > FEW_FILES) {
            let naming = self.holders(reach, qualifier)?;
            let naming: BTreeSet<&str> = naming.iter().map(|it| it.path.as_str()).collect();
            holders.retain(|it| {
                naming.contains(it.path.as_str()) || is_in_module(&it.path, qualifier)
            });
        }
        // A stable sort, so that every clone parses the same files.
        holders.sort_by_cached_key(|it| {
            (
                Standing::of(&it.path).max(self.own.standing),
                Reverse(self.own.nearness(&it.path)),
            )
        });
        let paths = |may_define: bool| -> Vec<&str> {
            let chosen = holders.iter().filter(|it| it.may_define == may_define);
            chosen.map(|it| it.path.as_str()).collect()
        };
        let (mut likely, unlikely) = (paths(true), paths(false));
        let is_partial = likely.len() > MAX_PARSED_FILES;
        likely.truncate(MAX_PARSED_FILES);
        let mut candidates = self.in_files(&likely, name)?;
        if candidates.is_empty() && unlikely.len() <= FEW_FILES {
            candidates = self.in_files(&unlikely, name)?;
        }
        Ok(Found {
            candidates,
            is_partial,
        })
    }

    fn holders(&self, reach: Reach, segment: &str) -> Result<Vec<Holder>> {
        let word = search_word(segment);
        let mut index = match reach {
            Reach::OwnFiles => self.in_own_files.borrow_mut(),
            Reach::Tree => self.in_tree.borrow_mut(),
        };
        if !index.contains_key(word) {
            let wanted = self.expected.iter().map(String::as_str).chain([word]);
            let words = wanted
                .filter(|word| !index.contains_key(*word))
                .map(str::to_owned)
                .collect();
            index.extend(match reach {
                Reach::OwnFiles => search::holders(self.files, self.own.paths.iter(), &words)?,
                Reach::Tree => search::holders(self.files, self.files.contents.keys(), &words)?,
            });
        }
        Ok(index.get(word).cloned().unwrap_or_default())
    }
}
