//! Tests of how a line starts and ends, shared by the rules for comments and imports.

use bstr::ByteSlice;

pub fn starts_with_any(line: &[u8], prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| line.starts_with_str(prefix))
}

/// What follows the first `marker`, if there is one.
pub fn after<'a>(line: &'a [u8], marker: &str) -> &'a [u8] {
    line.split_once_str(marker)
        .map_or(&[], |(_, rest)| rest.trim_ascii())
}

pub fn nothing_after(line: &[u8], marker: &str) -> bool {
    after(line, marker).is_empty()
}
