//! The rules for Rust.

use tree_sitter::Node;

use super::node::{Candidate, Role, Scope};
use crate::code::syntax::prefixes::{after, starts_with_any};

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "declaration_list"
        | "field_declaration_list"
        | "enum_variant_list"
        | "foreign_mod_item" => {
            return Some(Role::Group);
        }
        "function_item" | "function_signature_item" => at.named(at.function_kind())?,
        "struct_item" => at.container("struct", Scope::Type)?,
        "union_item" => at.container("union", Scope::Type)?,
        "enum_item" => at.container("enum", Scope::Type)?,
        "enum_variant" => at.container("variant", Scope::Type)?,
        "trait_item" => at.container("trait", Scope::Type)?,
        "mod_item" => at.container("module", Scope::File)?,
        "impl_item" => {
            let name = at.text(bare_type(at.field("type")?));
            at.item("impl", name).holding(at.node, Scope::Type)
        }
        "field_declaration" => at.named("field")?,
        "const_item" => at.named("const")?,
        "static_item" => at.named("variable")?,
        "type_item" | "associated_type" => at.named("type")?,
        "macro_definition" => at.named("macro")?.up_to(at.field("name")?.end_byte()),
        _ => return None,
    };
    Some(item.into())
}

/// `Pool` from `&'a net::Pool<T>`.
fn bare_type(mut node: Node) -> Node {
    let fields = ["type", "name", "trait"];
    while let Some(inner) = fields
        .iter()
        .find_map(|name| node.child_by_field_name(name))
    {
        node = inner;
    }
    node
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(without_visibility(line), &["use ", "extern crate "])
}

fn without_visibility(line: &[u8]) -> &[u8] {
    match line.strip_prefix(b"pub") {
        Some(rest) if rest.starts_with(b"(") => after(rest, ")"),
        Some(rest) => rest.trim_ascii_start(),
        None => line,
    }
}
