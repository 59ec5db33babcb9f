//! Says which stretches of a file are comments, strings, keywords and so on, for display.
//!
//! The grammars name their nodes much alike, so the names alone decide, and a new language needs
//! no rules here. In a file with no grammar, only whole lines of comment are found.

use std::ops::Range;

use tree_sitter::Node;

use super::find::dialect;
use super::languages::Language;
use super::{lines, parse};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Highlight {
    Comment,
    String,
    Constant,
    Keyword,
    Type,
    Function,
}

/// Returns byte ranges in ascending order. They do not overlap, but may span lines.
pub fn highlights(path: &str, source: &[u8]) -> Vec<(Range<usize>, Highlight)> {
    let parsed = Language::detect(path, source).and_then(|language| {
        parse::with_tree(
            &dialect(language, source).grammar(),
            Some(path),
            source,
            in_tree,
        )
    });
    parsed.unwrap_or_else(|| comment_lines(path, source))
}

fn comment_lines(path: &str, source: &[u8]) -> Vec<(Range<usize>, Highlight)> {
    let (mut found, mut start) = (Vec::new(), 0);
    for line in source.split_inclusive(|byte| *byte == b'\n') {
        if lines::is_comment(path, line.trim_ascii()) {
            found.push((start..start + line.len(), Highlight::Comment));
        }
        start += line.len();
    }
    found
}

/// Walks without recursion, since a file decides how deep its tree is.
fn in_tree(root: Node<'_>) -> Vec<(Range<usize>, Highlight)> {
    let (mut found, mut cursor) = (Vec::new(), root.walk());
    let mut parents: Vec<Node<'_>> = Vec::new();
    loop {
        let node = cursor.node();
        let is_function_name = || match cursor.field_name() {
            Some("function" | "macro") => true,
            Some("name" | "declarator") => parents.last().is_some_and(|parent| {
                parent.kind().contains("function") || parent.kind().contains("method")
            }),
            _ => false,
        };
        let highlight = match node.kind().ends_with("identifier") && node.child_count() == 0 {
            true if is_function_name() => Some(Highlight::Function),
            _ => of_kind(node.kind(), node.is_named()),
        };
        match highlight {
            Some(highlight) => found.push((node.byte_range(), highlight)),
            None if cursor.goto_first_child() => {
                parents.push(node);
                continue;
            }
            None => {}
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return found;
            }
            parents.pop();
        }
    }
}

/// A node without a name is a token that the grammar spells out: a keyword or punctuation.
fn of_kind(kind: &str, is_named: bool) -> Option<Highlight> {
    let is_word = || kind.len() > 1 && kind.bytes().all(|byte| byte.is_ascii_lowercase());
    let has = |parts: &[&str]| parts.iter().any(|part| kind.contains(part));
    Some(match kind {
        "true" | "false" | "null" | "nil" | "none" => Highlight::Constant,
        _ if !is_named => return is_word().then_some(Highlight::Keyword),
        "self" | "this" | "super" | "crate" | "mutable_specifier" => Highlight::Keyword,
        "type_identifier" | "primitive_type" | "predefined_type" => Highlight::Type,
        "char_literal" | "character_literal" | "rune_literal" | "heredoc_body" | "regex" => {
            Highlight::String
        }
        "integer" | "float" | "number" | "int_literal" | "real_literal" => Highlight::Constant,
        _ if kind.ends_with("comment") => Highlight::Comment,
        _ if kind.ends_with("string") || kind.ends_with("string_literal") => Highlight::String,
        _ if kind.ends_with("_literal") && has(&["integer", "float", "number"]) => {
            Highlight::Constant
        }
        _ => return None,
    })
}
