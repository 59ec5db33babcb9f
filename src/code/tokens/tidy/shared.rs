//! Optional punctuation, and the order of keys and imports, in every language.

use super::{javascript, others, python, rust};
use crate::code::syntax::Language;
use crate::code::tokens::node::{Node, Order, PAIR, TEXT};

pub fn tidy(language: Language, node: &mut Node, source: &[u8]) {
    use Language::{C, CSharp, Cpp, Go, Java, JavaScript, Kotlin, Php, Python};
    use Language::{Ruby, Rust, Shell, Swift, Tsx, TypeScript};
    match language {
        Rust => rust::tidy(node),
        Python => python::tidy(node),
        JavaScript | TypeScript | Tsx => javascript::tidy(node, source),
        C | Cpp => others::c(node, source),
        Go => others::go(node),
        Java => others::java(node),
        CSharp => others::csharp(node),
        Kotlin => others::kotlin(node),
        Swift => others::swift(node),
        Php => others::php(node),
        Ruby => others::ruby(node),
        Shell => others::shell(node),
    }
    // In the head of a `for`, only the semicolons tell the three parts apart.
    if !matches!(
        node.kind,
        "for_statement" | "for_clause" | "c_style_for_statement"
    ) {
        node.remove(&["empty_statement"]);
        if !matches!(language, Rust | C | Cpp | Java | CSharp | Php) {
            node.remove(&[";"]);
        }
    }
    drop_trailing_comma(node);
    free_order(node);
    if node.kind == "concatenated_string" {
        join_strings(node);
    }
    // The tree's nesting holds what the parentheses said: `(a + b) * c` still is not `a + b * c`.
    if node.kind.starts_with("parenthesized_")
        && matches!(node.children.as_slice(), [open, _, _] if open.kind == "(")
    {
        node.replace_with_child(1);
    }
}

/// Drops the comma after a list's last item, unless that is what makes it a tuple: `(1,)`.
pub fn drop_trailing_comma(node: &mut Node) {
    let is_closed = (node.children.last())
        .is_some_and(|last| matches!(last.kind, ")" | "]" | "}" | ">" | "|" | "tuple_end"));
    let end = node.children.len() - usize::from(is_closed);
    let Some([before @ .., item, comma]) = node.children.get(..end) else {
        return;
    };
    let may_be_tuple = matches!(node.kind, "subscript" | python::TUPLE)
        || node.kind.starts_with("tuple_") && node.kind != "tuple_struct_pattern" && node.has("(");
    let makes_tuple = may_be_tuple && before.iter().all(|child| child.kind != ",");
    // JavaScript's `[a, ,]` has a hole.
    let is_hole = matches!(item.kind, "," | "[");
    // A Rust macro's commas are judged by what stands before its brackets.
    if comma.kind == "," && !makes_tuple && !is_hole && node.kind != "token_tree" {
        node.children.remove(end - 1);
    }
}

/// Marks the pairs and imports among a node's children as free to swap places.
fn free_order(node: &mut Node) {
    for child in &mut node.children {
        match child.kind {
            PAIR
            | "pair"
            | "keyed_element"
            | "shorthand_property_identifier"
            | "field_initializer"
            | "initializer_pair" => {
                child.order = Order::ByKey;
            }
            "import_declaration"
            | "import_spec"
            | "import_specifier"
            | "export_specifier"
            | "using_directive"
            | "namespace_use_declaration"
            | "preproc_include" => {
                child.order = Order::Any;
            }
            _ => {}
        }
    }
    if node
        .children
        .iter()
        .any(|child| child.order != Order::Fixed)
    {
        node.remove(&[","]);
    }
}

/// Makes one string of `"a" "b"`.
fn join_strings(node: &mut Node) {
    let (mut prefix, mut pieces) = (None, Vec::<Node>::new());
    let is_string = |it: &Node| it.kind == TEXT || it.has(TEXT);
    if !node.children.iter().all(is_string) {
        return;
    }
    for mut string in std::mem::take(&mut node.children) {
        let mut own = std::mem::take(&mut string.children);
        match own.first() {
            None => own.push(string),
            Some(first) if first.kind != TEXT => prefix = Some(own.remove(0)),
            Some(_) => {}
        }
        for piece in own {
            match pieces.last_mut() {
                Some(last) if last.kind == TEXT && piece.kind == TEXT => {
                    last.text = [&*last.text, &*piece.text].concat().into();
                    last.bytes.end = piece.bytes.end;
                }
                _ => pieces.push(piece),
            }
        }
    }
    node.children = prefix.into_iter().chain(pieces).collect();
    if node.children.len() == 1 {
        node.replace_with_child(0);
    }
}
