//! Turns what the user typed into FTS5 queries.
//!
//! Nothing that is typed is syntax. The terms are quoted and joined by `OR`, so a commit needs
//! only one of them, and BM25 puts first those that have the most and the rarest.

use super::words::{is_compound, terms, words};

/// Each term costs a pass over its commits. No question that a person types comes near this.
const MAX_TERMS: usize = 64;

/// The words that phrase a question without saying what it is about.
#[rustfmt::skip]
const STOP_WORDS: &[&str] = &[
    "a", "about", "after", "again", "all", "also", "an", "and", "any", "are", "aren", "as", "at",
    "be", "been", "before", "both", "but", "by", "can", "could", "did", "didn", "do", "does",
    "doesn", "don", "each", "for", "from", "had", "has", "have", "how", "i", "if", "in", "into",
    "is", "isn", "it", "its", "just", "many", "more", "no", "not", "of", "off", "on", "once",
    "only", "or", "other", "our", "out", "over", "own", "rather", "s", "same", "should", "so",
    "some", "still", "such", "t", "than", "that", "the", "their", "then", "there", "these", "they",
    "this", "to", "too", "up", "very", "was", "wasn", "we", "were", "what", "when", "where",
    "whether", "which", "who", "why", "will", "with", "would", "you",
];

pub struct Question {
    /// Each term once, quoted.
    phrases: Vec<String>,
    /// The whole forms, quoted, where nothing but identifiers was typed.
    identifiers: Vec<String>,
}

impl Question {
    /// `None` for a text without a letter or a digit.
    pub fn parse(text: &str) -> Option<Self> {
        let is_stop_word = |word: &str| STOP_WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
        let all = || words(text).filter_map(|word| text.get(word));
        let has_subject = !all().all(is_stop_word);
        let kept = || all().filter(|word| !has_subject || !is_stop_word(word));

        let (mut phrases, mut identifiers) = (Vec::new(), Vec::new());
        for word in kept() {
            let terms = terms(word).to_ascii_lowercase();
            let telling = terms.split_whitespace();
            let telling = telling.filter(|term| !has_subject || !is_stop_word(term));
            telling.for_each(|term| add_phrase(&mut phrases, term));
            if let Some(whole) = terms.split_whitespace().next_back() {
                add_phrase(&mut identifiers, whole);
            }
        }
        // In a sentence, a word such as `GitHub` or `built-in` must not outweigh all the others.
        if !kept().all(is_compound) {
            identifiers.clear();
        }
        (!phrases.is_empty()).then_some(Self {
            phrases,
            identifiers,
        })
    }

    /// A query for each term.
    pub fn phrases(&self) -> &[String] {
        &self.phrases
    }

    /// The query for the commits that have any of the terms.
    pub fn any_term(&self) -> String {
        self.phrases.join(" OR ")
    }

    /// The query for the commits that rank above all others, because they name an identifier whole.
    pub fn any_identifier(&self) -> Option<String> {
        (!self.identifiers.is_empty()).then(|| self.identifiers.join(" OR "))
    }
}

fn add_phrase(phrases: &mut Vec<String>, term: &str) {
    let phrase = format!("\"{term}\"");
    if phrases.len() < MAX_TERMS && !phrases.contains(&phrase) {
        phrases.push(phrase);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn query(text: &str) -> Option<String> {
        Question::parse(text).map(|question| question.any_term())
    }

    #[test]
    fn operators_are_words_and_stop_words_count_only_alone() {
        let expected = r#""pool" OR "near" OR "x""#;
        assert_eq!(query(r#"Why "pool* NEAR(-x pool"#).unwrap(), expected);
        assert_eq!(query("AND not").unwrap(), r#""and" OR "not""#);
        assert_eq!(query(r#" * "" ^ "#), None);
    }

    #[test]
    fn identifiers_come_first_only_when_nothing_else_is_asked() {
        let first = |text| Question::parse(text).unwrap().any_identifier();
        assert_eq!(first("why MAX_AGE?").unwrap(), r#""maxage""#);
        assert_eq!(first("releases on GitHub"), None);
    }
}
