//! YAML. Block and flow style give the same tree, as do the ways to quote and wrap a string.

use bstr::ByteSlice;
use tree_sitter::Node as Syntax;

use crate::code::syntax::{Literals, with_tree};
use crate::code::tokens::literals::Quoting;
use crate::code::tokens::node::{
    GROUP, LIST, MAX_DEPTH, Node, TABLE, TEXT, WORD, collection, extent,
};

/// YAML 1.1, which many programs still read, takes these for booleans unless they are quoted.
const OLD_BOOLEANS: [&[u8]; 6] = [b"yes", b"no", b"on", b"off", b"y", b"n"];

pub fn tree(text: &[u8]) -> Option<Node> {
    with_tree(&tree_sitter_yaml::LANGUAGE.into(), None, text, |root| {
        node(Some(root).filter(|root| !root.has_error())?, text, 0)
    })?
}

fn node(syntax: Syntax, text: &[u8], depth: usize) -> Option<Node> {
    let bytes = syntax.byte_range();
    let written = text.get(bytes.clone())?;
    let children = || -> Option<Vec<Node>> {
        let mut cursor = syntax.walk();
        let parts = syntax.named_children(&mut cursor);
        let parts = parts.filter(|part| part.kind() != "comment");
        parts.map(|part| node(part, text, depth + 1)).collect()
    };
    let null = || Node::token(WORD, bytes.end..bytes.end, "null");
    Some(match syntax.kind() {
        _ if depth >= MAX_DEPTH => return None,
        "flow_mapping" => collection(TABLE, bytes, children()?),
        "flow_sequence" => collection(LIST, bytes, children()?),
        // A block takes in the comments after it, so its items say how far it reaches.
        kind @ ("block_mapping" | "block_sequence") => {
            let items = children()?;
            let kind = if kind == "block_mapping" { TABLE } else { LIST };
            collection(kind, bytes.start..extent(&items).end, items)
        }
        "block_mapping_pair" | "flow_pair" => {
            let part = |field| match syntax.child_by_field_name(field) {
                Some(part) => node(part, text, depth + 1),
                None => Some(null()),
            };
            let mut key = part("key")?;
            if key.kind == TEXT {
                key.kind = WORD;
            }
            Node::pair(key, part("value")?)
        }
        "null_scalar" => Node::token(WORD, bytes, "null"),
        "boolean_scalar" => Node::token(WORD, bytes, written.to_ascii_lowercase()),
        "string_scalar" if OLD_BOOLEANS.contains(&written.to_ascii_lowercase().as_slice()) => {
            Node::token(WORD, bytes, written)
        }
        "string_scalar" => Node::token(TEXT, bytes, fold(written)),
        "single_quote_scalar" => {
            let contents = written.get(1..written.len().checked_sub(1)?)?;
            Node::token(TEXT, bytes, fold(contents).replace("''", "'"))
        }
        "double_quote_scalar" => {
            let quoting = Quoting::of(written, Literals::Rust)?;
            let contents = written.get(quoting.contents.clone())?;
            // An escaped line break joins two lines without a space, which folding would add.
            let is_escaped = contents.contains_str("\\\n");
            let contents = if is_escaped {
                contents.to_vec()
            } else {
                fold(contents)
            };
            Node::token(TEXT, bytes, quoting.decode(&contents))
        }
        "block_scalar" => {
            let end = bytes.start + written.trim_ascii_end().len();
            Node::token(TEXT, bytes.start..end, block_scalar(written))
        }
        "anchor" => Node::token("anchor", bytes, written),
        // A number keeps its spelling: the version 1.10 is not 1.1.
        _ if syntax.named_child_count() == 0 || syntax.kind() == "alias" => {
            Node::token(WORD, bytes, written)
        }
        _ => {
            let mut parts = children()?;
            match parts.len() {
                0 => null(),
                1 => parts.pop()?,
                _ => Node::around(GROUP, parts),
            }
        }
    })
}

/// Joins wrapped lines with a space. A blank line stands for a line break.
fn fold(written: &[u8]) -> Vec<u8> {
    let mut lines = written.split_str("\n");
    let mut folded = lines.next().unwrap_or_default().to_vec();
    for line in lines.map(<[u8]>::trim_ascii_start) {
        while folded.pop_if(|last| b" \t".contains(last)).is_some() {}
        if line.is_empty() {
            folded.push(b'\n');
        } else if !folded.ends_with(b"\n") {
            folded.push(b' ');
        }
        folded.extend(line);
    }
    folded
}

/// The text of a `|` or `>` scalar, without the indentation that all its lines share.
fn block_scalar(written: &[u8]) -> Vec<u8> {
    let (header, body) = written.split_once_str("\n").unwrap_or((written, b""));
    let header = header.split_str(" ").next().unwrap_or_default();
    let margin = |line: &[u8]| line.len() - line.trim_ascii_start().len();
    let filled = || body.lines().filter(|line| !line.trim_ascii().is_empty());
    let shared = filled().map(margin).min().unwrap_or_default();
    let lines = body.trim_ascii_end().lines();
    let mut text = bstr::join(
        "\n",
        lines.map(|line| line.get(shared..).unwrap_or_default()),
    );
    // Lines that are indented further are not folded, so then the style is part of the value.
    match header.starts_with(b">") {
        true if filled().all(|line| margin(line) == shared) => text = fold(&text),
        true => text.push(b'>'),
        false => {}
    }
    text.extend(match header {
        _ if header.contains(&b'-') => "".bytes(),
        _ if header.contains(&b'+') => "\n+".bytes(),
        _ => "\n".bytes(),
    });
    text
}
