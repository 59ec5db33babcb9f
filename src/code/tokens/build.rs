//! Turns a syntax tree into a tree of the tokens that count.
//!
//! It works from the leaves up. Comments are dropped, literals get their normal spelling, and each
//! finished node goes through a `tidy` function. Text that a grammar gives no node of its own
//! becomes a token too, so nothing but white space and comments can go unnoticed.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use bstr::ByteSlice;
use tree_sitter::Node as Syntax;

use super::literals::{self, Quoting};
use super::node::{GROUP, MAX_DEPTH, Node, TEXT, WORD};
use crate::code::syntax::Literals;

/// A larger tree would take over 40 MB, so its file is compared as plain text.
const MAX_NODES: usize = 400_000;

/// Builds the tree for `root`, unless it is too large. `tidy` also gets the source.
pub fn tree(
    root: Syntax,
    source: &[u8],
    style: Literals,
    tidy: &dyn Fn(&mut Node, &[u8]),
) -> Option<Node> {
    let mut builder = Builder {
        source,
        style,
        tidy,
        names: HashMap::default(),
    };
    (root.descendant_count() <= MAX_NODES).then(|| builder.parent(root, 0))
}

struct Builder<'a> {
    source: &'a [u8],
    style: Literals,
    tidy: &'a dyn Fn(&mut Node, &[u8]),
    names: HashMap<&'a str, &'static str, foldhash::fast::FixedState>,
}

