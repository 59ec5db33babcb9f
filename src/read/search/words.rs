//! Splits text into words, and words into the terms that are indexed and looked up.
//!
//! A word is what a reader would take for one name, such as `src/tls.rs` or `Pool::maxSessions`.
//! Its terms are its parts, and also each compound written without its separators:
//!
//! ```text
//! Pool::maxSessions    Pool  max  Sessions  maxSessions  PoolmaxSessions
//! ```
//!
//! So a part finds the identifier, and `max_sessions` finds `maxSessions`. Letter case, accents
//! and word endings are left to SQLite's tokenizer.

use std::ops::Range;

/// Anything longer is data or an address, which nobody types.
const MAX_TERM_BYTES: usize = 80;
/// What joins the pieces of a compound, from the loosest bond to the tightest.
const SEPARATORS: [&[char]; 3] = [&['/', '\\', ':'], &['.'], &['_', '-']];

/// Where the words of a text are.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, c)| is_letter(*c))?;
        let mut end = start + first.len_utf8();
        let goes_on = |(_, c): &(usize, char)| {
            !stands_alone(first) && !stands_alone(*c) && (is_letter(*c) || is_separator(*c))
        };
        while let Some((at, c)) = characters.next_if(goes_on) {
            if !is_separator(c) {
                end = at + c.len_utf8();
            }
        }
        Some(start..end)
    })
}

/// Appends the terms of a text, each followed by a space. A word's whole form is its last term.
pub fn add_terms(text: &str, terms: &mut String) {
    for word in words(text).filter_map(|word| text.get(word)) {
        // Most words are plain, and need no second look.
        if word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase()) {
            add_term(word, terms);
        } else {
            add_compound(word, &SEPARATORS, terms);
        }
    }
}

pub fn terms(text: &str) -> String {
    let mut terms = String::new();
    add_terms(text, &mut terms);
    terms
}

/// Whether a word has several parts.
pub fn is_compound(word: &str) -> bool {
    word.contains(is_separator) || case_parts(word).nth(1).is_some()
}

fn add_compound(word: &str, separators: &[&[char]], terms: &mut String) {
    let mut count = 0;
    if let Some((loosest, tighter)) = separators.split_first() {
        for piece in word.split(*loosest).filter(|piece| !piece.is_empty()) {
            add_compound(piece, tighter, terms);
            count += 1;
        }
    } else {
        for part in case_parts(word) {
            add_term(part, terms);
            count += 1;
        }
    }
    if count > 1 {
        add_term(&word.replace(is_separator, ""), terms);
    }
}

fn add_term(term: &str, terms: &mut String) {
    if term.len() <= MAX_TERM_BYTES {
        terms.push_str(term);
        terms.push(' ');
    }
}

/// Splits `parseHTTPHeader` into `parse`, `HTTP` and `Header`. A plural such as `URLs` stays whole.
fn case_parts(name: &str) -> impl Iterator<Item = &str> {
    let mut rest = name;
    std::iter::from_fn(move || {
        let mut pairs = rest.chars().zip(rest.char_indices().skip(1));
        let boundary = pairs.find(|(before, (at, c))| {
            let after = rest.get(at + c.len_utf8()..).unwrap_or_default();
            let starts_word = after.starts_with(char::is_lowercase) && after != "s";
            c.is_uppercase() && (before.is_lowercase() || starts_word)
        });
        let (part, tail) = rest.split_at_checked(boundary.map_or(rest.len(), |(_, (at, _))| at))?;
        rest = tail;
        (!part.is_empty()).then_some(part)
    })
}

fn is_letter(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{36f}');
    c.is_alphanumeric() || is_accent
}

fn is_separator(c: char) -> bool {
    matches!(c, '/' | '\\' | ':' | '.' | '_' | '-')
}

/// Chinese and Japanese are written without spaces, so each character counts as a word.
fn stands_alone(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn identifiers_give_their_parts_and_then_their_whole() {
        for (text, expected) in [
            ("Plain words, twice.", "Plain words twice"),
            ("`MAX_SESSIONS`", "MAX SESSIONS MAXSESSIONS"),
            ("parseHTTPHeader()", "parse HTTP Header parseHTTPHeader"),
            ("URLs in UTF8", "URLs in UTF8"),
            ("src/tls.rs:", "src tls rs tlsrs srctlsrs"),
            ("--no-ignore __init__", "no ignore noignore init"),
            ("A::b_c", "A b c bc Abc"),
            ("TLS接続を", "TLS 接 続 を"),
        ] {
            assert_eq!(terms(text).trim_end(), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        /// This is what lets a term be quoted in a query without any escaping.
        #[test]
        fn terms_hold_only_letters(text in "([aB_./:\"*é接 -]|\\PC){0,40}") {
            prop_assert!(terms(&text).chars().all(|c| c == ' ' || is_letter(c)));
        }
    }
}
