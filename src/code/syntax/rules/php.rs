//! The rules for PHP. Names are kept without their `$` and their namespace.

use super::node::{Candidate, Item, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "formal_parameters" => return Some(Role::Group),
        "property_promotion_parameter" => variable(at, "field")?,
        _ if at.scope == Scope::Constructor => return None,
        // Functions are often declared inside `if (!function_exists(...))`.
        "namespace_definition"
        | "compound_statement"
        | "if_statement"
        | "declaration_list"
        | "enum_declaration_list" => return Some(Role::Group),
        "expression_statement" => return Some(Role::Wrapper),
        "const_declaration" => return Some(elements(at, "const_element", "const")),
        "property_declaration" => return Some(elements(at, "property_element", "field")),
        "class_declaration" => at.container("class", Scope::Type)?,
        "interface_declaration" => at.container("interface", Scope::Type)?,
        "trait_declaration" => at.container("trait", Scope::Type)?,
        "enum_declaration" => at.container("enum", Scope::Type)?,
        "enum_case" => at.named("variant")?,
        "function_definition" => at.named("function")?,
        "method_declaration" => match at.named("method")? {
            item if item.name == "__construct" => item.holding(at.node, Scope::Constructor),
            item => item,
        },
        "assignment_expression" if at.field("left")?.kind() == "variable_name" => {
            variable(at, "variable")?
        }
        "function_call_expression" if at.text(at.field("function")?) == "define" => {
            let first = at.field("arguments")?.named_child(0)?;
            let name = at.text(first).trim_matches(['"', '\'']).to_owned();
            at.item("const", name)
        }
        _ => return None,
    };
    Some(item.into())
}

fn elements<'a>(at: Candidate<'a>, element: &str, kind: &'static str) -> Role<'a> {
    let nodes = at.children(element).into_iter();
    let items = nodes.filter_map(|node| variable(Candidate { node, ..at }, kind));
    Role::Defines(items.collect())
}

fn variable<'a>(at: Candidate<'a>, kind: &'static str) -> Option<Item<'a>> {
    let name = at.field("name").or_else(|| at.node.named_child(0))?;
    let name = at.text(name).replace('$', "");
    Some(at.item(kind, name).up_to(at.start_of(&["="])))
}

/// Inside a class, `use Name;` adds a trait. An import nearly always names a namespace.
pub fn is_import(line: &[u8]) -> bool {
    line.starts_with(b"use ") && line.contains(&b'\\')
        || starts_with_any(line, &["require_once ", "include_once "])
}
