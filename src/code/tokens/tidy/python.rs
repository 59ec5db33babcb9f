//! What Black and Ruff change in Python.

use crate::code::tokens::node::{Node, Order, TEXT};

/// The kind of a tuple, with its parentheses or without.
pub const TUPLE: &str = "<tuple>";

pub fn tidy(node: &mut Node) {
    match node.kind {
        "module" | "block" => node.children.retain(|child| !is_docstring(child)),
        // Only `()` needs its parentheses.
        "tuple" | "tuple_pattern" | "expression_list" | "pattern_list"
            if node.children.len() > 2 || node.has(",") =>
        {
            node.kind = TUPLE;
            node.remove(&["(", ")"]);
        }
        // An annotation has kinds of its own, but only while it stands outside parentheses.
        "generic_type" => {
            if let Some(mut parameters) = node.children.pop() {
                node.children.append(&mut parameters.children);
            }
        }
        "union_type" | "binary_operator" if node.has("|") => flatten_union(node),
        "with_clause" => node.remove(&["(", ")"]),
        "class_definition" => {
            let is_empty = |it: &Node| it.kind == "argument_list" && it.children.len() == 2;
            node.children.retain(|child| !is_empty(child));
        }
        "import_statement" | "import_from_statement" | "future_import_statement" => {
            node.order = Order::Any;
            node.remove(&["(", ")"]);
            for name in node.children.iter_mut().filter(|it| it.field == "name") {
                name.order = Order::Any;
            }
        }
        _ => {}
    }
}

fn flatten_union(node: &mut Node) {
    for mut child in std::mem::take(&mut node.children) {
        if child.kind == "type" {
            child.replace_with_child(0);
        }
        if child.has("|") {
            node.children.append(&mut child.children);
        } else {
            node.children.push(child);
        }
    }
}

/// A string that stands alone does nothing, wherever it stands.
fn is_docstring(statement: &Node) -> bool {
    statement.kind == "expression_statement" && statement.unwrapped().kind == TEXT
}
