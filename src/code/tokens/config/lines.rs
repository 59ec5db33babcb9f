//! The formats that are read line by line: INI, `.env` and Dockerfiles.
//!
//! A line that sets no key is kept as its words, so that a change to it still counts for the file.

use std::ops::Range;

use bstr::ByteSlice;

use crate::code::tokens::node::{GROUP, Node, Order, TABLE, TEXT, WORD, collection, extent};
use crate::code::tokens::plain;

/// `[section]` and `key = value`, in which an indented line continues the value above it.
pub fn ini(text: &[u8]) -> Node {
    let mut sections: Vec<(Option<Node>, Vec<Node>)> = vec![(None, Vec::new())];
    let mut key_indent = 0;
    for (start, line) in plain::lines(text) {
        let indent = line.len() - line.trim_ascii_start().len();
        let (start, line) = (start + indent, line.trim_ascii());
        let bytes = start..start + line.len();
        let Some((_, items)) = sections.last_mut() else {
            break;
        };
        let last_pair = items.last_mut().filter(|it| it.order == Order::ByKey);
        match (line, last_pair) {
            ([] | [b'#' | b';', ..], _) => {}
            (_, Some(pair)) if indent > key_indent => {
                pair.bytes.end = bytes.end;
                if let Some(value) = pair.children.last_mut() {
                    value.bytes.end = bytes.end;
                    value.children.push(Node::token(TEXT, bytes, line));
                }
            }
            ([b'[', name @ .., b']'], _) => {
                let name = name.replace("\"", "").replace(" ", ".");
                sections.push((Some(Node::token(WORD, bytes, name)), Vec::new()));
            }
            _ => {
                key_indent = indent;
                items.push(match line.find_byteset("=:") {
                    Some(at) => {
                        let value = value(text, start + at + 1..bytes.end, &[" #", " ;"]);
                        Node::pair(
                            word(text, start..start + at),
                            Node::around(GROUP, vec![value]),
                        )
                    }
                    None => word(text, bytes),
                });
            }
        }
    }
    let items = sections.into_iter().flat_map(|(name, items)| match name {
        Some(name) => {
            let bytes = items.first().map_or(name.bytes.clone(), |_| extent(&items));
            vec![Node::pair(name, collection(TABLE, bytes, items))]
        }
        None => items,
    });
    Node::around(TABLE, items.collect())
}

/// `KEY=value`, perhaps after `export`. A quoted value may run over several lines.
pub fn env(text: &[u8]) -> Node {
    let mut items: Vec<Node> = Vec::new();
    for (start, line) in plain::lines(text) {
        let end = start + line.len();
        let line = line.trim_ascii_start();
        let line = line.strip_prefix(b"export ").unwrap_or(line);
        let start = end - line.len();
        let is_continued = items.last().is_some_and(|last| last.bytes.end > start);
        if line.is_empty() || line.starts_with(b"#") || is_continued {
            continue;
        }
        items.push(match line.find_byte(b'=') {
            Some(at) => {
                let rest = text.get(start + at + 1..).unwrap_or_default();
                let is_quoted = matches!(rest.first(), Some(b'"' | b'\''));
                let quoted = is_quoted.then(|| plain::quoted_length(rest)).flatten();
                let end = end.max(start + at + 1 + quoted.unwrap_or_default());
                Node::pair(
                    word(text, start..start + at),
                    value(text, start + at + 1..end, &[" #"]),
                )
            }
            None => word(text, start..end),
        });
    }
    Node::around(TABLE, items)
}

/// `ARG` and `ENV` give a key for each name, and `FROM` and `EXPOSE` are keys themselves. A named
/// stage is `FROM.name`. The order of instructions counts.
pub fn dockerfile(text: &[u8]) -> Node {
    let (mut items, mut words) = (Vec::new(), Vec::new());
    for (start, line) in plain::lines(text) {
        if matches!(line.trim_ascii(), [] | [b'#', ..]) {
            continue;
        }
        let continued = line.trim_ascii_end().strip_suffix(b"\\");
        words.extend(shell_words(
            text,
            start..start + continued.unwrap_or(line).len(),
        ));
        if continued.is_none() {
            items.push(instruction(text, &std::mem::take(&mut words)));
        }
    }
    items.extend((!words.is_empty()).then(|| instruction(text, &words)));
    Node::around(GROUP, items)
}

