//! The rules for Ruby.

use super::node::{Candidate, Item, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "body_statement" | "singleton_class" | "if" | "unless" | "then" | "else" | "begin" => {
            return Some(Role::Group);
        }
        "assignment" if at.scope == Scope::Constructor => {
            let target = at
                .field("left")
                .filter(|left| left.kind() == "instance_variable")?;
            at.item("field", at.text(target).replace('@', ""))
        }
        _ if at.scope == Scope::Constructor => return None,
        "call" => return call(at),
        "argument_list" => return Some(Role::Wrapper),
        "class" => header(at, "class")?.holding(at.node, Scope::Type),
        "module" => header(at, "module")?.holding(at.node, Scope::Type),
        "method" | "singleton_method" => match header(at, at.function_kind())? {
            item if item.name == "initialize" => item.holding(at.node, Scope::Constructor),
            item => item,
        },
        "assignment" => {
            let target = at.field("left")?;
            let kind = match target.kind() {
                "constant" => "const",
                "class_variable" | "instance_variable" => "field",
                "global_variable" => "variable",
                "identifier" if at.scope == Scope::File => "variable",
                _ => return None,
            };
            at.item(kind, at.text(target))
        }
        _ => return None,
    };
    Some(item.into())
}

/// An empty body has no node, so the signature ends with the last part of the header.
fn header<'a>(at: Candidate<'a>, kind: &'static str) -> Option<Item<'a>> {
    let last = ["parameters", "superclass", "name"]
        .into_iter()
        .find_map(|name| at.field(name))?;
    let name = at
        .text(at.field("name")?)
        .trim_start_matches("::")
        .replace("::", ".");
    Some(at.item(kind, name).up_to(last.end_byte()))
}

fn call(at: Candidate) -> Option<Role> {
    match at.text(at.field("method")?).as_str() {
        "attr_reader" | "attr_writer" | "attr_accessor" => {
            let arguments = at.field("arguments")?;
            let mut cursor = arguments.walk();
            let fields = (arguments.named_children(&mut cursor)).filter_map(|symbol| {
                Some(at.item("field", at.text(symbol).strip_prefix(':')?.to_owned()))
            });
            Some(Role::Defines(fields.collect()))
        }
        "private" | "protected" | "public" | "private_class_method" | "module_function" => {
            Some(Role::Wrapper)
        }
        _ => None,
    }
}

pub fn is_import(line: &[u8]) -> bool {
    starts_with_any(line, &["require ", "require(", "require_relative "])
}
