//! Where a field gets its first value: in its type's constructors, or in Rust and Go, which have
//! none, in any function that writes a literal of the type.

use std::collections::HashSet;
use std::slice;

use super::names::{self, Path, is_self};
use super::node::{Node, extent};
use super::plain::occurrences;
use super::render::Source;
use crate::code::syntax::{Definition, Language, segments};

/// The nodes among `functions` that set `field`, and those that set the local names that they read.
pub fn setters<'a>(
    language: Option<Language>,
    source: &Source,
    field: &Definition,
    functions: impl Iterator<Item = (&'a Definition, &'a [Node])>,
) -> Vec<&'a Node> {
    let (Some(owner), Some(name)) = last_two_segments(field) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (function, nodes) in functions {
        let everything = || nodes.iter().flat_map(Node::descendants);
        let (container, own_name) = last_two_segments(function);
        let is_member = container == Some(owner);
        let candidates: Vec<&Node> = if matches!(language, Some(Language::Rust | Language::Go)) {
            let is_test =
                container == Some("tests") || own_name.is_some_and(|it| it.starts_with("Test"));
            if is_test
                || occurrences(source.slice(extent(nodes)), name)
                    .next()
                    .is_none()
            {
                continue;
            }
            let is_owner = |name: &[u8]| name == owner.as_bytes() || name == b"Self" && is_member;
            let literals = everything().filter(|it| literal_type(it).is_some_and(is_owner));
            literals
                .filter_map(|it| it.child("body"))
                .flat_map(|body| &body.children)
                .collect()
        } else if is_member && own_name.is_some_and(|it| it == owner || is_constructor_name(it)) {
            everything().collect()
        } else {
            continue;
        };
        let setters: Vec<&Node> = candidates.into_iter().filter(|it| sets(it, name)).collect();
        let values = setters.iter().filter_map(|it| it.children.last());
        let read: HashSet<Path> = values
            .flat_map(|it| names::used(slice::from_ref(it)))
            .collect();
        let is_local = |it: &&Node| {
            (it.has("=") || it.has(":="))
                && names::assigned(it).is_some_and(|it| read.contains(&it))
        };
        found.extend(setters);
        if !read.is_empty() {
            found.extend(everything().filter(is_local));
        }
    }
    found
}

fn last_two_segments(definition: &Definition) -> (Option<&str>, Option<&str>) {
    let mut path = segments(&definition.name).rev();
    let last = path.next();
    (path.next(), last)
}

fn sets(node: &Node, field: &str) -> bool {
    match names::assigned(node).as_deref() {
        Some([only]) => only == field,
        Some([object, member]) => is_self(object) && member == field,
        _ => false,
    }
}

fn is_constructor_name(name: &str) -> bool {
    matches!(
        name,
        "__init__" | "__post_init__" | "constructor" | "initialize" | "__construct" | "init"
    )
}

/// `Pool` for the struct literal `net::Pool::<T> { size: 1 }`.
fn literal_type(node: &Node) -> Option<&[u8]> {
    let mut name = match node.kind {
        "struct_expression" | "composite_literal" => node.children.first()?,
        _ => return None,
    };
    while let Some(inner) = name.child("name").or(name.child("type")) {
        name = inner;
    }
    Some(&name.text)
}
