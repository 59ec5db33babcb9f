//! The rules for Kotlin.

use super::node::{Candidate, Item, Role, Scope};

/// A signature ends at the first of these.
const BODIES: [&str; 8] = [
    "class_body",
    "enum_class_body",
    "function_body",
    "block",
    "=",
    "property_delegate",
    "getter",
    "setter",
];

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        // A companion's members are used by the name of its class.
        "class_body"
        | "enum_class_body"
        | "companion_object"
        | "primary_constructor"
        | "class_parameters" => return Some(Role::Group),
        "class_declaration" if at.child("interface").is_some() => {
            at.container("interface", Scope::Type)?
        }
        "class_declaration" if has_modifier(at, "enum") => at.container("enum", Scope::Type)?,
        "class_declaration" | "object_declaration" => at.container("class", Scope::Type)?,
        "function_declaration" => at.named(at.function_kind())?,
        "secondary_constructor" => at.item("method", "constructor".to_owned()),
        "anonymous_initializer" => at.item("method", "init".to_owned()),
        "enum_entry" => by_identifier(at, "variant")?,
        "type_alias" => by_identifier(at, "type")?,
        "class_parameter" if at.child("val").or(at.child("var")).is_some() => {
            by_identifier(at, "field")?
        }
        "property_declaration" => {
            let kind = match at.scope {
                _ if has_modifier(at, "const") => "const",
                Scope::Type => "field",
                _ => "variable",
            };
            let node = at.child("variable_declaration")?;
            by_identifier(Candidate { node, ..at }, kind)?
        }
        _ => return None,
    };
    Some(item.up_to(at.start_of(&BODIES)).into())
}

fn by_identifier<'a>(at: Candidate<'a>, kind: &'static str) -> Option<Item<'a>> {
    Some(at.item(kind, at.text(at.child("identifier")?)))
}

fn has_modifier(at: Candidate, word: &str) -> bool {
    let modifiers = at.child("modifiers").map(|node| at.text(node));
    modifiers.is_some_and(|text| text.split(' ').any(|modifier| modifier == word))
}

pub fn is_import(line: &[u8]) -> bool {
    line.starts_with(b"import ")
}
