//! The names that a piece of code uses, and the places where it gives a name a value.

use bstr::ByteSlice;

use super::node::{Node, TEXT};

/// A name with what qualifies it: `limits` and `MAX` for `limits.MAX` or `limits["MAX"]`.
pub type Path = Vec<String>;

/// Each name that the nodes read, in source order. A name that is only called is left out.
pub fn used(nodes: &[Node]) -> Vec<Path> {
    let mut found = Vec::new();
    let mut waiting: Vec<&Node> = nodes.iter().rev().collect();
    while let Some(node) = waiting.pop() {
        let is_label = node.children.is_empty()
            && matches!(
                node.field,
                "name" | "attribute" | "field" | "property" | "method" | "macro"
            );
        match path(node) {
            _ if is_label => {}
            // `SIZES.len()` reads `SIZES`.
            Some(mut path) if node.field == "function" => {
                path.pop();
                found.extend(Some(path).filter(|path| !path.is_empty()));
            }
            Some(path) => found.push(path),
            None => waiting.extend(node.children.iter().rev()),
        }
    }
    found
}

/// The name that a node is, if it is nothing else.
pub fn path(node: &Node) -> Option<Path> {
    let text = |node: &Node| node.text.to_str_lossy().into_owned();
    let member = |owner: &Node, name: &Node| {
        let mut path = path(owner)?;
        path.push(text(name.unwrapped()));
        Some(path).filter(|_| !name.unwrapped().text.is_empty())
    };
    match node.children.as_slice() {
        [] if node.kind == "instance_variable" => {
            Some(vec!["self".to_owned(), text(node).replace('@', "")])
        }
        [] => is_name(node.kind).then(|| vec![text(node)]),
        [only] => path(only),
        [sigil, name] if *sigil.text == *b"$" => path(name),
        // Swift keeps the dot with the member.
        [owner, suffix] if suffix.kind == "navigation_suffix" => {
            member(owner, suffix.children.last()?)
        }
        [owner, dot, name] if matches!(dot.kind, "." | "::" | "->" | "?.") => member(
            owner,
            name.children
                .last()
                .filter(|_| name.has("$"))
                .unwrap_or(name),
        ),
        [owner, open, key, _] if open.kind == "[" && key.kind == TEXT => member(owner, key),
        _ => None,
    }
}

fn is_name(kind: &str) -> bool {
    matches!(
        kind,
        "identifier"
            | "simple_identifier"
            | "field_identifier"
            | "namespace_identifier"
            | "shorthand_property_identifier"
            | "constant"
            | "name"
            | "variable_name"
            | "self"
            | "this"
            | "static"
            | "super"
            | "crate"
    )
}

/// Whether a name stands for the type or the object that the code belongs to.
pub fn is_self(name: &str) -> bool {
    matches!(name, "self" | "Self" | "this" | "cls" | "static")
}

/// The name that a node assigns, declares with a value, or initializes.
pub fn assigned(node: &Node) -> Option<Path> {
    let assigns = node.has("=") || node.has(":=");
    let place = ["left", "target", "pattern", "name", "declarator"]
        .iter()
        .find_map(|field| node.child(field));
    match node.kind {
        "field_initializer" | "keyed_element" => path(node.children.first()?),
        _ if assigns => path(place.or(node.children.first())?),
        _ => None,
    }
}

/// The names that a configuration's value refers to: YAML's `*alias`, which is given as `&alias`,
/// Terraform's `var.name` and `local.name`, and `$NAME` or `${NAME}`.
pub fn used_in_configuration(text: &[u8]) -> Vec<String> {
    let marks = [
        ("*", "&"),
        ("var.", "variable."),
        ("local.", "locals."),
        ("${", ""),
        ("$", ""),
    ];
    let mut found = Vec::new();
    for (mark, prefix) in marks {
        for at in text.find_iter(mark) {
            let rest = text.get(at + mark.len()..).unwrap_or_default().iter();
            let in_name = |byte: &&u8| {
                byte.is_ascii_alphanumeric()
                    || **byte == b'_'
                    || **byte == b'-' && !prefix.is_empty()
            };
            let name: String = rest
                .take_while(in_name)
                .map(|byte| char::from(*byte))
                .collect();
            found.push(format!("{prefix}{name}"));
        }
    }
    found
}
