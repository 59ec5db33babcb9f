//! Turns the head of a definition into a signature of one line, such as `fn acquire(&self)`.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

const MAX_CHARS: usize = 200;
/// This is more than enough source for one line, however deeply it is indented.
const MAX_SOURCE_BYTES: usize = 4096;

/// The bytes `head` of `node`, without comments, attributes and line breaks.
pub fn signature(node: Node, head: Range<usize>, source: &[u8]) -> String {
    let head = head.start..head.end.min(head.start + MAX_SOURCE_BYTES);
    let slice = |range| source.get(range).unwrap_or_default();
    let mut text = Vec::new();
    let mut from = head.start;
    if slice(head.clone()).find_byteset("/#@[").is_some() {
        for gap in preambles(node, head.end) {
            text.extend_from_slice(slice(from..gap.start));
            text.push(b' ');
            from = gap.end;
        }
    }
    text.extend_from_slice(slice(from..head.end));

    let line = one_line(&text)
        .replace("( ", "(")
        .replace(", )", ")")
        .replace(" )", ")");
    let line = line.trim_end_matches([' ', ';', ',', ':', '=', '{', '\\']);
    if line.chars().count() <= MAX_CHARS {
        return line.to_owned();
    }
    line.chars().take(MAX_CHARS - 1).chain(['…']).collect()
}

/// `text` with each run of white space and control characters as one space.
pub fn one_line(text: &[u8]) -> String {
    let text = text.to_str_lossy();
    let pieces = text.split(|c: char| c.is_whitespace() || c.is_control());
    pieces
        .filter(|piece| !piece.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The comments and attributes in `node` that start before the byte `end`.
fn preambles(node: Node, end: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut cursor = node.walk();
    while cursor.node().start_byte() < end {
        if is_preamble(cursor.node().kind()) {
            found.push(cursor.node().byte_range());
        } else if cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
        }
    }
    found
}

/// Whether nodes of this kind describe the definition that follows them.
pub fn is_preamble(kind: &str) -> bool {
    matches!(
        kind,
        "comment"
            | "line_comment"
            | "block_comment"
            | "multiline_comment"
            | "attribute_item"
            | "attribute_list"
            | "decorator"
            | "annotation"
            | "marker_annotation"
    )
}
