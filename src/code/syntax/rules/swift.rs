//! The rules for Swift.

use super::node::{Candidate, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "class_body" | "enum_class_body" | "protocol_body" => return Some(Role::Group),
        "class_declaration" => {
            let kind = match at.field("declaration_kind")?.kind() {
                "struct" => "struct",
                "enum" => "enum",
                "extension" => "impl",
                _ => "class",
            };
            at.container(kind, Scope::Type)?
        }
        "protocol_declaration" => at.container("interface", Scope::Type)?,
        "function_declaration" | "protocol_function_declaration" | "init_declaration" => {
            at.named(at.function_kind())?
        }
        "typealias_declaration" | "associatedtype_declaration" => at.named("type")?,
        "enum_entry" => {
            let names = at.fields("name").into_iter();
            let items = names.map(|name| at.item("variant", at.text(name)));
            return Some(Role::Defines(items.collect()));
        }
        "property_declaration" | "protocol_property_declaration" => return Some(properties(at)),
        _ => return None,
    };
    Some(item.into())
}

fn properties(at: Candidate) -> Role {
    let binding = at.child("value_binding_pattern").map(|node| at.text(node));
    let kind = match at.scope {
        Scope::Type => "field",
        _ if binding.as_deref() == Some("let") => "const",
        _ => "variable",
    };
    let head_end = at.start_of(&["=", "computed_property", "protocol_property_requirements"]);
    let names = (at.children("pattern").into_iter())
        .filter_map(|pattern| pattern.child_by_field_name("bound_identifier"));
    let items = names.map(|name| at.item(kind, at.text(name)).up_to(head_end));
    Role::Defines(items.collect())
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["import ", "@testable import "])
}
