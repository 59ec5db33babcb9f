//! HCL, the language of Terraform. A block is a pair whose key is its type and labels, so the
//! `default` in `variable "region" { ... }` is `variable.region.default`.

use crate::code::syntax::{Literals, with_tree};
use crate::code::tokens::node::{Node, TABLE, TEXT, WORD, collection, extent};
use crate::code::tokens::{build, tidy};

pub fn tree(text: &[u8]) -> Option<Node> {
    with_tree(&tree_sitter_hcl::LANGUAGE.into(), None, text, |root| {
        let sound = Some(root).filter(|root| !root.has_error())?;
        build::tree(sound, text, Literals::C, &|node, _| simplify(node))
    })?
}

fn simplify(node: &mut Node) {
    match node.kind {
        "attribute" | "object_elem" => {
            if let (Some(key), Some(value)) = (node.children.first().cloned(), node.children.pop())
            {
                let key = match key.unwrapped() {
                    name if name.children.is_empty() => {
                        Node::token(WORD, key.bytes.clone(), &name.text)
                    }
                    _ => key,
                };
                *node = Node::pair(key, value);
            }
        }
        "block" => *node = block(node),
        "object" => {
            node.remove(&[",", "object_start", "object_end"]);
            *node = collection(
                TABLE,
                node.bytes.clone(),
                std::mem::take(&mut node.children),
            );
        }
        _ => tidy::drop_trailing_comma(node),
    }
}

fn block(node: &mut Node) -> Node {
    let (labels, rest): (Vec<Node>, Vec<Node>) = std::mem::take(&mut node.children)
        .into_iter()
        .partition(|child| matches!(child.kind, "identifier" | TEXT | WORD));
    let name = bstr::join(".", labels.iter().map(|label| &label.text));
    let bytes = extent(&rest);
    let body = rest.into_iter().filter(|child| child.kind == "body");
    let table = collection(TABLE, bytes, body.flat_map(|body| body.children).collect());
    Node::pair(Node::token(WORD, extent(&labels), name), table)
}
