//! TOML. A table is the same whether it has a header, dotted keys or braces.

use toml_edit::{Document, Item, TableLike, Value};

use crate::code::tokens::node::{LIST, Node, TABLE, TEXT, WORD, collection, extent};

/// The parser has its own limit on nesting, which bounds the recursion here.
pub fn tree(text: &str) -> Option<Node> {
    table(Document::parse(text).ok()?.as_table(), None)
}

type Bytes = std::ops::Range<usize>;

/// A table reaches as far as its pairs do. An empty one takes `bytes`.
fn table(table: &dyn TableLike, bytes: Option<Bytes>) -> Option<Node> {
    let pairs = table.iter().map(|(name, found)| {
        let key = Node::token(WORD, table.key(name)?.span()?, name);
        let value = item(found, key.bytes.clone())?;
        Some(Node::pair(key, value))
    });
    let pairs: Vec<Node> = pairs.collect::<Option<_>>()?;
    let bytes = bytes.filter(|_| pairs.is_empty());
    Some(collection(TABLE, bytes.unwrap_or(extent(&pairs)), pairs))
}

fn item(item: &Item, key: Bytes) -> Option<Node> {
    match item {
        Item::None => None,
        Item::Value(found) => value(found),
        Item::Table(found) => table(found, Some(key)),
        Item::ArrayOfTables(tables) => {
            let items = tables.iter().map(|found| table(found, found.span()));
            let items: Vec<Node> = items.collect::<Option<_>>()?;
            Some(collection(LIST, extent(&items), items))
        }
    }
}

fn value(found: &Value) -> Option<Node> {
    let word = |text: String| Some(Node::token(WORD, found.span()?, text));
    match found {
        Value::String(string) => Some(Node::token(TEXT, found.span()?, string.value())),
        Value::Integer(integer) => word(integer.value().to_string()),
        Value::Float(float) => word(format!("{:?}", float.value())),
        Value::Boolean(boolean) => word(boolean.value().to_string()),
        Value::Datetime(time) => word(time.value().to_string()),
        Value::Array(array) => {
            let items = array.iter().map(value).collect::<Option<_>>()?;
            Some(collection(LIST, found.span()?, items))
        }
        Value::InlineTable(inline) => {
            let mut node = table(inline, found.span())?;
            let braces = found.span().filter(|_| !inline.is_dotted());
            node.bytes = braces.unwrap_or(node.bytes);
            Some(node)
        }
    }
}
