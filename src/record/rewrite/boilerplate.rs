//! Recognises lines that are so common that sharing one says nothing about two commits.

use crate::code::syntax::lines::is_import;

/// A line of only these words is boilerplate wherever it stands.
#[rustfmt::skip]
const STOCK_WORDS: &[&str] = &[
    "0", "1", "begin", "break", "catch", "cfg", "clone", "continue", "copy", "debug", "default",
    "derive", "do", "done", "e", "else", "end", "endif", "eq", "err", "error", "esac", "except",
    "false", "fi", "finally", "if", "inline", "mod", "nil", "none", "null", "ok", "override",
    "partialeq", "pass", "private", "protected", "public", "raise", "return", "self", "test",
    "tests", "then", "this", "true", "try",
];

/// Whether the line is an import, or holds only punctuation and stock words.
pub fn is_boilerplate(path: &str, line: &[u8]) -> bool {
    let mut words = line
        .split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    let is_stock = |word: &[u8]| {
        STOCK_WORDS
            .iter()
            .any(|stock| word.eq_ignore_ascii_case(stock.as_bytes()))
    };
    words.all(is_stock) || is_import(path, line)
}