impl<'a> Builder<'a> {
    fn text(&self, bytes: Range<usize>) -> &'a [u8] {
        self.source.get(bytes).unwrap_or_default()
    }

    /// A name from the grammar that outlives the syntax tree. Each is stored once in a process.
    fn name(&mut self, name: &'a str) -> &'static str {
        static STORED: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
        self.names.entry(name).or_insert_with(|| {
            let mut stored = STORED.lock().unwrap_or_else(PoisonError::into_inner);
            let lasting = stored.get(name).copied();
            let lasting = lasting.unwrap_or_else(|| name.to_owned().leak());
            stored.insert(lasting);
            lasting
        })
    }

    fn node(&mut self, syntax: Syntax<'a>, depth: usize) -> Option<Node> {
        let (kind, bytes) = (self.name(syntax.kind()), syntax.byte_range());
        let text = self.text(bytes.clone());
        // In Python, the indentation that an error has swallowed may be what changed.
        let is_opaque = depth >= MAX_DEPTH || syntax.is_error() && self.style == Literals::Python;
        Some(match kind {
            _ if text.is_empty() => return None,
            _ if !syntax.is_named() => Node::token(kind, bytes, text.trim_ascii()),
            _ if kind.ends_with("comment") => {
                let is_shebang = bytes.start == 0 && text.starts_with(b"#!");
                let is_directive = is_shebang || text.starts_with(b"//go:");
                return is_directive.then(|| Node::token(WORD, bytes, text.trim_ascii()));
            }
            "line_continuation" => return None,
            _ if is_opaque || is_verbatim(kind) => Node::token(kind, bytes, text),
            _ if is_number(kind) && self.style != Literals::Shell => {
                let has_integers = self.style != Literals::JavaScript;
                Node::token(WORD, bytes, literals::number(text, has_integers))
            }
            _ if is_string(kind) => {
                (self.string(syntax, depth)).unwrap_or_else(|| Node::token(WORD, bytes, text))
            }
            _ if syntax.child_count() == 0 => Node::token(kind, bytes, text),
            _ => self.parent(syntax, depth),
        })
    }

    fn parent(&mut self, syntax: Syntax<'a>, depth: usize) -> Node {
        let mut children = Vec::with_capacity(syntax.child_count() as usize);
        let (mut cursor, mut at) = (syntax.walk(), syntax.start_byte());
        let mut more = cursor.goto_first_child();
        while more {
            let child = cursor.node();
            children.extend(self.gap(at..child.start_byte()));
            if let Some(mut node) = self.node(child, depth + 1) {
                node.field = cursor.field_name().map_or("", |field| self.name(field));
                children.push(node);
            }
            at = child.end_byte();
            more = cursor.goto_next_sibling();
        }
        children.extend(self.gap(at..syntax.end_byte()));
        let mut node = Node::parent(self.name(syntax.kind()), syntax.byte_range(), children);
        if !syntax.is_error() {
            (self.tidy)(&mut node, self.source);
        }
        node
    }

    /// The token for text between two nodes, if it is more than white space.
    fn gap(&self, bytes: Range<usize>) -> Option<Node> {
        let text = self.text(bytes.clone()).trim_ascii();
        let is_continuation = |line: &[u8]| matches!(line.trim_ascii(), b"" | b"\\");
        if text.lines().all(is_continuation) {
            return None;
        }
        Some(Node::token(
            if text == b";" { ";" } else { WORD },
            bytes,
            text,
        ))
    }

    /// One token for a plain string, or its pieces between the code that it interpolates.
    fn string(&mut self, syntax: Syntax<'a>, depth: usize) -> Option<Node> {
        let bytes = syntax.byte_range();
        // A JSX attribute has no escapes, and Python's style is the one that keeps backslashes.
        let is_attribute = self.style == Literals::JavaScript
            && self.text(bytes.clone()).contains(&b'\\')
            && syntax
                .parent()
                .is_some_and(|it| it.kind() == "jsx_attribute");
        let style = if is_attribute {
            Literals::Python
        } else {
            self.style
        };
        let quoting = Quoting::of(self.text(bytes.clone()), style)?;
        let mut at = bytes.start + quoting.contents.start;
        let mut pieces = Vec::new();
        if !quoting.prefix.is_empty() {
            pieces.push(Node::token(WORD, bytes.start..at, &quoting.prefix));
        }
        let piece = |bytes: Range<usize>, text| Node::token(TEXT, bytes, quoting.decode(text));
        for code in syntax.named_children(&mut syntax.walk()) {
            if is_interpolation(code.kind()) {
                // Some grammars count the white space before the code as part of it.
                let start = code.end_byte() - self.text(code.byte_range()).trim_ascii_start().len();
                pieces.push(piece(at..start, self.text(at..start)));
                pieces.extend(self.node(code, depth + 1));
                at = code.end_byte();
            }
        }
        let end = bytes.start + quoting.contents.end;
        pieces.push(piece(at..end, self.text(at..end)));
        let mut node = Node::parent(GROUP, bytes, pieces);
        if node.children.len() == 1 {
            node.replace_with_child(0);
        }
        Some(node)
    }
}

fn is_string(kind: &str) -> bool {
    kind.ends_with("string_literal")
        || matches!(
            kind,
            "string"
                | "raw_string"
                | "template_string"
                | "encapsed_string"
                | "interpolated_string_expression"
                | "string_lit"
                | "quoted_template"
        )
}

fn is_interpolation(kind: &str) -> bool {
    kind.ends_with("_expression")
        || kind.ends_with("expansion")
        || kind.ends_with("substitution")
        || matches!(
            kind,
            "interpolation" | "template_interpolation" | "variable_name"
        )
}

fn is_number(kind: &str) -> bool {
    kind.ends_with("integer_literal")
        || kind.ends_with("floating_point_literal")
        || matches!(
            kind,
            "integer"
                | "float"
                | "number"
                | "int_literal"
                | "hex_literal"
                | "real_literal"
                | "float_literal"
                | "number_literal"
                | "imaginary_literal"
        )
}

/// Whether this is a literal in which even white space and quotes count.
fn is_verbatim(kind: &str) -> bool {
    matches!(
        kind,
        "heredoc"
            | "heredoc_body"
            | "heredoc_template"
            | "nowdoc"
            | "char_literal"
            | "character_literal"
            | "format_specifier"
            | "template_literal_type"
    )
}
