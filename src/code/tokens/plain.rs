//! Tokens of text that has no grammar.
//!
//! Each line is split into words, quoted strings and punctuation, and holds the lines that are
//! indented below it. Comments, blank lines and the width of white space are left out.

use std::ops::Range;

use bstr::ByteSlice;

use super::node::{BLOCK, GROUP, MAX_DEPTH, Node, TEXT, WORD};
use crate::code::syntax::lines::is_comment;
use crate::sys::files::BOM;

/// The kind of a line together with its indented block.
const LINE: &str = "<line>";
/// A tab is this much indentation.
const TAB_WIDTH: usize = 8;

/// Each line with the byte at which it starts.
pub fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    text.split_str("\n").scan(0, |next, line| {
        let start = *next;
        *next += line.len() + 1;
        Some((start, line))
    })
}

/// The lines of the file at `path`, nested by their indentation.
pub fn tree(path: &str, text: &[u8]) -> Node {
    let mut done = Vec::new();
    // The lines whose block may still grow, each with its indentation, outermost first.
    let mut open: Vec<(usize, Node)> = Vec::new();
    for (start, line) in lines(text) {
        let words = line_tokens(path, text, start..start + line.len());
        if words.is_empty() {
            continue;
        }
        let margin = line.iter().take_while(|byte| byte.is_ascii_whitespace());
        let indent = margin.map(|byte| if *byte == b'\t' { TAB_WIDTH } else { 1 });
        let indent = indent.sum();
        let is_too_deep = open.len() >= MAX_DEPTH;
        close(&mut open, &mut done, if is_too_deep { 0 } else { indent });
        // An empty token ends the words, which keeps them apart from the lines of the block.
        let mut words = Node::around(GROUP, words);
        words
            .children
            .push(Node::token(WORD, words.bytes.end..words.bytes.end, ""));
        open.push((indent, Node::around(LINE, vec![words])));
    }
    close(&mut open, &mut done, 0);
    Node::around(BLOCK, done)
}

/// Ends the blocks of the open lines that are indented by `indent` or more.
fn close(open: &mut Vec<(usize, Node)>, done: &mut Vec<Node>, indent: usize) {
    while let Some((_, line)) = open.pop_if(|(own, _)| *own >= indent) {
        match open.last_mut() {
            Some((_, parent)) => {
                parent.bytes.end = line.bytes.end;
                parent.children.push(line);
            }
            None => done.push(line),
        }
    }
}

/// The tokens of a line, up to its comment. A path or a flag is one word, because a space inside
/// it would change its meaning.
pub fn line_tokens(path: &str, text: &[u8], line: Range<usize>) -> Vec<Node> {
    let mut tokens = split(text, line.clone(), |byte| !b"=,;()[]{}".contains(&byte));
    let comment = tokens.iter().position(|token| {
        let before = text.get(line.start..token.bytes.start).unwrap_or_default();
        let rest = text.get(token.bytes.start..line.end).unwrap_or_default();
        let opens: &[u8] = if before.trim_ascii().is_empty() {
            b"#/-<;*"
        } else {
            b"#/-<"
        };
        rest.first().is_some_and(|byte| opens.contains(byte))
            && before.last().is_none_or(u8::is_ascii_whitespace)
            && is_comment(path, rest)
    });
    tokens.truncate(comment.unwrap_or(usize::MAX));
    tokens
}

/// Splits a stretch of `text` into quoted strings, runs of word bytes, and single other bytes.
pub fn split(text: &[u8], bytes: Range<usize>, in_word: impl Fn(u8) -> bool) -> Vec<Node> {
    let is_quote = |byte: u8| b"\"'".contains(&byte);
    let in_word = |byte: u8| in_word(byte) && !byte.is_ascii_whitespace() && !is_quote(byte);
    let (mut tokens, mut at) = (Vec::new(), bytes.start);
    while let Some(rest @ [first, ..]) = text.get(at..bytes.end) {
        let quoted = is_quote(*first).then(|| quoted_length(rest)).flatten();
        let word = || rest.iter().take_while(|byte| in_word(**byte)).count();
        let length = quoted.unwrap_or_else(word).max(1);
        if !first.is_ascii_whitespace() {
            let kind = if quoted.is_some() { TEXT } else { WORD };
            let token = rest.get(..length).unwrap_or_default();
            tokens.push(Node::token(kind, at..at + length, token));
        }
        at += length;
    }
    tokens
}

/// The length of the string that `text` starts with, with its quotes. `None` if it never ends.
pub fn quoted_length(text: &[u8]) -> Option<usize> {
    let mut bytes = text.iter().enumerate();
    let (_, quote) = bytes.next()?;
    while let Some((at, byte)) = bytes.next() {
        if byte == quote {
            return Some(at + 1);
        } else if *byte == b'\\' {
            bytes.next();
        }
    }
    None
}

/// The lines of a [`tree`] that hold `word`, each with its block.
pub fn holding<'a>(tree: &'a Node, word: &str) -> Vec<&'a Node> {
    let holds = |token: &Node| occurrences(&token.text, word).next().is_some();
    let (mut found, mut waiting) = (Vec::new(), vec![tree]);
    while let Some(node) = waiting.pop() {
        let words = node.children.first().filter(|_| node.kind == LINE);
        if words.is_some_and(|words| words.children.iter().any(holds)) {
            found.push(node);
        } else {
            waiting.extend(node.children.iter().rev().filter(|line| line.kind == LINE));
        }
    }
    found
}

/// Where `word` stands in the text as a whole word.
pub fn occurrences<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_edge = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_none_or(|byte| !is_word_byte(*byte))
    };
    let follows_bom = move |at: usize| text.get(..at) == Some(BOM.as_bytes());
    text.find_iter(word).filter(move |at| {
        (is_edge(at.checked_sub(1)) || follows_bom(*at)) && is_edge(Some(at + word.len()))
    })
}

/// Whether a byte can be part of a name or a number.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}
