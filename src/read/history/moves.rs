//! Finds the file that a commit took some lines from.

use std::collections::BTreeMap;

use bstr::ByteSlice;

use super::pairing::equal_lines;
use super::tokens::{Content, Lexer, Line};
use super::track::{Age, Track, indent};
use crate::git::Hunk;

/// A moved block has at least this many characters. Less, such as an import, is often the same
/// by chance.
const MIN_MOVED_BYTES: usize = 12;

/// Lines that are new in one file.
pub struct Added<'a> {
    lexer: Lexer,
    lines: Vec<&'a [u8]>,
    pub tracks: Vec<Track>,
}

impl<'a> Added<'a> {
    pub fn new(path: &str, text: &'a [u8], tracks: Vec<Track>) -> Self {
        Self {
            lexer: Lexer::for_file(path),
            lines: text.lines().collect(),
            tracks,
        }
    }

    /// Takes out the tracks whose lines another file lost in these hunks, and returns each with
    /// its continuation in that file's `old` text.
    pub fn take_moved(&mut self, old: &[u8], hunks: &[Hunk]) -> Vec<(Track, Track)> {
        let old: Vec<&[u8]> = old.lines().collect();
        let removed = self.lex(&old, hunks.iter().flat_map(|hunk| hunk.old.clone()));
        let added = self.lex(&self.lines, self.tracks.iter().map(|track| track.at));
        let is_telling = |block: &Vec<(usize, usize)>| {
            let sizes = block.iter().map(|(at, _)| old[*at].trim_ascii().len());
            sizes.sum::<usize>() >= MIN_MOVED_BYTES
        };
        let mut blocks = equal_lines(removed, added);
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
        let moved = self
            .tracks
            .extract_if(.., |it| sources.contains_key(&it.at));
        let continued = |it: Track| (it, it.continued(sources[&it.at], Age::Restyled));
        moved.map(continued).collect()
    }

    fn lex(&self, lines: &[&[u8]], wanted: impl Iterator<Item = usize>) -> BTreeMap<usize, Line> {
        let lexed = wanted.filter_map(|at| Some((at, self.lexer.line(lines.get(at)?))));
        (lexed.filter(|(_, line)| line.content != Content::Filler)).collect()
    }
}
