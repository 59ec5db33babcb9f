//! Resolves sentences in one tree, and keeps what it has read for the next ones.

use std::collections::BTreeSet;

use super::files::Files;
use super::interpret::interpret;
use super::lookup::{Lookup, WordIndex};
use super::nearest::nearest;
use super::paths::OwnFiles;
use super::resolution::{Resolution, Target, Unresolved};
use super::search::search_word;
use super::sentence::Sentence;
use super::words::{Form, words};
use crate::code::outline::segments;
use crate::error::Result;
use crate::git::{ObjectId, Repo};

/// Suggestions are looked for for this many missing names at once, since each slows the search.
const MAX_SUGGESTED_NAMES: usize = 5;

pub struct Resolver<'r> {
    files: Files<'r>,
    index: WordIndex,
}

impl<'r> Resolver<'r> {
    pub fn new(repo: &'r Repo, tree: ObjectId) -> Result<Self> {
        Self::with_edits(repo, Some(tree), Vec::new())
    }

    /// For work that is not committed yet. Each edit is a path with its text, or with none if the
    /// file is deleted. There is no tree before the first commit.
    pub fn with_edits(
        repo: &'r Repo,
        tree: Option<ObjectId>,
        edits: Vec<(String, Option<Vec<u8>>)>,
    ) -> Result<Self> {
        Ok(Self {
            files: Files::new(repo, tree, edits)?,
            index: WordIndex::default(),
        })
    }

    /// What one sentence watches. For several, [`Self::resolve_all`] is quicker.
    pub fn resolve(&self, sentence: &str, own_files: &BTreeSet<String>) -> Result<Resolution> {
        Ok(self
            .resolve_all(&[sentence], own_files)?
            .pop()
            .unwrap_or_default())
    }

    /// One resolution for each sentence. `own_files` are those of the commit or the code that the
    /// sentences are about. The tree is searched at most once for all of them, and not at all for
    /// names that the own files or a named file define.
    pub fn resolve_all(
        &self,
        sentences: &[&str],
        own_files: &BTreeSet<String>,
    ) -> Result<Vec<Resolution>> {
        let is_file = |text: &str| !self.files.matching(text).is_empty();
        let sentences: Vec<Sentence> = sentences
            .iter()
            .map(|text| Sentence::new(words(text, &is_file)))
            .collect();
        let expected = sentences.iter().flat_map(searched_words).collect();
        let lookup = Lookup::new(&self.files, &self.index, OwnFiles::new(own_files), expected);
        sentences
            .iter()
            .map(|sentence| interpret(&lookup, sentence))
            .collect()
    }

    /// Fills in the nearest candidates of names that were not found. It reads the tree once more,
    /// so it is for resolutions that a person will see.
    pub fn suggest(&self, resolutions: &mut [Resolution]) -> Result<()> {
        let missing = resolutions
            .iter_mut()
            .filter_map(|it| match &mut it.unresolved {
                Some(Unresolved::NotFound { name, nearest }) => Some((name.as_str(), nearest)),
                _ => None,
            });
        let (names, lists): (Vec<&str>, Vec<_>) = missing.take(MAX_SUGGESTED_NAMES).unzip();
        if !names.is_empty() {
            for (list, found) in lists.into_iter().zip(nearest(&self.files, &names)?) {
                *list = found;
            }
        }
        Ok(())
    }

    /// The digest of a target as it is in this tree. A file too large to read has none. Ask for
    /// those of one file together, since only the last few files stay parsed.
    pub fn digest(&self, target: &Target) -> Option<String> {
        let file = self.files.parsed(&target.file).ok()?;
        let watched = self.files.watch(&file, target.anchor.as_deref());
        Some(watched.filter(|_| !file.source.text.is_empty())?.digest)
    }
}

/// The words of a sentence that the tree may be searched for.
fn searched_words(sentence: &Sentence) -> Vec<String> {
    let names = sentence.names().filter(|(at, word)| {
        word.form != Form::Plain
            || sentence.place_of(*at).is_some()
            || sentence.is_given_a_number(*at)
            || sentence.follows_type_keyword(*at)
    });
    let all = names.flat_map(|(_, word)| segments(&word.text));
    all.map(|segment| search_word(segment).to_owned()).collect()
}
