//! Short hashes of lines, by which a note knows code again after its line numbers have changed.

use super::outline::squeeze;
use crate::note::short_hash;

/// Lines are only compared within one file, so a few digits are enough.
const DIGITS: usize = 6;

/// Hashes a line without its white space.
pub fn line_hash(line: &[u8]) -> String {
    short_hash(&squeeze(line)).chars().take(DIGITS).collect()
}

/// Tells whether the line holds more than brackets and punctuation.
pub fn has_words(line: &[u8]) -> bool {
    (line.iter()).any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
}
