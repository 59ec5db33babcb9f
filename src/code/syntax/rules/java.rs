//! The rules for Java.

use super::node::{Candidate, Role, Scope};

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "class_body"
        | "interface_body"
        | "enum_body"
        | "enum_body_declarations"
        | "annotation_type_body" => return Some(Role::Group),
        "field_declaration" | "constant_declaration" => {
            let declarators = at.fields("declarator").into_iter();
            let fields = declarators.filter_map(|node| Candidate { node, ..at }.named("field"));
            return Some(Role::Defines(fields.collect()));
        }
        "class_declaration" | "record_declaration" => at.container("class", Scope::Type)?,
        "interface_declaration" | "annotation_type_declaration" => {
            at.container("interface", Scope::Type)?
        }
        "enum_declaration" => at.container("enum", Scope::Type)?,
        "enum_constant" => at.container("variant", Scope::Type)?,
        "method_declaration"
        | "constructor_declaration"
        | "compact_constructor_declaration"
        | "annotation_type_element_declaration" => at.named("method")?,
        // Only a record's parameters are reached, and they are its fields.
        "formal_parameters" => return Some(Role::Group),
        "formal_parameter" => at.named("field")?,
        _ => return None,
    };
    Some(item.into())
}

pub fn is_import(line: &[u8]) -> bool {
    line.starts_with(b"import ")
}
