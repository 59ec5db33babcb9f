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

/// A string that stands alone does nothing, wherever it stands.
fn is_docstring(statement: &Node) -> bool {
    statement.kind == "expression_statement" && statement.unwrapped().kind == TEXT
}
