//! What rustfmt changes in Rust.

use crate::code::tokens::node::{GROUP, Node, Order, TEXT};

pub fn tidy(node: &mut Node) {
    match node.kind {
        "closure_expression" | "match_arm" => {
            node.remove(&[","]);
            let body = node.children.last_mut();
            if let Some(body) = body.filter(|body| is_block_of_one_expression(body)) {
                body.replace_with_child(1);
            }
        }
        "expression_statement" if node.children.first().is_some_and(needs_no_semicolon) => {
            node.remove(&[";"]);
        }
        "or_pattern" if node.children.len() == 2 => node.replace_with_child(1),
        "extern_modifier" => node
            .children
            .retain(|it| it.kind != TEXT || *it.text != *b"C"),
        "field_initializer" => {
            if matches!(node.children.as_slice(), [name, _, value]
                if value.kind == "identifier" && name.text == value.text)
            {
                node.children.drain(..2);
            }
        }
        "shorthand_field_initializer" => node.kind = "field_initializer",
        "use_list" => {
            node.remove(&[",", "{", "}"]);
            for import in &mut node.children {
                import.order = Order::Any;
            }
        }
        "source_file" | "declaration_list" | "block" => free_imports(node),
        "macro_definition" => node.remove(&[";"]),
        "macro_invocation" => {
            let arguments = node.children.last_mut();
            if let Some([open, .., close]) = arguments.map(|it| it.children.as_mut_slice()) {
                // Any kind of bracket will do, and rustfmt turns `vec!(..)` into `vec![..]`.
                (open.text, close.text) = (b"[".as_slice().into(), b"]".as_slice().into());
            }
            drop_commas_in_arguments(node);
        }
        "attribute" | "macro_rule" => drop_commas_in_arguments(node),
        "token_tree" | "token_repetition" => {
            drop_commas_in_arguments(node);
            unwrap_bodies(node);
        }
        _ => {}
    }
}

/// `{ a }`, but not `{ a; }`, which has no value.
fn is_block_of_one_expression(node: &Node) -> bool {
    node.kind == "block" && matches!(node.children.as_slice(), [_, only, _] if !only.has(";"))
}

fn needs_no_semicolon(expression: &Node) -> bool {
    let keyword = expression.kind.strip_suffix("_expression");
    matches!(
        keyword,
        Some("return" | "break" | "continue" | "while" | "for")
    )
}

/// Lets each `use` and `mod name;` move, together with its attributes.
fn free_imports(node: &mut Node) {
    for child in std::mem::take(&mut node.children) {
        let is_import = matches!(child.kind, "use_declaration" | "extern_crate_declaration")
            || child.kind == "mod_item" && child.has(";");
        if !is_import {
            node.children.push(child);
            continue;
        }
        let attributes_start = (node.children.iter())
            .rposition(|earlier| earlier.kind != "attribute_item")
            .map_or(0, |at| at + 1);
        let mut parts = node.children.split_off(attributes_start);
        parts.push(child);
        node.children.push(Node {
            order: Order::Any,
            ..Node::around(GROUP, parts)
        });
    }
}

/// Drops the trailing comma in each pair of brackets among a macro's tokens. Parentheses with one
/// comma are a tuple, and keep it, unless they follow something that can be called.
fn drop_commas_in_arguments(node: &mut Node) {
    let mut follows_callee = false;
    for child in &mut node.children {
        let commas = child.children.iter().filter(|it| it.kind == ",").count();
        let is_tuple = child.has("(") && commas == 1 && !follows_callee;
        if child.kind == "token_tree"
            && !is_tuple
            && matches!(child.children.as_slice(), [.., comma, _] if comma.kind == ",")
        {
            child.children.remove(child.children.len() - 2);
        }
        follows_callee = matches!(child.kind, "identifier" | "metavariable" | "!" | ">");
    }
}

/// Among a macro's tokens, takes the braces off the body of a closure or a match arm. An arm then
/// needs the comma that its braces let it do without.
fn unwrap_bodies(node: &mut Node) {
    let mut rest = std::mem::take(&mut node.children).into_iter().peekable();
    while let Some(mut child) = rest.next() {
        let before = node.children.last().map_or("", |it| it.kind);
        let is_body = matches!(before, "|" | "||" | "=>") && child.kind == "token_tree";
        if !is_body || !child.has("{") || child.has(";") || child.children.len() <= 2 {
            node.children.push(child);
            continue;
        }
        child.remove(&["{", "}"]);
        node.children.append(&mut child.children);
        if before == "=>" && rest.peek().is_some_and(|next| next.kind != ",") {
            let end = child.bytes.end;
            node.children.push(Node::token(",", end..end, ","));
        }
    }
}
