//! Makes text safe for a terminal, and fits it to a width.
//!
//! Widths are counted in terminal columns, of which a Chinese character or an emoji takes two.

use textwrap::core::Word;
use textwrap::{Options, WordSeparator, WordSplitter};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Tells whether the character moves the cursor, starts an escape or reorders what is shown.
fn is_unsafe(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns the text without terminal escapes or control characters.
pub fn plain(text: &str) -> String {
    if !text.contains(is_unsafe) {
        return text.to_owned();
    }
    // Each line is stripped on its own, so that an unfinished escape cannot swallow the rest.
    let lines = text.split_inclusive('\n').map(|line| {
        let body = anstream::adapter::strip_str(line.trim_end_matches('\n'))
            .to_string()
            .replace(is_unsafe, "");
        if line.ends_with('\n') {
            body + "\n"
        } else {
            body
        }
    });
    lines.collect()
}

/// Escapes the unsafe characters that JSON may hold raw. The JSON's value stays the same.
pub fn escape_in_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    let mut copied = 0;
    for (at, c) in json.char_indices().filter(|&(_, c)| is_unsafe(c)) {
        escaped += &json[copied..at];
        escaped += &format!("\\u{:04x}", u32::from(c));
        copied = at + c.len_utf8();
    }
    escaped += &json[copied..];
    // See `inert_in_logs`. In JSON these can only stand inside a string.
    escaped
        .replace("##[", r"##\u005b")
        .replace("##vso[", r"##vso\u005b")
}

/// Breaks up what a CI runner would take for a command of the job's: `::` at the start of a line,
/// and `##[` or `##vso[` anywhere in one.
pub fn inert_in_logs(text: &str) -> String {
    let lines = text.split_inclusive('\n').map(|line| {
        let line = line.replace("##[", "## [").replace("##vso[", "##vso [");
        match plain(&line).trim_start().starts_with("::") {
            true => line.replacen("::", ": :", 1),
            false => line,
        }
    });
    lines.collect()
}

/// Returns how many terminal columns a line of plain text takes.
pub fn columns(text: &str) -> usize {
    text.width()
}

/// Returns plain lines of at most `width` columns, keeping the text's own breaks and indents.
///
/// A longer word, such as a URL or a path, stays whole so that it can be copied.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for source in plain(text).trim_matches('\n').lines() {
        let leading = source.chars().take_while(|c| c.is_whitespace());
        let indent: String = leading.take(width / 2).collect();
        let options = Options::new(width)
            .initial_indent(&indent)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_separator(WordSeparator::Custom(find_words))
            .word_splitter(WordSplitter::NoHyphenation);
        lines.extend(
            textwrap::wrap(source.trim(), options)
                .into_iter()
                .map(String::from),
        );
    }
    lines
}

/// Splits a line after its spaces, and also before wide characters, because Chinese and Japanese
/// are written without spaces.
fn find_words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let mut words = Vec::new();
    let (mut start, mut previous) = (0, None);
    for (at, next) in line.char_indices() {
        if previous.is_some_and(|previous| may_break_between(previous, next)) {
            words.push(Word::from(&line[start..at]));
            start = at;
        }
        previous = Some(next);
    }
    words.push(Word::from(&line[start..]));
    Box::new(words.into_iter())
}

fn may_break_between(previous: char, next: char) -> bool {
    /// Joins several emoji into one picture.
    const JOINER: char = '\u{200d}';
    /// By convention, no line starts with one of these.
    const CLOSING_MARKS: &str = "、。，．：；！？）」』】";
    if previous == ' ' {
        return next != ' ';
    }
    let is_skin_tone = matches!(next, '\u{1f3fb}'..='\u{1f3ff}');
    next.width() == Some(2) && previous != JOINER && !is_skin_tone && !CLOSING_MARKS.contains(next)
}

/// Returns the lines of a text that holds one item on each, without any bullets that they were
/// typed with.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| {
        let unmarked = line.strip_prefix("- ").or(line.strip_prefix("* "));
        unmarked.unwrap_or(line)
    })
}

/// Returns a number with its noun, such as `1 commit` or `2 commits`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Names some code, as `max_sessions (src/tls.rs)` or as just the file.
pub fn place(file: &str, anchor: Option<&str>) -> String {
    one_line(&anchor.map_or_else(|| file.to_owned(), |anchor| format!("{anchor} ({file})")))
}

pub fn span(start: u32, end: u32) -> String {
    if start == end {
        format!("line {start}")
    } else {
        format!("lines {start}-{end}")
    }
}

/// Joins the lines. Text from a note must not start a line, where it could pass for ours.
pub fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

#[cfg(test)]
mod tests {
    use super::wrap;

    #[test]
    fn breaks_indents_and_long_words_are_kept() {
        let lines = wrap("one two three\n\n  see src/well-named/file.rs now", 10);
        let expected = [
            "one two",
            "three",
            "",
            "  see",
            "  src/well-named/file.rs",
            "  now",
        ];
        assert_eq!(lines, expected);
    }

    #[test]
    fn wide_text_breaks_without_spaces_but_not_inside_an_emoji_or_before_a_full_stop() {
        assert_eq!(wrap("接続を使う。次", 10), ["接続を使", "う。次"]);
        assert_eq!(wrap("👩‍💻👍🏽", 2), ["👩‍💻", "👍🏽"]);
    }
}
