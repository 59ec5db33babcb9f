//! Finds the files that hold some words, and guesses which of them define one, without parsing.
//!
//! Reading a tree takes far less time than parsing it. So one pass over the files looks for all the
//! words of all the sentences, and only the files that it points to are parsed.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

use super::files::{Content, Files};
use super::paths::file_name;
use crate::code::outline::occurrences;
use crate::code::syntax::has_targets;
use crate::error::Result;
use crate::git::{MAX_FILE_BYTES, Repo};
use crate::sys::files::without_bom;

/// Up to this many words, a pass for each is quicker than looking up every word of the file.
const MAX_SEPARATE_WORDS: usize = 12;
/// Fewer files than this are not worth another thread.
const FILES_PER_THREAD: usize = 125;
/// How much of a line before a word is looked at, since a minified file is one long line.
const MAX_CONTEXT_BYTES: usize = 200;
const DEFINING_WORDS: &str = "fn def class func fun function const static let var val type trait interface mod module define macro_rules! object namespace protocol record ENV ARG export readonly";
const USING_WORDS: &str =
    "return if else import use from await new throw raise assert while for echo";

/// A file that holds a word.
#[derive(Debug, Clone)]
pub struct Holder {
    pub path: String,
    /// Whether the word stands somewhere as the name of a definition does.
    pub may_define: bool,
}

/// The runs of letters, digits and underscores in a text, with their offsets.
pub fn identifiers(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let pieces =
        text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_' && byte.is_ascii());
    let placed = pieces.scan(0, |next, piece| {
        let at = *next;
        *next += piece.len() + 1;
        Some((at, piece))
    });
    placed.filter(|(_, piece)| !piece.is_empty())
}

/// The word to search for in order to find a name's segment: `version` for `rust-version`.
pub fn search_word(segment: &str) -> &str {
    let pieces = segment.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '_');
    pieces.max_by_key(|piece| piece.len()).unwrap_or(segment)
}

/// For each word, those of `paths` that hold it.
pub fn holders<'p>(
    files: &Files<'_>,
    paths: impl Iterator<Item = &'p String>,
    words: &BTreeSet<String>,
) -> Result<HashMap<String, Vec<Holder>>> {
    let wanted: HashSet<&[u8], foldhash::fast::FixedState> =
        words.iter().map(String::as_bytes).collect();
    let found = read_each(files, paths, |text| {
        let text = without_bom(text);
        let mut held: HashMap<&[u8], bool> = HashMap::new();
        let mut note = |at: usize, word| {
            let may_define = held.entry(word).or_default();
            *may_define = *may_define || looks_defined(text, at, <[u8]>::len(word));
        };
        if words.len() <= MAX_SEPARATE_WORDS {
            for word in words {
                occurrences(text, word).for_each(|at| note(at, word.as_bytes()));
            }
        } else {
            for (at, word) in identifiers(text) {
                if let Some(word) = wanted.get(word) {
                    note(at, word);
                }
            }
        }
        held
    })?;
    let mut holders: HashMap<String, Vec<Holder>> = words
        .iter()
        .map(|word| (word.clone(), Vec::new()))
        .collect();
    for (path, held) in found {
        for (word, may_define) in held {
            if let Some(list) = holders.get_mut(word.to_str_lossy().as_ref()) {
                list.push(Holder {
                    path: path.to_owned(),
                    may_define,
                });
            }
        }
    }
    Ok(holders)
}

/// Calls `read` with the text of each of `paths` that can hold targets, on several threads.
pub fn read_each<'f, 'p, T: Send>(
    files: &'f Files<'_>,
    paths: impl Iterator<Item = &'p String>,
    read: impl Fn(&[u8]) -> T + Sync,
) -> Result<Vec<(&'f str, T)>> {
    // A script without an extension is known by its first line. A lock file has a key for every
    // library, and a sentence that mentions a library does not rely on that key.
    let is_lock = |path: &str| path.ends_with(".lock") || path.contains("-lock.");
    let paths = paths.filter(|path| !is_lock(path));
    let is_searched = |path: &&String| has_targets(path) || !file_name(path).contains('.');
    let listed: Vec<(&String, &Content)> = paths
        .filter(is_searched)
        .filter_map(|path| files.contents.get_key_value(path))
        .collect();
    let read_one = |repo: &Repo, (path, content): &(&'f String, &Content)| {
        let result = match content {
            Content::Text(text) => Some(read(text)),
            Content::Blob(blob) => {
                let text = repo.blob(*blob, MAX_FILE_BYTES).ok();
                text.map(|text| read(&text.unwrap_or_default()))
            }
        };
        (path.as_str(), result)
    };
    let results = (files.repo).map_in_threads((&listed, FILES_PER_THREAD), read_one)?;

    let mut fetched = None;
    let mut all = Vec::new();
    for (path, result) in results {
        match result {
            Some(result) => all.push((path, result)),
            None => {
                if fetched.is_none() {
                    fetched = Some(fetch_changed(files)?);
                }
                if fetched
                    .as_ref()
                    .is_some_and(|changed| changed.contains(path))
                {
                    all.push((path, read(&files.text(path)?)));
                }
            }
        }
    }
    Ok(all)
}

