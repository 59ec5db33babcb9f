//! JSON, with comments and trailing commas.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::code::tokens::literals::number;
use crate::code::tokens::node::{LIST, MAX_DEPTH, Node, TABLE, TEXT, WORD, collection};

pub fn tree(text: &str) -> Option<Node> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    node(&parsed.ok()?.value?, text, 0)
}

fn node(value: &Value, text: &str, depth: usize) -> Option<Node> {
    let bytes = value.start()..value.end();
    Some(match value {
        _ if depth >= MAX_DEPTH => return None,
        Value::Object(object) => {
            let pairs = object.properties.iter().map(|property| {
                let name = &property.name;
                let key = Node::token(WORD, name.start()..name.end(), name.as_str());
                Some(Node::pair(key, node(&property.value, text, depth + 2)?))
            });
            collection(TABLE, bytes, pairs.collect::<Option<_>>()?)
        }
        Value::Array(array) => {
            let items = array.elements.iter().map(|it| node(it, text, depth + 1));
            collection(LIST, bytes, items.collect::<Option<_>>()?)
        }
        Value::StringLit(string) => Node::token(TEXT, bytes, string.value.as_bytes()),
        Value::NumberLit(it) => Node::token(WORD, bytes, number(it.value.as_bytes(), true)),
        _ => Node::token(WORD, bytes.clone(), text.get(bytes)?),
    })
}
