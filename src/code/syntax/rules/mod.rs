//! What each grammar's nodes mean: one file per language, each with one `role` function.

mod c;
mod go;
mod java;
mod javascript;
mod python;
mod ruby;
mod rust;

use tree_sitter::Node;

use super::Language;
use super::signature::one_line;

/// What holds a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// A file or a module.
    File,
    /// A class or the like, whose functions are methods and whose variables are fields.
    Type,
    /// A function that declares its class's fields by assigning them.
    Constructor,
}

pub enum Role<'a> {
    Other,
    /// May hold definitions, as a class body or an `#ifdef` does.
    Group,
    /// Is part of the one definition that it holds, as `export` or `template <...>` is.
    Wrapper,
    Defines(Vec<Item<'a>>),
}

pub struct Item<'a> {
    pub kind: &'static str,
    /// Empty for an anonymous container, whose members belong to the enclosing one.
    pub name: String,
    /// The byte at which the signature ends.
    pub head_end: usize,
    /// The node whose children lead to the members.
    pub members: Option<(Node<'a>, Scope)>,
}

/// A node, with what a rule needs to judge it.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub node: Node<'a>,
    pub source: &'a [u8],
    pub scope: Scope,
}

pub fn role(language: Language, at: Place) -> Role {
    // A syntax error must not hide the definitions that were parsed inside it.
    if at.node.is_error() {
        return Role::Group;
    }
    match language {
        Language::Rust => rust::role(at),
        Language::Python => python::role(at),
        Language::JavaScript | Language::TypeScript | Language::Tsx => javascript::role(at),
        Language::Go => go::role(at),
        Language::Java => java::role(at),
        Language::C | Language::Cpp => c::role(at),
        Language::Ruby => ruby::role(at),
    }
    .unwrap_or(Role::Other)
}

/// Whether nodes of this kind describe the definition that follows them.
pub fn is_preamble(kind: &str) -> bool {
    matches!(
        kind,
        "comment"
            | "line_comment"
            | "block_comment"
            | "attribute_item"
            | "decorator"
            | "annotation"
            | "marker_annotation"
    )
}

impl<'a> Place<'a> {
    fn field(self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    fn fields(self, name: &str) -> Vec<Node<'a>> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(name, &mut cursor);
        nodes.filter(Node::is_named).collect()
    }

    fn text(self, node: Node) -> String {
        one_line(self.source.get(node.byte_range()).unwrap_or_default())
    }

    /// An item whose signature ends at the node's body or value.
    fn item(self, kind: &'static str, name: String) -> Item<'a> {
        let body = ["body", "value", "right"]
            .into_iter()
            .find_map(|name| self.field(name));
        let head_end = body.map_or(self.node.end_byte(), |body| body.start_byte());
        Item {
            kind,
            name,
            head_end,
            members: None,
        }
    }

    /// An item called by the node's `name` field.
    fn named(self, kind: &'static str) -> Option<Item<'a>> {
        Some(self.item(kind, self.text(self.field("name")?)))
    }

    fn container(self, kind: &'static str, scope: Scope) -> Option<Item<'a>> {
        Some(self.named(kind)?.holding(self.node, scope))
    }

    fn function_kind(self) -> &'static str {
        if self.scope == Scope::Type {
            "method"
        } else {
            "function"
        }
    }

    /// A keyword wraps a lone declaration, and groups several.
    fn declaration_list(self) -> Role<'a> {
        let mut cursor = self.node.walk();
        let declarations = self
            .node
            .named_children(&mut cursor)
            .filter(|node| !node.is_extra());
        if declarations.count() == 1 {
            Role::Wrapper
        } else {
            Role::Group
        }
    }
}

impl<'a> Item<'a> {
    fn holding(self, members: Node<'a>, scope: Scope) -> Self {
        Item {
            members: Some((members, scope)),
            ..self
        }
    }

    fn up_to(self, head_end: usize) -> Self {
        Item { head_end, ..self }
    }
}

impl<'a> From<Item<'a>> for Role<'a> {
    fn from(item: Item<'a>) -> Self {
        Role::Defines(vec![item])
    }
}