/// A partial clone lacks the old versions of files. This fetches, in one request, those of the
/// searched tree that have changed since, which are the ones that can give a finding. The others
/// that it lacks lie outside a sparse checkout, and are passed over.
fn fetch_changed(files: &Files<'_>) -> Result<HashSet<String>> {
    let (Some(tree), Some(head)) = (files.tree, files.repo.head()?) else {
        return Ok(HashSet::new());
    };
    let changes = files
        .repo
        .changes_between(Some(files.repo.commit(head)?.tree), tree)?;
    Ok(changes.into_iter().map(|change| change.path).collect())
}

/// Whether the word at this offset stands as the name of a definition or key does in some language.
/// It errs towards yes, since the parser has the last word.
pub fn looks_defined(text: &[u8], at: usize, length: usize) -> bool {
    let before = text
        .get(at.saturating_sub(MAX_CONTEXT_BYTES)..at)
        .unwrap_or_default();
    let line_start = before
        .rsplit(|byte| *byte == b'\n')
        .next()
        .unwrap_or_default();
    let before = line_start.trim_ascii();
    let after = text.get(at + length..).unwrap_or_default();
    let after = after.get(..MAX_CONTEXT_BYTES).unwrap_or(after);
    let after = after.lines().next().unwrap_or_default().trim_ascii();
    let among =
        |list: &str, word: Option<&[u8]>| list.split(' ').any(|it| Some(it.as_bytes()) == word);
    let mut earlier = before.split(|byte| b" \t#".contains(byte));
    let (first, previous) = (earlier.clone().next(), earlier.next_back());
    let is_next = |bytes: &[u8]| after.first().is_none_or(|byte| bytes.contains(byte));

    if ["//", "/*", "* ", "# "]
        .iter()
        .any(|mark| before.starts_with_str(mark))
        && !among("define", previous)
    {
        false
    } else if among("struct enum union", previous) {
        is_next(b"{(<:;/") || after.starts_with(b"where")
    } else if among(DEFINING_WORDS, previous) || among("typedef", first) || before.ends_with(b"(*")
    {
        true
    } else if among("func", first) {
        before.ends_with(b")") && is_next(b"([")
    } else if before.is_empty() {
        let is_call = after.starts_with(b"(") && (after.ends_with(b";") || after.ends_with(b")"));
        line_start.is_empty() || !is_call && !after.starts_with(b".") && !after.starts_with(b"->")
    } else if before.ends_with(b".") || before.ends_with(b"->") {
        is_next(b"=:") && !after.starts_with(b"==")
    } else {
        let is_expression = before.find_byteset(b"(=").is_some()
            && !before.starts_with(b"pub(")
            && !before.starts_with(b"(");
        !is_expression && !among(USING_WORDS, first) && is_next(b"(=;[],{:\"'-")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn definitions_are_told_from_uses() {
        let is_defined = |line: &str| looks_defined(line.as_bytes(), line.find("NAME").unwrap(), 4);
        for line in [
            "pub(crate) const NAME: u8 = 4;",
            "struct NAME {",
            "static int *NAME(int a)",
            "# define NAME 4",
            "func (s *Store) NAME() int {",
            "\tNAME = iota",
            "    self.NAME = 4",
            "  \"NAME\": 4,",
            "} NAME;",
        ] {
            assert!(is_defined(line), "{line}");
        }
        for line in [
            "struct NAME *a;",
            "\tNAME(a, b);",
            "\treturn NAME;",
            "a = NAME(b);",
            "// NAME: why",
            "\ta.NAME();",
        ] {
            assert!(!is_defined(line), "{line}");
        }
    }
}
