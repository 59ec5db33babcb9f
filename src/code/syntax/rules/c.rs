//! The rules for C and for C++, whose grammar extends it.

use tree_sitter::Node;

use super::node::{Candidate, Item, Role, Scope};
use crate::code::syntax::prefixes::starts_with_any;

pub fn role(at: Candidate) -> Option<Role> {
    let item = match at.node.kind() {
        "declaration_list"
        | "field_declaration_list"
        | "enumerator_list"
        | "linkage_specification"
        | "preproc_if"
        | "preproc_ifdef"
        | "preproc_else"
        | "preproc_elif"
        | "preproc_elifdef" => {
            return Some(Role::Group);
        }
        // The body of a class that was taken for a function: see `class_behind_macro`.
        "compound_statement" | "labeled_statement" if at.scope == Scope::Type => {
            return Some(Role::Group);
        }
        "function_definition" if class_behind_macro(at).is_some() => class_behind_macro(at)?,
        "template_declaration" => return Some(Role::Wrapper),
        "function_definition" | "declaration" | "field_declaration" | "type_definition" => {
            return Some(Role::Defines(declaration(at)));
        }
        "preproc_def" | "preproc_function_def" => at.named("macro")?,
        "enumerator" => at.named("variant")?,
        "alias_declaration" | "concept_definition" => at.named("type")?,
        "namespace_definition" => {
            let name = at
                .field("name")
                .map(|name| at.text(name))
                .unwrap_or_default();
            at.item("module", name).holding(at.node, Scope::File)
        }
        _ => record(at)?,
    };
    Some(item.into())
}

/// A struct, union, class or enum with a body. Its name may be empty.
fn record(at: Candidate) -> Option<Item> {
    let kind = match at.node.kind() {
        "struct_specifier" => "struct",
        "union_specifier" => "union",
        "class_specifier" => "class",
        "enum_specifier" => "enum",
        _ => return None,
    };
    let name = at
        .field("name")
        .map(|name| plain_name(at, name))
        .unwrap_or_default();
    Some(at.item(kind, name).holding(at.field("body")?, Scope::Type))
}

/// Without a preprocessor, `class EXPORT Pool { ... }` parses as a function with no parameters.
fn class_behind_macro(at: Candidate) -> Option<Item> {
    let kind = match at.field("type")?.kind() {
        "class_specifier" => "class",
        "struct_specifier" => "struct",
        _ => return None,
    };
    let name = at
        .field("declarator")
        .filter(|node| node.kind() == "identifier")?;
    Some(at.item(kind, at.text(name)).holding(at.node, Scope::Type))
}

/// One declaration can define a type and several names: `struct a { ... } b, *c;`.
fn declaration(at: Candidate) -> Vec<Item> {
    let declarators = at.fields("declarator").into_iter();
    let mut items: Vec<Item> = declarators.filter_map(|node| declared(at, node)).collect();
    if let Some(mut record) = at
        .field("type")
        .and_then(|node| record(Candidate { node, ..at }))
    {
        for item in &mut items {
            item.head_end = record.head_end;
        }
        if items
            .first()
            .is_some_and(|first| record.name.is_empty() || first.name == record.name)
        {
            record.name = items.remove(0).name;
        }
        items.insert(0, record);
    }
    items
}

fn declared<'a>(at: Candidate<'a>, declarator: Node<'a>) -> Option<Item<'a>> {
    // The declarator nearest the name decides: `*f()` is a function, `(*f)()` a variable.
    let (mut node, mut function) = (declarator, false);
    while node.kind().ends_with("_declarator") {
        match node.kind() {
            "function_declarator" => function = true,
            "pointer_declarator" | "array_declarator" | "reference_declarator" => function = false,
            _ => {}
        }
        node = node
            .child_by_field_name("declarator")
            .or_else(|| node.named_child(0))?;
    }
    if node.is_error() || node.is_missing() {
        return None;
    }
    let name = plain_name(at, node);
    let function = function || at.node.kind() == "function_definition";
    let kind = match at.scope {
        _ if at.node.kind() == "type_definition" => "type",
        _ if function && name.contains("::") => "method",
        _ if function => at.function_kind(),
        Scope::Type => "field",
        _ if is_const(at) => "const",
        _ => "variable",
    };
    let item = at.item(kind, name);
    let value = declarator
        .child_by_field_name("value")
        .or_else(|| at.field("default_value"));
    Some(match value {
        Some(value) => item.up_to(value.start_byte()),
        // Leaves out a constructor's initializer list.
        None if function => item.up_to(declarator.end_byte()),
        None => item,
    })
}

fn is_const(at: Candidate) -> bool {
    // The qualifiers come first, so a long list of names need not be read.
    (at.node.children(&mut at.node.walk()).take(4))
        .any(|node| node.kind() == "type_qualifier" && at.text(node).starts_with("const"))
}

/// `Pool::acquire` from `Pool<T>::acquire`.
fn plain_name(at: Candidate, mut node: Node) -> String {
    let mut name = String::new();
    while let Some(inner) = node.child_by_field_name("name") {
        if let Some(scope) = node.child_by_field_name("scope") {
            name += &at.text(scope.child_by_field_name("name").unwrap_or(scope));
            name += "::";
        }
        node = inner;
    }
    let last = at.text(node);
    match last.split_once('(') {
        Some((cast, _)) if node.kind() == "operator_cast" => name + cast,
        _ => name + &last,
    }
}

pub fn is_import(line: &[u8]) -> bool {
    let directive = line.strip_prefix(b"#").unwrap_or_default();
    starts_with_any(directive.trim_ascii_start(), &["include", "import"])
        || line.starts_with(b"using namespace ")
}
