//! What Prettier changes in JavaScript and TypeScript.

use bstr::ByteSlice;

use crate::code::tokens::node::{Node, Order, TEXT, WORD};
use crate::code::tokens::plain;

pub fn tidy(node: &mut Node, source: &[u8]) {
    for child in &mut node.children {
        let is_key = matches!(child.field, "key" | "name" | "property");
        if is_key && child.kind == TEXT {
            child.kind = WORD;
        }
    }
    match node.kind {
        // `x => x` is `(x) => x`.
        "arrow_function" => {
            let parameters = node.children.iter_mut().find(|it| it.field == "parameters");
            if let Some(parameters) = parameters
                && matches!(parameters.children.as_slice(),
                    [_, only, _] if only.unwrapped().kind == "identifier")
            {
                parameters.replace_with_child(1);
            }
        }
        // `new Pool` is `new Pool()`.
        "new_expression" => {
            (node.children).pop_if(|last| last.kind == "arguments" && last.children.len() == 2);
        }
        "union_type" | "intersection_type" if node.children.len() == 2 => {
            node.replace_with_child(1);
        }
        "interface_body" | "object_type" => node.remove(&[","]),
        "binary_expression" => flatten_logic(node),
        // An import without names is there for its effects, whose order counts.
        "import_statement" if node.has("import_clause") => node.order = Order::Any,
        "regex" => {
            if let Some(flags) = node.children.iter_mut().find(|it| it.field == "flags") {
                flags.text.sort_unstable();
            }
        }
        "jsx_element" => join_markup_text(node, source),
        _ => {}
    }
}

/// TypeScript's grammar needs a semicolon before a call signature such as `<T>(a: T): T`, which
/// the language does not. This puts one in the indentation, so that every byte keeps its place.
pub fn with_semicolons_before_signatures(source: &[u8]) -> Option<Vec<u8>> {
    let (mut mended, mut is_open) = (source.to_vec(), false);
    for (start, line) in plain::lines(source) {
        let code = line.trim_ascii();
        if is_open && code.starts_with(b"<") && !line.starts_with(b"<") {
            *mended.get_mut(start)? = b';';
        }
        if let (Some(first), Some(last)) = (code.first(), code.last())
            && !b"/*".contains(first)
        {
            is_open = plain::is_word_byte(*last) || b">])}".contains(last);
        }
    }
    (mended != source).then_some(mended)
}

/// `a && (b && c)` is `a && b && c`.
fn flatten_logic(node: &mut Node) {
    let operator = |node: &Node| node.child("operator").map(|it| it.kind);
    let own @ Some("&&" | "||" | "??") = operator(node) else {
        return;
    };
    for child in std::mem::take(&mut node.children) {
        if child.kind == node.kind && operator(&child) == own {
            node.children.extend(child.children);
        } else {
            node.children.push(child);
        }
    }
}

/// Replaces the text between an element's tags by what it shows, in which `{" "}` is a space.
fn join_markup_text(node: &mut Node, source: &[u8]) {
    let (mut shown, mut start, mut at) = (Vec::new(), node.bytes.start, node.bytes.start);
    for child in std::mem::take(&mut node.children) {
        if !child.kind.starts_with("jsx_") || child.kind == "jsx_text" {
            continue;
        }
        shown.extend(shown_text(
            source.get(at..child.bytes.start).unwrap_or_default(),
        ));
        at = child.bytes.end;
        match (child.kind, child.children.as_slice()) {
            // Only a comment was between the braces.
            ("jsx_expression", [_, _]) => {}
            ("jsx_expression", [_, only, _]) if *only.text == *b" " => shown.push(b' '),
            _ => {
                shown.dedup_by(|a, b| *a == b' ' && *b == b' ');
                if !shown.is_empty() {
                    let text = std::mem::take(&mut shown);
                    node.children
                        .push(Node::token(TEXT, start..child.bytes.start, text));
                }
                start = child.bytes.end;
                node.children.push(child);
            }
        }
    }
}

/// JSX drops the white space around line breaks, and joins the lines with a space.
fn shown_text(written: &[u8]) -> Vec<u8> {
    let last = written.find_iter("\n").count();
    let lines = written.split_str("\n").enumerate().map(|(number, line)| {
        let line = if number > 0 {
            line.trim_ascii_start()
        } else {
            line
        };
        if number < last {
            line.trim_ascii_end()
        } else {
            line
        }
    });
    bstr::join(" ", lines.filter(|line| !line.is_empty()))
}
