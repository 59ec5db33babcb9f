//! Names the parts of a token tree that can be watched.
//!
//! A definition is found by its bytes. The keys of a configuration file and the entries of a table
//! in code are found by one walk, which names each pair by its key and each row of a list by its
//! first string.

use std::collections::HashSet;
use std::ops::Range;

use bstr::ByteSlice;

use super::node::{BLOCK, LIST, Node, PAIR, TABLE, TEXT, extent};
use super::render;
use crate::code::syntax::Definition;

// These bound the result. They are far above what people write.
const MAX_KEY_BYTES: usize = 120;
const MAX_NAME_BYTES: usize = 400;
const MAX_TARGETS: usize = 100_000;

/// Where a target is in the tree: a run of siblings.
#[derive(Clone)]
pub struct Location {
    /// The index of each child on the way from the root to their parent.
    parent: Vec<usize>,
    run: Range<usize>,
}

impl Location {
    /// The outermost nodes within `bytes`.
    fn of(root: &Node, bytes: &Range<usize>) -> Self {
        let (mut parent, mut node) = (Vec::new(), root);
        loop {
            let first = (node.children).partition_point(|child| child.bytes.end <= bytes.start);
            let end = (node.children).partition_point(|child| child.bytes.start < bytes.end);
            let is_within = |it: &Node| bytes.start <= it.bytes.start && it.bytes.end <= bytes.end;
            match node.children.get(first..end) {
                Some([only])
                    if (!is_within(only) || only.kind == BLOCK) && !only.children.is_empty() =>
                {
                    parent.push(first);
                    node = only;
                }
                _ => {
                    return Self {
                        parent,
                        run: first..end,
                    };
                }
            }
        }
    }

    fn at(path: &[usize]) -> Self {
        let (index, parent) = path.split_last().unwrap_or((&0, &[]));
        Self {
            parent: parent.to_vec(),
            run: *index..index + 1,
        }
    }

    pub fn siblings<'a>(&self, root: &'a Node) -> &'a [Node] {
        let parent = (self.parent.iter()).try_fold(root, |node, index| node.children.get(*index));
        parent.map_or(&[], |parent| &parent.children)
    }

    pub fn earlier_siblings<'a>(&self, root: &'a Node) -> &'a [Node] {
        self.siblings(root)
            .get(..self.run.start)
            .unwrap_or_default()
    }

    pub fn nodes<'a>(&self, root: &'a Node) -> &'a [Node] {
        self.siblings(root)
            .get(self.run.clone())
            .unwrap_or_default()
    }
}

/// A file's targets. The two lists run side by side.
#[derive(Default)]
pub struct Targets {
    pub definitions: Vec<Definition>,
    pub locations: Vec<Location>,
}

impl Targets {
    /// The definitions of a source file, then the entries of the tables in its values.
    pub fn in_code(
        root: &Node,
        source: &render::Source,
        found: Vec<(Definition, Range<usize>)>,
    ) -> Self {
        let located = found
            .into_iter()
            .map(|(it, bytes)| (it, Location::of(root, &bytes)));
        let (definitions, locations): (Vec<_>, Vec<_>) = located.unzip();
        let mut walk = Walk::new(source, "entry");
        walk.taken = definitions.iter().map(|it| it.name.clone()).collect();
        let mut walked_to = 0;
        for (definition, location) in definitions.iter().zip(&locations) {
            let nodes = location.nodes(root);
            if holds_value(definition) && extent(nodes).start >= walked_to {
                walked_to = extent(nodes).end;
                for (index, node) in location.run.clone().zip(nodes) {
                    walk.path = [location.parent.as_slice(), &[index]].concat();
                    walk.children(node, &definition.name, true);
                }
            }
        }
        // A file may also be one table, as in `setup(...)` or `export default defineConfig(...)`.
        let defining: HashSet<usize> = (locations.iter())
            .flat_map(|it| it.parent.first().map_or(it.run.clone(), |at| *at..at + 1))
            .collect();
        for (index, statement) in root.children.iter().enumerate() {
            if !defining.contains(&index) {
                walk.path = vec![index];
                walk.children(statement, "", false);
            }
        }
        let mut targets = Self {
            definitions,
            locations,
        };
        targets.definitions.append(&mut walk.found.definitions);
        targets.locations.append(&mut walk.found.locations);
        targets
    }

    pub fn in_configuration(root: &Node, source: &render::Source) -> Self {
        let mut walk = Walk::new(source, "key");
        walk.children(root, "", false);
        walk.found
    }
}

/// Whether a target is data, rather than code or a type.
pub fn holds_value(target: &Definition) -> bool {
    matches!(
        target.kind,
        "const" | "variable" | "field" | "variant" | "macro" | "entry" | "key"
    )
}

