//! The rules for JavaScript and for TypeScript, whose grammar extends it.

use bstr::ByteSlice;
use tree_sitter::Node;

use super::node::{Candidate, Item, Role, Scope};
use crate::code::syntax::prefixes::{after, starts_with_any};

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "class_body" | "interface_body" | "object_type" | "statement_block" => {
            return Some(Role::Group);
        }
        "export_statement" | "ambient_declaration" | "expression_statement" => {
            return Some(Role::Wrapper);
        }
        "assignment_expression" if at.scope == Scope::Constructor => {
            let target = at.field("left")?;
            let owner = target.child_by_field_name("object")?;
            let name = target
                .child_by_field_name("property")
                .filter(|_| owner.kind() == "this")?;
            at.item("field", at.text(name))
        }
        _ if at.scope == Scope::Constructor => return None,
        "lexical_declaration" | "variable_declaration" => return declaration(at),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            at.named("function")?
        }
        "class_declaration" | "abstract_class_declaration" => at.container("class", Scope::Type)?,
        "interface_declaration" => at.container("interface", Scope::Type)?,
        "type_alias_declaration" => at.container("type", Scope::Type)?,
        "enum_declaration" => at.named("enum")?.holding(at.field("body")?, Scope::Type),
        "internal_module" | "module" => at.container("module", Scope::File)?,
        "method_definition" | "method_signature" | "abstract_method_signature" => {
            match (at.named("method")?, at.field("body")) {
                (item, Some(body)) if item.name == "constructor" => {
                    item.holding(body, Scope::Constructor)
                }
                (item, _) => item,
            }
        }
        "enum_assignment" => at.named("variant")?,
        "property_identifier" => at.item("variant", at.text(at.node)),
        "property_signature" => at.named("field")?,
        "field_definition" | "public_field_definition" | "pair" => {
            let name = ["name", "property", "key"]
                .into_iter()
                .find_map(|name| at.field(name))?;
            // A formatter adds and removes the quotes around a key.
            let name = at.text(name).trim_matches(['"', '\'']).to_owned();
            bound(at, "field", name, at.field("value"))
        }
        "variable_declarator" => variable(at, "variable")?,
        "assignment_expression" => assignment(at)?,
        // A bare value at the top of a file is what `export default` exports.
        "function_expression" | "arrow_function" | "class" | "object"
            if at.scope == Scope::File =>
        {
            bound(at, "variable", "default".to_owned(), Some(at.node))
        }
        _ => return None,
    };
    Some(item.into())
}

fn declaration(at: Candidate) -> Option<Role> {
    let Role::Wrapper = at.declaration_list() else {
        return Some(Role::Group);
    };
    let kind = if at.node.child(0)?.kind() == "const" {
        "const"
    } else {
        "variable"
    };
    let node = at.node.named_child(0)?;
    Some(variable(Candidate { node, ..at }, kind)?.into())
}

fn variable<'a>(at: Candidate<'a>, kind: &'static str) -> Option<Item<'a>> {
    let name = at
        .field("name")
        .filter(|name| name.kind() == "identifier")?;
    let value = at.field("value");
    // An import defines nothing, and would make the imported name ambiguous.
    let callee = value.and_then(|value| value.child_by_field_name("function"));
    if callee.is_some_and(|callee| at.text(callee) == "require") {
        return None;
    }
    Some(bound(at, kind, at.text(name), value))
}

/// `exports.open = ...`, `Pool.prototype.acquire = function ...` and the like.
fn assignment(at: Candidate) -> Option<Item> {
    let target = at.text(at.field("left")?);
    let exported = target
        .trim_start_matches("module.")
        .strip_prefix("exports.");
    let name = exported.unwrap_or(&target).replace(".prototype.", ".");
    let mut item = bound(at, "variable", name, at.field("right"));
    if item.kind == "function" && target.contains(".prototype.") {
        item.kind = "method";
    }
    (item.kind != "variable" || exported.is_some() || item.members.is_some()).then_some(item)
}

/// A name that takes its kind from its value, when that is a function or a class.
fn bound<'a>(
    at: Candidate<'a>,
    kind: &'static str,
    name: String,
    value: Option<Node<'a>>,
) -> Item<'a> {
    let item = at.item(kind, name);
    let Some(mut value) = value else { return item };
    while matches!(
        value.kind(),
        "as_expression" | "satisfies_expression" | "parenthesized_expression"
    ) && let Some(inner) = value.named_child(0)
    {
        value = inner;
    }
    let head_end = value
        .child_by_field_name("body")
        .unwrap_or(value)
        .start_byte();
    match value.kind() {
        "arrow_function" | "function_expression" | "generator_function" => Item {
            kind: at.function_kind(),
            head_end,
            ..item
        },
        "class" => Item {
            kind: "class",
            head_end,
            ..item
        }
        .holding(value, Scope::Type),
        "object" => item.up_to(head_end).holding(value, Scope::Type),
        _ => item,
    }
}

pub fn is_import(line: &[u8]) -> bool {
    let starts = |prefixes: &[&str]| starts_with_any(line, prefixes);
    starts(&["import ", "import{", "import\"", "import'", "} from "])
        || starts(&["export {", "export *", "export type {"]) && line.contains_str(" from ")
        || starts(&["const ", "let ", "var "]) && is_require(line)
}

fn is_require(line: &[u8]) -> bool {
    let value = after(line, "=");
    value.starts_with(b"require(") && matches!(after(value, ")"), b"" | b";")
}
