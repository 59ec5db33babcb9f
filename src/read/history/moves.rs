//! Finds the file that a commit took some lines from.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::pairing::{MIN_WORDS_TO_MOVE, equal_blocks};
use super::tokens::{Lexer, Line, words};
use super::track::{Age, Track, indent};
use crate::git::Hunk;

/// A moved block has at least this many characters. Less, such as an import, is often the same
/// by chance.
const MIN_MOVED_BYTES: usize = 12;
/// Past either of these, looking for the lines would take longer than the comparison that it may
/// save.
const MAX_BYTES_SEARCHED: usize = 20_000_000;
const MAX_PLACES_TRIED: usize = 200;

/// Lines that are new in one file.
pub struct Added<'a> {
    lexer: Lexer,
    text: Vec<&'a [u8]>,
    /// The lines of the tracks.
    lines: BTreeMap<usize, Line>,
    pub tracks: Vec<Track>,
}

impl<'a> Added<'a> {
    pub fn new(path: &str, text: &'a [u8], tracks: Vec<Track>) -> Self {
        let (lexer, lines) = (Lexer::for_file(path), Vec::from_iter(text.lines()));
        Self {
            lines: lexer.lines(&lines, tracks.iter().map(|track| track.at)),
            text: lines,
            lexer,
            tracks,
        }
    }

    /// Whether another file's `old` text has a line with the very words of one of these. Most have
    /// none, and finding that out is much quicker than comparing the file's two versions.
    pub fn may_come_from(&self, old: &[u8]) -> bool {
        let line_around = |at: usize| {
            let start = old[..at].rfind_byte(b'\n').map_or(0, |end| end + 1);
            old[start..].lines().next().unwrap_or_default()
        };
        let is_in_old = |line: &[u8]| {
            let longest = words(line).max_by_key(|word| word.len());
            let mut places = old.find_iter(longest.unwrap_or_default()).enumerate();
            words(line).count() >= MIN_WORDS_TO_MOVE
                && places.any(|(tries, at)| {
                    tries == MAX_PLACES_TRIED || words(line_around(at)).eq(words(line))
                })
        };
        self.lines.len() * old.len() > MAX_BYTES_SEARCHED
            || self.lines.keys().any(|at| is_in_old(self.text[*at]))
    }

    /// Takes out the tracks whose lines another file lost in these hunks, and returns each with
    /// its continuation in that file's `old` text.
    pub fn take_moved(&mut self, old: &[u8], hunks: &[Hunk]) -> Vec<(Track, Track)> {
        let old: Vec<&[u8]> = old.lines().collect();
        let removed = (self.lexer).lines(&old, hunks.iter().flat_map(|hunk| hunk.old.clone()));
        let is_telling = |block: &Vec<(usize, usize)>| {
            let sizes = block.iter().map(|(at, _)| old[*at].trim_ascii().len());
            sizes.sum::<usize>() >= MIN_MOVED_BYTES
        };
        let mut blocks = equal_blocks(&removed, &self.lines);
        blocks.retain(is_telling);
        // A signature that comes without any of its body is a namesake, not a move.
        let is_signature = |block: &Vec<(usize, usize)>| match block[..] {
            [(at, _)] => old
                .get(at + 1)
                .is_some_and(|it| indent(it) > indent(old[at])),
            _ => false,
        };
        if blocks.iter().all(is_signature) {
            return Vec::new();
        }
        let pairs = blocks.into_iter().flatten();
        let sources: BTreeMap<usize, usize> = pairs.map(|(old, new)| (new, old)).collect();
        self.lines.retain(|at, _| !sources.contains_key(at));
        let moved = self
            .tracks
            .extract_if(.., |it| sources.contains_key(&it.at));
        let continued = |it: Track| (it, it.continued(sources[&it.at], Age::Restyled));
        moved.map(continued).collect()
    }
}