fn instruction(text: &[u8], words: &[Range<usize>]) -> Node {
    let written = |bytes: &Range<usize>| text.get(bytes.clone()).unwrap_or_default();
    let joined = |words: &[Range<usize>]| {
        Node::around(
            GROUP,
            words
                .iter()
                .map(|it| value(text, it.clone(), &[]))
                .collect(),
        )
    };
    let Some((first, rest)) = words.split_first() else {
        return Node::around(GROUP, Vec::new());
    };
    let verb = written(first).to_ascii_uppercase();
    let key = |name: &[u8]| Node::token(WORD, first.clone(), name);
    let parts = match (verb.as_slice(), rest) {
        (b"FROM", [image @ .., as_word, stage])
            if !image.is_empty() && written(as_word).eq_ignore_ascii_case(b"as") =>
        {
            vec![Node::pair(
                key(&[b"FROM.", written(stage)].concat()),
                joined(image),
            )]
        }
        (b"FROM" | b"EXPOSE", [_, ..]) => vec![Node::pair(key(&verb), joined(rest))],
        (b"ENV", [name, values @ ..]) if !written(name).contains(&b'=') && !values.is_empty() => {
            vec![
                key(&verb),
                Node::pair(word(text, name.clone()), joined(values)),
            ]
        }
        (b"ARG" | b"ENV", _) => {
            let pairs = rest.iter().map(|it| {
                let equals = written(it).find_byte(b'=').map(|at| it.start + at);
                let value = value(text, equals.map_or(it.end, |at| at + 1)..it.end, &[]);
                Node::pair(word(text, it.start..equals.unwrap_or(it.end)), value)
            });
            [key(&verb)].into_iter().chain(pairs).collect()
        }
        _ => {
            let words = rest.iter().map(|it| word(text, it.clone()));
            [key(&verb)].into_iter().chain(words).collect()
        }
    };
    Node::around(GROUP, parts)
}

/// Splits a line at the white space outside quotes.
fn shell_words(text: &[u8], line: Range<usize>) -> Vec<Range<usize>> {
    let tokens = plain::split(text, line, |_| true);
    let words = tokens.chunk_by(|a, b| a.bytes.end == b.bytes.start);
    words.map(extent).collect()
}

/// The text in `bytes` without the white space around it.
fn word(text: &[u8], bytes: Range<usize>) -> Node {
    let written = text.get(bytes.clone()).unwrap_or_default();
    let start = bytes.end - written.trim_ascii_start().len();
    let written = written.trim_ascii();
    Node::token(WORD, start..start + written.len(), written)
}

/// A value without its quotes, or else without a comment that starts with one of `comment_marks`.
fn value(text: &[u8], bytes: Range<usize>, comment_marks: &[&str]) -> Node {
    let whole = word(text, bytes.clone());
    let is_quoted = matches!(whole.text.first(), Some(b'"' | b'\''));
    let quoted = is_quoted
        .then(|| plain::quoted_length(&whole.text))
        .flatten();
    let from = quoted.map_or(bytes.start, |length| whole.bytes.start + length);
    let tail = text.get(from..bytes.end).unwrap_or_default();
    let comment = comment_marks
        .iter()
        .filter_map(|mark| tail.find(mark))
        .min();
    let bare = word(text, bytes.start..comment.map_or(bytes.end, |at| from + at));
    let contents = match &*bare.text {
        // Only double quotes let a variable or an escape through, so there the kind counts.
        [b'\'', inner @ .., _] if inner.find_byteset("$\\").is_some() => &bare.text,
        [_, inner @ .., _] if quoted == Some(bare.text.len()) => inner,
        all => all,
    };
    Node::token(TEXT, bare.bytes.clone(), contents)
}