struct Walk<'a> {
    source: &'a render::Source,
    kind: &'static str,
    /// The names of the definitions. An object's members in JavaScript are among them.
    taken: HashSet<String>,
    path: Vec<usize>,
    found: Targets,
}

impl<'a> Walk<'a> {
    fn new(source: &'a render::Source, kind: &'static str) -> Self {
        Self {
            source,
            kind,
            taken: HashSet::new(),
            path: Vec::new(),
            found: Targets::default(),
        }
    }

    /// Finds the entries below `parent`. Rows are looked for only where `takes_rows`, because the
    /// lists inside a row are its cells.
    fn children(&mut self, parent: &Node, prefix: &str, takes_rows: bool) {
        for (index, node) in parent.children.iter().enumerate() {
            if node.children.is_empty() || is_code(node) {
                continue;
            }
            let row = match parent.kind {
                // The first child is the list's bracket.
                LIST => item_name(node, index.saturating_sub(1)),
                _ if takes_rows && is_list(parent) => row_name(node),
                _ => None,
            };
            self.path.push(index);
            match (pair_key(node), row) {
                (Some(key), _) => self.entry(node, prefix, &key, true),
                (None, Some(key)) => self.entry(node, prefix, &key, false),
                (None, None) => self.children(node, prefix, takes_rows),
            }
            self.path.pop();
        }
    }

    fn entry(&mut self, node: &Node, prefix: &str, key: &str, takes_rows: bool) {
        let name = match prefix {
            "" => key.to_owned(),
            _ => format!("{prefix}.{key}"),
        };
        if name.len() > MAX_NAME_BYTES || self.found.definitions.len() >= MAX_TARGETS {
            return;
        }
        if !self.taken.contains(&name) {
            let (start, end) = self.source.lines(node.bytes.clone());
            self.found.locations.push(Location::at(&self.path));
            self.found.definitions.push(Definition {
                kind: self.kind,
                name: name.clone(),
                signature: key.to_owned(),
                start,
                end,
            });
        }
        self.children(node, &name, takes_rows);
    }
}

/// Whether a node holds statements. Rust's blocks are entered, since tables are built in
/// `LazyLock::new(|| { ... })`.
fn is_code(node: &Node) -> bool {
    matches!(
        node.kind,
        "statement_block" | "class_body" | "compound_statement" | "if_statement"
    )
}

fn is_list(node: &Node) -> bool {
    matches!(
        node.kind,
        "list"
            | "array"
            | "<tuple>"
            | "array_expression"
            | "array_initializer"
            | "array_literal"
            | "array_creation_expression"
            | "collection_expression"
            | "initializer_list"
            | "initializer_expression"
            | "literal_value"
            | "token_tree"
    )
}

/// The key of a node that pairs a key with a value: `a` for `"a": 1`, `a=1` or `[Kind::a] = 1`.
pub fn pair_key(node: &Node) -> Option<String> {
    let is_pair = matches!(
        node.kind,
        PAIR | "pair"
            | "keyword_argument"
            | "keyed_element"
            | "field_initializer"
            | "initializer_pair"
            | "<to>"
    );
    let key = node.children.first().filter(|_| is_pair)?;
    let is_name = |it: &&Node| {
        it.kind == TEXT
            || it.text.iter().any(u8::is_ascii_alphanumeric)
            || node.kind == PAIR && key.children.is_empty()
    };
    spelled(key.descendants().filter(is_name).last()?)
}

/// `rust` for `("rust", &["*.rs"])`: the first string of a row that has several cells.
fn row_name(row: &Node) -> Option<String> {
    let has_cells = row
        .descendants()
        .any(|it| it.has(",") || it.children.iter().any(|cell| pair_key(cell).is_some()));
    let first = row.descendants().find(|it| it.kind == TEXT)?;
    spelled(first).filter(|name| has_cells && !name.contains(' '))
}

/// A table in a configuration's list is called by its `name` or `id`, or else by its index.
fn item_name(item: &Node, index: usize) -> Option<String> {
    let table = item
        .children
        .last()
        .filter(|last| last.kind == TABLE && last.children.len() > 1);
    let table = Some(table.unwrap_or(item)).filter(|it| it.kind == TABLE)?;
    let value_of = |key: &str| {
        let is_it = |pair: &&Node| pair_key(pair).as_deref() == Some(key);
        spelled(table.children.iter().find(is_it)?.child("value")?)
    };
    Some(
        value_of("name")
            .or_else(|| value_of("id"))
            .unwrap_or_else(|| index.to_string()),
    )
}

/// A token's text, if it is fit to be part of a name.
fn spelled(token: &Node) -> Option<String> {
    let text = token.text.to_str().ok()?;
    let is_fit = (1..=MAX_KEY_BYTES).contains(&text.len()) && !text.contains(char::is_control);
    is_fit.then(|| text.to_owned())
}
