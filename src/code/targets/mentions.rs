//! The names and paths in an author's free text.

use crate::code::outline::segments;

/// More than this is prose or a pasted log, not a list of assumptions.
const LIMIT: usize = 50;

#[derive(Debug, PartialEq, Eq)]
pub struct Mention<'a> {
    pub text: &'a str,
    /// Whether it is written as code. A plain word counts only beside a file or type that defines
    /// it.
    pub is_code: bool,
}

/// Each sentence or line, which is one assumption.
pub fn sentences(text: &str) -> Vec<&str> {
    let parts = text
        .lines()
        .flat_map(|line| line.split("; "))
        .flat_map(|part| part.split_inclusive(". "));
    parts
        .map(|part| part.trim().trim_start_matches(['-', '*', ' ']))
        .filter(|part| !part.is_empty())
        .take(LIMIT)
        .collect()
}

pub fn mentions(sentence: &str) -> Vec<Mention<'_>> {
    let is_part = |c: char| c.is_alphanumeric() || "_:./-#`(".contains(c);
    let words = sentence
        .split(|c| !is_part(c))
        .flat_map(|word| word.split_inclusive('('))
        .flat_map(split_after_path);
    words.filter_map(mention).take(LIMIT).collect()
}

/// `tls.rs:limit`, `tls.rs::limit` and `tls.rs#limit` name a file and something in it.
fn split_after_path(word: &str) -> Vec<&str> {
    match word
        .split_once([':', '#'])
        .filter(|(path, _)| path.contains('.'))
    {
        Some((path, rest)) => vec![path, rest],
        None => vec![word],
    }
}

fn mention(word: &str) -> Option<Mention<'_>> {
    let is_marked = word.contains('`') || word.ends_with('(');
    let text = word
        .trim_end_matches(['.', ':', '`', '(', '-'])
        .trim_start_matches(['`', ':', '#'])
        .trim_start_matches("./");
    let has_inner_capital = text.chars().skip(1).any(char::is_uppercase);
    let is_code =
        is_marked || has_inner_capital || text.contains(['_', '/']) || segments(text).count() > 1;
    (text.len() > 1 && text.contains(char::is_alphabetic)).then_some(Mention { text, is_code })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_prose() {
        let found = mentions(
            "Assumes max_sessions in TlsSessionCache (./src/tls.rs:12) is 4, as `limit` and Pool::new() say.",
        );
        let code: Vec<&str> = found
            .iter()
            .filter(|mention| mention.is_code)
            .map(|mention| mention.text)
            .collect();
        assert_eq!(
            code,
            [
                "max_sessions",
                "TlsSessionCache",
                "src/tls.rs",
                "limit",
                "Pool::new"
            ]
        );
        let texts = |text| {
            mentions(text)
                .iter()
                .map(|mention| mention.text)
                .collect::<Vec<_>>()
        };
        assert_eq!(
            texts("src/tls.rs::limit, a.py#size"),
            ["src/tls.rs", "limit", "a.py", "size"]
        );
        assert_eq!(
            sentences("One. Two; three\r\n- four.rs"),
            ["One.", "Two", "three", "four.rs"]
        );
    }
}
