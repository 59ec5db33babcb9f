use tree_sitter::Node;

use super::{Item, Place, Role, Scope};

pub fn role(at: Place) -> Option<Role> {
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

fn type_spec(at: Place) -> Option<Item> {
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
