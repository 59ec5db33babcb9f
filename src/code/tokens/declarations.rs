//! The parts of a declaration: its value, and what it says about one of several names.

use super::node::Node;
use super::targets::pair_key;

/// The value that a declaration or a pair gives. Keywords and modifiers may wrap the part that has it.
pub fn value_of(nodes: &[Node]) -> Option<&[Node]> {
    let mut node = nodes.last()?;
    loop {
        let equals = node.children.iter().position(|child| child.kind == "=");
        let value = (node.child("value").or(node.child("right")))
            .or_else(|| node.children.get(equals? + 1))
            .or_else(|| pair_key(node).and(node.children.last()));
        if let Some(value) = value {
            return Some(std::slice::from_ref(value));
        }
        let is_declaration = |it: &&Node| {
            it.kind.contains("declarat")
                || it.kind.contains("assignment")
                || it.kind.ends_with("_spec")
                || it.kind.ends_with("_element") && it.has("=")
        };
        node = node.children.iter().find(is_declaration)?;
    }
}

/// Of `static int a = 1, b = 2;`, the runs `b = 2`, `static` and `int` for the name `b`. Any other
/// declaration is one run.
pub fn without_other_declarators<'a>(nodes: &'a [Node], name: &str) -> Vec<&'a [Node]> {
    let is_declarator = |it: &Node| {
        matches!(
            it.kind,
            "variable_declarator" | "init_declarator" | "const_element" | "property_element"
        )
    };
    let declares = |it: &&Node| {
        let first_word = it
            .descendants()
            .find(|token| token.text.iter().any(u8::is_ascii_alphanumeric));
        is_declarator(it) && first_word.is_some_and(|word| *word.text == *name.as_bytes())
    };
    let narrowed = || {
        let outer = nodes.last()?;
        // C# keeps the modifiers outside the node that lists the names.
        let list = outer
            .children
            .iter()
            .find(|it| it.kind == "variable_declaration")
            .unwrap_or(outer);
        let own = list
            .children
            .iter()
            .find(declares)
            .filter(|_| list.has(","))?;
        let modifiers = outer
            .children
            .iter()
            .take_while(|it| it.bytes.end <= list.bytes.start);
        let head = list.children.iter().take_while(|it| !is_declarator(it));
        let parts = [own].into_iter().chain(modifiers).chain(head);
        Some(parts.map(std::slice::from_ref).collect())
    };
    narrowed().unwrap_or_else(|| vec![nodes])
}
