//! The rules for Go.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::node::{Candidate, Item, Role, Scope};
use crate::code::syntax::comments;
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let each_name = |kind| {
        let names = at.fields("name").into_iter().map(|name| at.text(name));
        let items = names
            .filter(|name| name != "_")
            .map(|name| at.item(kind, name));
        Some(Role::Defines(items.collect()))
    };
    let item = match at.node.kind() {
        "field_declaration_list" | "var_spec_list" => return Some(Role::Group),
        "type_declaration" | "const_declaration" | "var_declaration" => {
            let grouped = at.node.child(1)?.kind() == "(";
            return Some(if grouped { Role::Group } else { Role::Wrapper });
        }
        "const_spec" => return each_name("const"),
        "var_spec" => return each_name("variable"),
        "field_declaration" => return each_name("field"),
        "function_declaration" => at.named("function")?,
        "method_elem" => at.named("method")?,
        "method_declaration" => {
            let receiver = at
                .field("receiver")?
                .named_child(0)?
                .child_by_field_name("type")?;
            let name = at.text(at.field("name")?);
            at.item("method", format!("{}.{name}", at.text(bare_type(receiver))))
        }
        "type_spec" | "type_alias" => type_spec(at)?,
        _ => return None,
    };
    Some(item.into())
}

fn type_spec(at: Candidate) -> Option<Item> {
    let shape = at.field("type")?;
    let kind = match shape.kind() {
        "struct_type" => "struct",
        "interface_type" => "interface",
        _ => return at.named("type"),
    };
    Some(
        at.named(kind)?
            .up_to(shape.child(0)?.end_byte())
            .holding(shape, Scope::Type),
    )
}

/// `Pool` from `*Pool[T]`.
fn bare_type(mut node: Node) -> Node {
    while let Some(inner) = node.named_child(0) {
        node = inner;
    }
    node
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["import ", "import("]) || is_import_spec(line)
}

/// Whether the line is one of those inside `import (...)`. Elsewhere in Go, a string ends a line
/// only after an operator or `return`.
fn is_import_spec(line: &[u8]) -> bool {
    let Some((alias, path)) = line.split_once_str("\"") else {
        return false;
    };
    let plain = |text: &[u8], extra: &[u8]| {
        text.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || extra.contains(byte))
    };
    let alias = alias.trim_ascii();
    alias != b"return"
        && plain(alias, b"_.")
        && path
            .strip_suffix(b"\"")
            .is_some_and(|path| plain(path, b"_./-~"))
}

/// A `//go:` line directs the compiler, so it is code.
pub fn is_comment(line: &[u8]) -> bool {
    comments::slashes(line) && !line.starts_with(b"//go:")
}
