//! The rules for C#.

use super::node::{Candidate, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "declaration_list"
        | "file_scoped_namespace_declaration"
        | "enum_member_declaration_list"
        | "preproc_if"
        | "preproc_elif"
        | "preproc_else"
        // Only a primary constructor's parameters are reached, and they are its type's fields.
        | "parameter_list" => return Some(Role::Group),
        "field_declaration" | "event_field_declaration" => return fields(at),
        // A namespace is left out of names, which then survive its move to the file's scope.
        "namespace_declaration" => at.item("module", String::new()).holding(at.node, Scope::File),
        "class_declaration" | "record_declaration" => at.container("class", Scope::Type)?,
        "struct_declaration" => at.container("struct", Scope::Type)?,
        "interface_declaration" => at.container("interface", Scope::Type)?,
        "enum_declaration" => at.container("enum", Scope::Type)?,
        "enum_member_declaration" => at.named("variant")?,
        "delegate_declaration" => at.named("type")?,
        "method_declaration" | "constructor_declaration" => at.named("method")?,
        "property_declaration" | "event_declaration" | "parameter" => {
            let head_end = at.start_of(&["accessor_list", "arrow_expression_clause", "="]);
            at.named("field")?.up_to(head_end)
        }
        _ => return None,
    };
    Some(item.into())
}

fn fields(at: Candidate) -> Option<Role> {
    let is_const = (at.children("modifier").into_iter()).any(|node| at.text(node) == "const");
    let kind = if is_const { "const" } else { "field" };
    let node = at.child("variable_declaration")?;
    let declarators = Candidate { node, ..at }.children("variable_declarator");
    let items = declarators.into_iter().filter_map(|node| {
        let declarator = Candidate { node, ..at };
        Some(declarator.named(kind)?.up_to(declarator.start_of(&["="])))
    });
    Some(Role::Defines(items.collect()))
}

/// `using (var a = b)` and `using var a = b;` are statements.
pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["using ", "global using "])
        && !line.iter().any(|byte| b"(=".contains(byte))
}
