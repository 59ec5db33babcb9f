//! Suggests what an author may have meant by a name that nothing has.

use std::collections::{BTreeSet, HashSet};

use bstr::ByteSlice;

use super::candidate::Candidate;
use super::files::Files;
use super::paths::{Standing, file_name};
use super::resolution::Target;
use super::search::{identifiers, looks_defined, read_each, search_word};
use crate::code::outline::segments;
use crate::error::Result;

const MAX_SUGGESTIONS: usize = 3;
const MAX_PARSED_FILES: usize = 10;
/// A name may differ by one edit for each so many letters, up to `MAX_EDITS`.
const LETTERS_PER_EDIT: usize = 4;
const MAX_EDITS: usize = 2;

/// For each missing name, the files and definitions with a name like it, the most alike first.
pub fn nearest(files: &Files<'_>, missing: &[&str]) -> Result<Vec<Vec<Target>>> {
    fn last_segment(name: &str) -> &str {
        segments(name).next_back().unwrap_or(name)
    }
    let wanted: Vec<&str> = missing
        .iter()
        .map(|name| search_word(last_segment(name)))
        .collect();
    // For each file, which of the wanted names it may define something like.
    let alike = read_each(files, files.contents.keys(), |text| {
        let (mut found, mut unlike) = (BTreeSet::new(), HashSet::new());
        for (at, word) in identifiers(text) {
            for (index, name) in wanted.iter().enumerate() {
                if !could_be_alike(name.as_bytes(), word) || unlike.contains(&(index, word)) {
                    continue;
                }
                if distance(name, &word.to_str_lossy()).is_none() {
                    unlike.insert((index, word));
                } else if looks_defined(text, at, word.len()) {
                    found.insert(index);
                }
            }
        }
        found
    })?;

    let mut all = Vec::new();
    for (index, name) in missing.iter().enumerate() {
        let mut scored: Vec<(usize, Standing, Target)> = Vec::new();
        let path = name.split_once(':').map_or(*name, |(path, _)| path);
        let is_path = path.contains(['.', '/']) && files.matching(path).is_empty();
        for file in files.contents.keys().filter(|_| is_path) {
            if let Some(distance) = distance(file_name(path), file_name(file)) {
                let target = Target {
                    file: file.clone(),
                    anchor: None,
                    kind: "file",
                    line: 1,
                };
                scored.push((distance, Standing::of(file), target));
            }
        }
        let holders = alike.iter().filter(|(_, found)| found.contains(&index));
        let mut holders: Vec<&str> = holders
            .map(|(path, _)| *path)
            .filter(|_| scored.is_empty())
            .collect();
        holders.sort_by_key(|holder| (!holder.ends_with(path), Standing::of(holder)));
        for holder in holders.into_iter().take(MAX_PARSED_FILES) {
            let file = files.parsed(holder)?;
            for definition in &file.targets {
                if let Some(distance) = distance(last_segment(name), last_segment(&definition.name))
                {
                    let candidate = Candidate::new(&file, definition);
                    scored.push((distance, candidate.standing(), candidate.to_target()));
                }
            }
        }
        scored.sort_by_key(|(distance, standing, _)| (*distance, *standing));
        scored.dedup_by(|a, b| a.2.to_string() == b.2.to_string());
        all.push(
            scored
                .into_iter()
                .take(MAX_SUGGESTIONS)
                .map(|(.., target)| target)
                .collect(),
        );
    }
    Ok(all)
}

/// A quick test that rules out most words: a slip leaves the length close, and one end alone.
fn could_be_alike(name: &[u8], word: &[u8]) -> bool {
    let same = |a: Option<&u8>, b: Option<&u8>| {
        a.map(u8::to_ascii_lowercase) == b.map(u8::to_ascii_lowercase)
    };
    name.len().abs_diff(word.len()) <= MAX_EDITS + 1
        && (same(name.first(), word.first()) || same(name.last(), word.last()))
}

/// The edits between two names, apart from case and separators, unless they are too many for a slip.
fn distance(name: &str, other: &str) -> Option<usize> {
    let letters = |text: &str| text.replace(['_', '-'], "").to_lowercase();
    let (name, other) = (letters(name), letters(other));
    let allowed = (name.len() / LETTERS_PER_EDIT).min(MAX_EDITS);
    let is_close = name.len().abs_diff(other.len()) <= allowed;
    is_close
        .then(|| strsim::osa_distance(&name, &other))
        .filter(|edits| *edits <= allowed)
}
