//! The rules for Python.

use bstr::ByteSlice;

use super::node::{Candidate, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "block"
        | "if_statement"
        | "elif_clause"
        | "else_clause"
        | "try_statement"
        | "except_clause"
        | "finally_clause"
        | "with_statement"
        | "expression_statement" => {
            return Some(Role::Group);
        }
        "assignment" => return assignment(at),
        _ if at.scope == Scope::Constructor => return None,
        "decorated_definition" => return Some(Role::Wrapper),
        "class_definition" => at.container("class", Scope::Type)?,
        "function_definition" => match at.named(at.function_kind())? {
            item if item.name == "__init__" => item.holding(at.node, Scope::Constructor),
            item => item,
        },
        "type_alias_statement" => {
            let left = at.text(at.field("left")?);
            at.item("type", left.split('[').next()?.to_owned())
        }
        _ => return None,
    };
    Some(item.into())
}

fn assignment(at: Candidate) -> Option<Role> {
    let left = at.field("left")?;
    if at.scope == Scope::Constructor {
        let owner = at.text(left.child_by_field_name("object")?);
        let name = at.text(left.child_by_field_name("attribute")?);
        return (owner == "self").then(|| at.item("field", name).into());
    }
    let targets = match left.kind() {
        "pattern_list" | "tuple_pattern" => left.named_children(&mut left.walk()).collect(),
        _ => vec![left],
    };
    let lambda = at
        .field("right")
        .is_some_and(|value| value.kind() == "lambda");
    let items = targets
        .into_iter()
        .filter(|target| target.kind() == "identifier")
        .map(|target| {
            let name = at.text(target);
            let kind = match at.scope {
                _ if lambda => at.function_kind(),
                Scope::Type => "field",
                _ if name.contains(char::is_lowercase) => "variable",
                _ => "const",
            };
            at.item(kind, name)
        });
    Some(Role::Defines(items.collect()))
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["import "])
        || line.starts_with(b"from ") && line.contains_str(" import ")
}
