//! Splits one line into the tokens that say whether an edit changed its meaning.
//!
//! A history has thousands of versions of a file, so parsing each is out of the question. This
//! lexer knows only words, quotes and comment marks. What a formatter may add or remove (spaces,
//! commas, semicolons, braces and the kind of quote) gives no token.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use bstr::ByteSlice;
use foldhash::fast::FixedState;

use crate::code::syntax::lines::is_comment;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Token {
    hash: u64,
    pub is_word: bool,
    pub is_comment: bool,
}

/// What a line holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// No word at all, as in a blank line or a closing brace.
    Filler,
    Comment,
    Code,
}

#[derive(Debug, Clone)]
pub struct Line {
    pub tokens: Vec<Token>,
    pub content: Content,
    /// Equal for two lines with the same tokens.
    pub key: u64,
}

pub struct Lexer {
    /// What starts a comment in this kind of file.
    marks: Vec<&'static str>,
}

impl Lexer {
    pub fn for_file(path: &str) -> Self {
        let starts_comment = |mark: &&str| is_comment(path, format!("{mark} text").as_bytes());
        Self {
            marks: ["//", "/*", "#", "-- "]
                .into_iter()
                .filter(starts_comment)
                .collect(),
        }
    }

    /// Those of the wanted lines that have words, by their numbers from 0.
    pub fn lines(
        &self,
        lines: &[&[u8]],
        wanted: impl Iterator<Item = usize>,
    ) -> BTreeMap<usize, Line> {
        let with_words = wanted.filter(|at| lines.get(*at).is_some_and(|line| has_words(line)));
        let lexed = with_words.map(|at| (at, self.line(lines[at])));
        (lexed.filter(|(_, line)| line.content != Content::Filler)).collect()
    }

    fn line(&self, text: &[u8]) -> Line {
        let text = text.trim_ascii();
        let continues_block = self.marks.contains(&"/*")
            && (text.starts_with(b"* ") && !text.ends_with(b";") || text.starts_with(b"*/"));
        let mut tokens = Vec::with_capacity(text.len() / 3);
        self.scan(text, continues_block, &mut tokens);
        let words = || tokens.iter().filter(|token| token.is_word);
        let content = if words().any(|word| !word.is_comment) {
            Content::Code
        } else if words().next().is_some() {
            Content::Comment
        } else {
            Content::Filler
        };
        Line {
            key: hash(&tokens),
            tokens,
            content,
        }
    }

    fn scan(&self, mut rest: &[u8], mut is_comment: bool, tokens: &mut Vec<Token>) {
        let mut in_block = false;
        while let Some(&first) = rest.first() {
            let may_start_comment = !is_comment && first.is_ascii_punctuation();
            let starts = |mark: &&str| mark.as_bytes()[0] == first && rest.starts_with_str(mark);
            if may_start_comment && self.marks.iter().any(starts) {
                (is_comment, in_block) = (true, rest.starts_with(b"/*"));
            }
            let token = |text: &[u8], is_word| Token {
                hash: hash(text),
                is_word,
                is_comment,
            };
            let length = if is_word_byte(first) {
                let length = rest.iter().take_while(|byte| is_word_byte(**byte)).count();
                tokens.push(token(&rest[..length], true));
                length
            } else if let Some(inner) = quoted(rest).filter(|_| !is_comment) {
                // The words make two literals alike, and the whole tells `", "` from `","`.
                tokens.extend(words(inner).map(|word| token(word, true)));
                tokens.push(token(inner, false));
                inner.len() + 2
            } else if in_block && rest.starts_with(b"*/") {
                (is_comment, in_block) = (false, false);
                2
            } else {
                let is_layout = first.is_ascii_whitespace() || b",;{}".contains(&first);
                if !is_layout && !is_comment {
                    tokens.push(token(&[first], false));
                }
                1
            };
            rest = &rest[length..];
        }
    }
}

pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let words = text.split(|byte| !is_word_byte(*byte));
    words.filter(|word| !word.is_empty())
}

/// Whether the line has any word. Lines without one are too common to have a history.
pub fn has_words(line: &[u8]) -> bool {
    line.iter().any(|byte| is_word_byte(*byte))
}

/// The inside of the string literal that `text` starts with, if the line also closes it.
fn quoted(text: &[u8]) -> Option<&[u8]> {
    let (quote @ (b'"' | b'\''), rest) = text.split_first()? else {
        return None;
    };
    let mut is_escaped = false;
    let end = rest.iter().position(|byte| {
        let closes = byte == quote && !is_escaped;
        is_escaped = *byte == b'\\' && !is_escaped;
        closes
    })?;
    rest.get(..end)
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(path: &str, text: &str) -> Line {
        Lexer::for_file(path).line(text.as_bytes())
    }

    #[test]
    fn layout_and_the_kind_of_quote_do_not_count() {
        let key = |text| line("a.py", text).key;
        assert_eq!(key("f( 'a' , 1<<3 , )"), key("\tf(\"a\", 1 << 3);\r"));
        assert_ne!(key("join(', ')"), key("join(',')"));
        assert_ne!(key("total // 2"), key("total // 3"));
    }

    #[test]
    fn a_comment_starts_only_outside_a_string() {
        for (path, text, content) in [
            ("a.rs", "// let a = 1;", Content::Comment),
            ("a.c", " * The pool.", Content::Comment),
            ("a.c", "/* why */ run();", Content::Code),
            ("a.rs", "\"http://host\",", Content::Code),
            ("a.rs", "#[test]", Content::Code),
            ("a.py", "# why", Content::Comment),
            ("a.rs", "});", Content::Filler),
        ] {
            assert_eq!(line(path, text).content, content, "{text}");
        }
    }
}
