//! The lines in which two versions of a file differ.

use std::ops::Range;

use bstr::ByteSlice;
use imara_diff::{Algorithm, Diff, InternedInput};

const BLOCK: usize = 256;
/// This many unchanged blocks are kept around a change, so that a hunk can slide to its natural
/// position.
const MARGIN: usize = 2;

/// Both versions of a text file, and where they differ.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
    pub hunks: Vec<Hunk>,
}

/// Lines that replace others, counted from 0, with no context.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Hunk {
    /// Finds where two texts differ, by the algorithm that git uses. libgit2 would take twice as
    /// long, since it also computes their object names.
    pub fn between(old: &[u8], new: &[u8]) -> Vec<Self> {
        // The common ends are cut off first, because a diff hashes all that it is given.
        let (head, tail) = common_ends(old, new);
        let middle = |text: &[u8]| head..text.len() - tail;
        let mut hunks = Self::in_whole(&old[middle(old)], &new[middle(new)]);
        let skipped = memchr::memchr_iter(b'\n', &old[..head]).count();
        for lines in (hunks.iter_mut()).flat_map(|hunk| [&mut hunk.old, &mut hunk.new]) {
            *lines = lines.start + skipped..lines.end + skipped;
        }
        hunks
    }

    fn in_whole(old: &[u8], new: &[u8]) -> Vec<Self> {
        let input = InternedInput::new(old, new);
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        let lines = |range: Range<u32>| range.start as usize..range.end as usize;
        let hunks = diff.hunks().map(|hunk| Self {
            old: lines(hunk.before),
            new: lines(hunk.after),
        });
        hunks.collect()
    }
}

impl Patch {
    /// Compares two versions of a file. Returns `None` if either is binary.
    pub fn between(old: Vec<u8>, new: Vec<u8>) -> Option<Self> {
        let is_binary = |bytes: &[u8]| bytes.get(..8000).unwrap_or(bytes).contains(&0);
        if is_binary(&old) || is_binary(&new) {
            return None;
        }
        let hunks = Hunk::between(&old, &new);
        Some(Self { old, new, hunks })
    }

    /// Returns the lines that the hunks remove, and those that they add.
    pub fn changed_lines(&self) -> (Vec<&[u8]>, Vec<&[u8]>) {
        fn pick<'a>(
            text: &'a [u8],
            spans: impl Iterator<Item = &'a Range<usize>>,
        ) -> Vec<&'a [u8]> {
            let (mut lines, mut at) = (text.lines(), 0);
            let mut picked = Vec::new();
            for span in spans {
                picked.extend(
                    lines
                        .by_ref()
                        .take(span.end.saturating_sub(at))
                        .skip(span.start.saturating_sub(at)),
                );
                at = span.end;
            }
            picked
        }
        (
            pick(&self.old, self.hunks.iter().map(|hunk| &hunk.old)),
            pick(&self.new, self.hunks.iter().map(|hunk| &hunk.new)),
        )
    }
}

/// Returns how many bytes of whole lines can be left out at the start of both texts, and at their
/// end.
fn common_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    fn same<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
        let blocks = pairs.take_while(|(old, new)| old == new).count();
        blocks.saturating_sub(MARGIN) * BLOCK
    }
    let start = &old[..same(old.chunks(BLOCK).zip(new.chunks(BLOCK)))];
    let head = start.rfind_byte(b'\n').map_or(0, |at| at + 1);
    let (old, new) = (&old[head..], &new[head..]);
    let end = &old[old.len() - same(old.rchunks(BLOCK).zip(new.rchunks(BLOCK)))..];
    (
        head,
        end.find_byte(b'\n').map_or(0, |at| end.len() - at - 1),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparing_only_the_middle_finds_the_same_hunks() {
        let lines: Vec<String> = (0..400).map(|n| format!("line number {n}\n")).collect();
        for at in (0..=398).step_by(7).chain([398]) {
            for (removed, added) in [(0, ""), (0, "new\n"), (2, ""), (1, "one\ntwo")] {
                let mut edited = lines.clone();
                edited.splice(at..at + removed, [added.to_owned()]);
                let (old, new) = (lines.concat().into_bytes(), edited.concat().into_bytes());
                assert_eq!(Hunk::between(&old, &new), Hunk::in_whole(&old, &new));
            }
        }
    }
}
