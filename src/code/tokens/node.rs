//! A tree of the tokens that count, and its hash.
//!
//! The hash takes in the tokens and how they nest, but not the kinds of the nodes, and a node with
//! one child hashes as that child. So it does not matter how a grammar wraps things.

use std::ops::Range;

use sha1_smol::Sha1;

/// Nesting beyond this is kept as raw text, which bounds the stack of every walk over the tree.
pub const MAX_DEPTH: usize = 150;

// The kinds that no grammar has.
/// A string's contents. It never equals a token with the same letters.
pub const TEXT: &str = "<text>";
/// A token that is neither a name nor punctuation.
pub const WORD: &str = "<word>";
/// A key, then its value.
pub const PAIR: &str = "<pair>";
/// The pairs of a configuration file's table.
pub const TABLE: &str = "<table>";
/// The items of a configuration file's list.
pub const LIST: &str = "<list>";
pub const GROUP: &str = "<group>";
/// Statements, or the lines of plain text. Several grammars have this kind too.
pub const BLOCK: &str = "block";

#[derive(Clone, Debug)]
pub struct Node {
    /// The grammar's name for it. That of punctuation or a keyword is its text.
    pub kind: &'static str,
    /// Its part in its parent, such as `name` or `value`. Often empty.
    pub field: &'static str,
    pub bytes: Range<usize>,
    /// A token's text in its normal spelling. Empty for a node with children.
    pub text: Box<[u8]>,
    pub children: Vec<Node>,
    pub order: Order,
}

/// Whether a node's place among its neighbours counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Fixed,
    /// Neighbouring pairs may swap places, unless they have the same key: then the last one wins.
    ByKey,
    /// Neighbouring imports may swap places.
    Any,
}

impl Node {
    pub fn token(kind: &'static str, bytes: Range<usize>, text: impl AsRef<[u8]>) -> Self {
        Self {
            text: text.as_ref().into(),
            ..Self::parent(kind, bytes, Vec::new())
        }
    }

    pub fn parent(kind: &'static str, bytes: Range<usize>, children: Vec<Self>) -> Self {
        Self {
            kind,
            field: "",
            bytes,
            text: Box::default(),
            children,
            order: Order::Fixed,
        }
    }

    /// A node that reaches as far as its children do.
    pub fn around(kind: &'static str, children: Vec<Self>) -> Self {
        Self::parent(kind, extent(&children), children)
    }

    pub fn pair(key: Self, mut value: Self) -> Self {
        value.field = "value";
        Self {
            order: Order::ByKey,
            ..Self::around(PAIR, vec![key, value])
        }
    }

    pub fn child(&self, field: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.field == field)
    }

    pub fn has(&self, kind: &str) -> bool {
        self.children.iter().any(|child| child.kind == kind)
    }

    /// The node itself, or what it wraps if that is all it does.
    pub fn unwrapped(&self) -> &Self {
        match self.children.as_slice() {
            [only] => only.unwrapped(),
            _ => self,
        }
    }

    /// The node and everything in it, in source order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Becomes its child at `index`, but keeps its own place and extent.
    pub fn replace_with_child(&mut self, index: usize) {
        if index < self.children.len() {
            *self = Self {
                field: self.field,
                bytes: self.bytes.clone(),
                ..self.children.swap_remove(index)
            };
        }
    }

    pub fn remove(&mut self, kinds: &[&str]) {
        self.children.retain(|child| !kinds.contains(&child.kind));
    }

    pub fn hash(&self) -> Hash {
        hash_all(std::slice::from_ref(self), None)
    }
}

pub type Hash = [u8; 20];

/// The hash of a run of siblings, in which every token spelled `hidden` counts as the same.
pub fn hash_all(nodes: &[Node], hidden: Option<&[u8]>) -> Hash {
    let mut written = Vec::new();
    write_all(nodes, b'(', hidden, &mut written);
    Sha1::from(written).digest().bytes()
}

/// Writes nodes so that no two different trees give the same bytes.
fn write_all(nodes: &[Node], open: u8, hidden: Option<&[u8]>, out: &mut Vec<u8>) {
    if let [only] = nodes {
        return write(only, hidden, out);
    }
    out.push(open);
    if nodes.iter().all(|node| node.order == Order::Fixed) {
        for node in nodes {
            write(node, hidden, out);
        }
    } else {
        for node in in_normal_order(nodes, hidden) {
            write(node, hidden, out);
        }
    }
    out.push(b')');
}

fn write(node: &Node, hidden: Option<&[u8]>, out: &mut Vec<u8>) {
    if !node.children.is_empty() {
        // Two statements are not one with the same tokens, as `return` and `a` are not `return a`.
        let open = if is_statement_list(node.kind) {
            b'{'
        } else {
            b'('
        };
        write_all(&node.children, open, hidden, out);
    } else if hidden == Some(&node.text) {
        out.push(b'?');
    } else {
        out.push(if node.kind == TEXT { b'"' } else { b't' });
        out.extend_from_slice(&(node.text.len() as u32).to_le_bytes());
        out.extend_from_slice(&node.text);
    }
}

/// Whether nodes of this kind may hold statements with no token between or around them.
fn is_statement_list(kind: &str) -> bool {
    matches!(
        kind,
        BLOCK
            | "block_body"
            | "body_statement"
            | "module"
            | "program"
            | "source_file"
            | "statement_list"
            | "statements"
            | "then"
    )
}

/// The nodes, sorted wherever their order does not count.
pub fn in_normal_order<'a>(nodes: &'a [Node], hidden: Option<&[u8]>) -> Vec<&'a Node> {
    let mut sorted: Vec<&Node> = nodes.iter().collect();
    for run in sorted.chunk_by_mut(|a, b| a.order == b.order && a.order != Order::Fixed) {
        run.sort_by_cached_key(|node| {
            let key = node.children.first().filter(|_| node.order == Order::ByKey);
            let mut written = Vec::new();
            write(key.unwrap_or(node), hidden, &mut written);
            written
        });
    }
    sorted
}

/// The bytes from the start of the earliest node to the end of the latest.
pub fn extent<'a>(nodes: impl IntoIterator<Item = &'a Node>) -> Range<usize> {
    let ranges = nodes.into_iter().map(|node| node.bytes.clone());
    let joined = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    joined.unwrap_or_default()
}

/// A table or a list of a configuration file. It starts with a token for its bracket, without
/// which `[1]` would hash as `1`.
pub fn collection(kind: &'static str, bytes: Range<usize>, items: Vec<Node>) -> Node {
    let bracket = Node::token(kind, bytes.start..bytes.start, kind);
    Node::parent(kind, bytes, [bracket].into_iter().chain(items).collect())
}
