//! The lines in which two versions of a file differ.

use std::ops::Range;

use bstr::ByteSlice;
use git2::DiffOptions;
use imara_diff::{Algorithm, Diff, InternedInput};

use crate::error::Result;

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
    /// Finds where two texts differ, exactly as git would.
    pub fn between(old: &[u8], new: &[u8]) -> Result<Vec<Self>> {
        Self::in_middle(old, new, Self::in_whole)
    }

    /// Finds where two texts differ in half the time, since libgit2 also computes their object
    /// names. The hunks are as good as git's, but not always the same.
    pub fn quickly_between(old: &[u8], new: &[u8]) -> Result<Vec<Self>> {
        Self::in_middle(old, new, |old, new| {
            let input = InternedInput::new(old, new);
            let mut diff = Diff::compute(Algorithm::Myers, &input);
            diff.postprocess_lines(&input);
            let lines = |range: Range<u32>| range.start as usize..range.end as usize;
            let hunks = diff.hunks().map(|hunk| Self {
                old: lines(hunk.before),
                new: lines(hunk.after),
            });
            Ok(hunks.collect())
        })
    }

    /// Cuts off the texts' common ends first, because a diff hashes all that it is given.
    fn in_middle(
        old: &[u8],
        new: &[u8],
        diff: impl Fn(&[u8], &[u8]) -> Result<Vec<Self>>,
    ) -> Result<Vec<Self>> {
        let (head, tail) = common_ends(old, new);
        let middle = |text: &[u8]| head..text.len() - tail;
        let mut hunks = diff(&old[middle(old)], &new[middle(new)])?;
        let skipped = old[..head].find_iter("\n").count();
        for lines in (hunks.iter_mut()).flat_map(|hunk| [&mut hunk.old, &mut hunk.new]) {
            *lines = lines.start + skipped..lines.end + skipped;
        }
        Ok(hunks)
    }

    fn in_whole(old: &[u8], new: &[u8]) -> Result<Vec<Self>> {
        let mut options = DiffOptions::new();
        options
            .context_lines(0)
            .interhunk_lines(0)
            .indent_heuristic(true)
            .force_text(true);
        let patch = git2::Patch::from_buffers(old, None, new, None, Some(&mut options))?;
        let span = |start: u32, lines: u32| {
            let first = if lines == 0 {
                start
            } else {
                start.saturating_sub(1)
            } as usize;
            first..first + lines as usize
        };
        let hunks = (0..patch.num_hunks()).filter_map(|index| patch.hunk(index).ok());
        Ok(hunks
            .map(|(hunk, _)| Self {
                old: span(hunk.old_start(), hunk.old_lines()),
                new: span(hunk.new_start(), hunk.new_lines()),
            })
            .collect())
    }
}

impl Patch {
    /// Compares two versions of a file. Returns `None` if either is binary.
    pub fn between(old: Vec<u8>, new: Vec<u8>) -> Result<Option<Self>> {
        let is_binary = |bytes: &[u8]| bytes.get(..8000).unwrap_or(bytes).contains(&0);
        if is_binary(&old) || is_binary(&new) {
            return Ok(None);
        }
        let hunks = Hunk::between(&old, &new)?;
        Ok(Some(Self { old, new, hunks }))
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
        let spans = |hunks: Result<Vec<Hunk>>| -> Vec<_> {
            let hunks = hunks.unwrap().into_iter();
            hunks.map(|hunk| (hunk.old, hunk.new)).collect()
        };
        for at in (0..=398).step_by(7).chain([398]) {
            for (removed, added) in [(0, ""), (0, "new\n"), (2, ""), (1, "one\ntwo")] {
                let mut edited = lines.clone();
                edited.splice(at..at + removed, [added.to_owned()]);
                let (old, new) = (lines.concat().into_bytes(), edited.concat().into_bytes());
                assert_eq!(
                    spans(Hunk::between(&old, &new)),
                    spans(Hunk::in_whole(&old, &new))
                );
            }
        }
    }
}
