//! The few rules of the remaining languages. Most say how a dictionary's entries are written.

use crate::code::tokens::node::{Node, Order, PAIR, TEXT, WORD};
use crate::code::tokens::plain;

/// The grammar leaves a macro's body as one piece of text, so it is split here.
pub fn c(node: &mut Node, source: &[u8]) {
    for body in node
        .children
        .iter_mut()
        .filter(|it| it.kind == "preproc_arg")
    {
        let mut tokens = plain::split(source, body.bytes.clone(), plain::is_word_byte);
        let from = |token: &Node| source.get(token.bytes.start..).unwrap_or_default();
        let comment = tokens.iter().position(|it| from(it).starts_with(b"//"));
        tokens.truncate(comment.unwrap_or(usize::MAX));
        tokens.retain(|token| *token.text != *b"\\");
        for token in &mut tokens {
            if (token.text.first()).is_some_and(|it| it.is_ascii_alphabetic() || *it == b'_') {
                token.kind = "identifier";
            }
        }
        *body = Node {
            field: body.field,
            ..Node::around(body.kind, tokens)
        };
    }
}

/// `func f() (int)` is `func f() int`.
pub fn go(node: &mut Node) {
    let result = node.children.iter_mut().find(|it| it.field == "result");
    if let Some(result) = result.filter(|it| it.kind == "parameter_list")
        && matches!(result.children.as_slice(), [_, only, _] if only.children.len() == 1)
    {
        result.replace_with_child(1);
    }
}

/// The arguments of `Map.of` are keys and values in turn.
pub fn java(node: &mut Node) {
    if let [class, _, method, arguments] = node.children.as_mut_slice()
        && class.text.ends_with(b"Map")
        && *method.text == *b"of"
        && arguments.kind == "argument_list"
    {
        pair_up(arguments, &["(", ",", ")"]);
    }
}

pub fn csharp(node: &mut Node) {
    if node.kind == "initializer_expression" {
        let children = node.children.iter_mut();
        for entry in children.filter(|it| it.kind == "assignment_expression") {
            entry.kind = PAIR;
        }
    }
}

pub fn kotlin(node: &mut Node) {
    match (node.kind, node.children.as_slice()) {
        ("infix_expression", [_, operator, _]) if *operator.text == *b"to" => node.kind = "<to>",
        // Elsewhere, as in `listOf`, the order of the pairs counts.
        ("call_expression", [callee, _]) if callee.text.ends_with(b"apOf") => {
            let arguments = node.children.iter_mut().flat_map(|it| &mut it.children);
            for argument in arguments.filter(|it| it.has("<to>")) {
                argument.replace_with_child(0);
                argument.order = Order::ByKey;
            }
            if let Some(arguments) = node.children.last_mut() {
                arguments.remove(&[","]);
            }
        }
        ("import", _) => node.order = Order::Any,
        _ => {}
    }
}

pub fn swift(node: &mut Node) {
    match node.kind {
        "dictionary_literal" if node.child("key").is_some() => pair_up(node, &["[", ":", ",", "]"]),
        "tuple_expression" if node.children.len() == 3 => node.replace_with_child(1),
        _ => {}
    }
}

pub fn php(node: &mut Node) {
    match node.kind {
        "array_element_initializer" if node.has("=>") => node.kind = PAIR,
        // `array(1)` is `[1]`.
        "array_creation_expression" if node.has("array") => {
            node.remove(&["array"]);
            if let [open, .., close] = node.children.as_mut_slice() {
                (open.text, close.text) = (b"[".as_slice().into(), b"]".as_slice().into());
            }
        }
        _ => {}
    }
}

pub fn ruby(node: &mut Node) {
    match (node.kind, node.children.as_mut_slice()) {
        // `:a => 1` is `a: 1`.
        ("pair", [key, arrow, _]) if key.kind == "simple_symbol" => {
            key.text = key.text.get(1..).unwrap_or_default().into();
            arrow.text = b":".as_slice().into();
        }
        // `f a` is `f(a)`. A bare `super` passes its arguments on, so `()` stays.
        ("argument_list" | "method_parameters", [open, _, _, ..]) if open.kind == "(" => {
            node.remove(&["(", ")"]);
        }
        _ => {}
    }
}

pub fn shell(node: &mut Node) {
    // Quotes change nothing about a word without special characters, except in a here-document's
    // first line, where the grammar makes no string of them.
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-./:,".contains(byte);
    for child in &mut node.children {
        if child.kind == TEXT && !child.text.is_empty() && child.text.iter().all(is_plain) {
            child.kind = WORD;
        }
    }
    // `${a}` is `$a`.
    if node.kind == "expansion"
        && let [open, _, _] = node.children.as_mut_slice()
    {
        open.text = b"$".as_slice().into();
        node.children.pop();
    }
}

/// Turns a list of keys and values in turn into pairs, between its first and last token.
fn pair_up(node: &mut Node, punctuation: &[&str]) {
    let ends = (
        node.children.first().cloned(),
        node.children.last().cloned(),
    );
    node.remove(punctuation);
    let mut items = std::mem::take(&mut node.children).into_iter();
    node.children.extend(ends.0);
    while let Some(key) = items.next() {
        node.children.push(match items.next() {
            Some(value) => Node::pair(key, value),
            None => key,
        });
    }
    node.children.extend(ends.1);
}
