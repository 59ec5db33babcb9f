//! Walks a tree's declarations, never its function bodies, and applies a language's rules.

use std::ops::Range;

use tree_sitter::Node;

use super::definition::Definition;
use super::languages::Language;
use super::rules::{Candidate, Item, Role, Scope};
use super::signature::{is_preamble, signature};

// These bound the stack and the result. They are far above what people write.
const MAX_DEPTH: usize = 96;
const MAX_NAME_BYTES: usize = 400;
const MAX_DEFINITIONS: usize = 50_000;

/// The definitions under `root` that overlap one of the inclusive ranges in `lines`.
/// Each comes with its bytes, which take in its attributes but not the comments above them.
pub fn collect(
    language: Language,
    root: Node,
    source: &[u8],
    lines: &[(u32, u32)],
) -> Vec<(Definition, Range<usize>)> {
    let mut walk = Walk {
        language,
        source,
        lines: disjoint(lines),
        preamble: None,
        attributes_start: None,
        code_end: 0,
        found: Vec::new(),
    };
    let top = Level {
        prefix: "",
        scope: Scope::File,
        wrapper: None,
        depth: 0,
    };
    walk.children(root, top);
    walk.found
}

struct Walk<'a> {
    language: Language,
    source: &'a [u8],
    lines: Vec<(u32, u32)>,
    /// The run of comments and attributes just passed: its first line, and the last line on
    /// which a definition may start and still own it.
    preamble: Option<(u32, u32)>,
    /// The byte at which the first attribute of that run starts.
    attributes_start: Option<usize>,
    /// The last line of the code just passed. A comment on that line belongs to that code.
    code_end: u32,
    found: Vec<(Definition, Range<usize>)>,
}

#[derive(Clone, Copy)]
struct Level<'a> {
    /// The container's qualified name.
    prefix: &'a str,
    scope: Scope,
    /// The outermost wrapper around this level, and its first line with preamble.
    wrapper: Option<(Node<'a>, u32)>,
    depth: usize,
}

impl Walk<'_> {
    fn children(&mut self, parent: Node, level: Level) {
        if level.depth >= MAX_DEPTH {
            return;
        }
        let level = Level {
            depth: level.depth + 1,
            ..level
        };
        let mut cursor = parent.walk();
        let mut more = cursor.goto_first_child();
        while more && self.found.len() < MAX_DEFINITIONS {
            self.visit(cursor.node(), level);
            more = cursor.goto_next_sibling();
        }
    }

    fn visit(&mut self, node: Node, level: Level) {
        let (first, last) = span(node);
        let start = match self.preamble {
            Some((start, reach)) if first <= reach => start,
            _ => first,
        };
        let candidate = Candidate {
            node,
            source: self.source,
            scope: level.scope,
        };
        if is_preamble(node.kind()) {
            if !node.kind().ends_with("comment") {
                self.preamble = Some((start, u32::MAX));
                self.attributes_start.get_or_insert(node.start_byte());
            } else if first > self.code_end && node.child_by_field_name("inner").is_none() {
                self.preamble = Some((start, last.saturating_add(1)));
            }
            return;
        }

        let (outer, start) = level.wrapper.unwrap_or((node, start));
        let end = span(outer).1;
        let first_byte = self.attributes_start.take().unwrap_or(usize::MAX);
        let bytes = first_byte.min(outer.start_byte())..outer.end_byte();
        if node.is_named() && self.touches(start, end) {
            // A syntax error must not hide the definitions that were parsed inside it.
            let role = if node.is_error() {
                Role::Group
            } else {
                self.language.role(candidate).unwrap_or(Role::Other)
            };
            match role {
                Role::Other => {}
                Role::Group => self.children(
                    node,
                    Level {
                        wrapper: None,
                        ..level
                    },
                ),
                Role::Wrapper => self.children(
                    node,
                    Level {
                        wrapper: Some((outer, start)),
                        ..level
                    },
                ),
                Role::Defines(items) => {
                    for item in items {
                        self.define(item, outer, (start, end), bytes.clone(), level);
                    }
                }
            }
        }
        self.preamble = None;
        self.code_end = last;
    }

    fn define(
        &mut self,
        item: Item,
        outer: Node,
        (start, end): (u32, u32),
        bytes: Range<usize>,
        level: Level,
    ) {
        let name = match level.prefix {
            prefix if item.name.is_empty() => prefix.to_owned(),
            "" => item.name.clone(),
            prefix => format!("{prefix}{}{}", self.language.separator(), item.name),
        };
        if name.len() > MAX_NAME_BYTES || self.found.len() >= MAX_DEFINITIONS {
            return;
        }
        if !item.name.is_empty() {
            let definition = Definition {
                kind: item.kind,
                name: name.clone(),
                signature: signature(outer, outer.start_byte()..item.head_end, self.source),
                start,
                end,
            };
            self.found.push((definition, bytes));
        }
        if let Some((members, scope)) = item.members {
            self.preamble = None;
            let prefix = if scope == Scope::Constructor {
                level.prefix
            } else {
                &name
            };
            self.children(
                members,
                Level {
                    prefix,
                    scope,
                    wrapper: None,
                    depth: level.depth,
                },
            );
        }
    }

    fn touches(&self, start: u32, end: u32) -> bool {
        let next = self.lines.partition_point(|&(_, last)| last < start);
        self.lines.get(next).is_some_and(|&(first, _)| first <= end)
    }
}

/// A node's first and last line. Some nodes end with their line break, which starts no line.
fn span(node: Node) -> (u32, u32) {
    let line = |row: usize| u32::try_from(row).unwrap_or(u32::MAX);
    let (first, end) = (node.start_position().row + 1, node.end_position());
    (
        line(first),
        line(first.max(end.row + usize::from(end.column > 0))),
    )
}

/// `ranges` sorted, with overlaps merged.
fn disjoint(ranges: &[(u32, u32)]) -> Vec<(u32, u32)> {
    let mut ranges: Vec<_> = ranges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let overlaps = next.0 <= kept.1;
        if overlaps {
            kept.1 = kept.1.max(next.1);
        }
        overlaps
    });
    ranges
}
