//! What a rule is given and what it answers, with the shorthands that all rules share.

use tree_sitter::Node;

use crate::code::syntax::signature::one_line;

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

/// What a node means to the walk.
pub enum Role<'a> {
    /// The node neither is nor holds a definition.
    Other,
    /// The node may hold definitions, as a class body or an `#ifdef` does.
    Group,
    /// The node is part of the one definition that it holds, as `export` or `template <...>` is.
    Wrapper,
    Defines(Vec<Item<'a>>),
}

/// One definition that a node makes.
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
pub struct Candidate<'a> {
    pub node: Node<'a>,
    pub source: &'a [u8],
    pub scope: Scope,
}

impl<'a> Candidate<'a> {
    pub(super) fn field(self, name: &str) -> Option<Node<'a>> {
        self.node.child_by_field_name(name)
    }

    pub(super) fn fields(self, name: &str) -> Vec<Node<'a>> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(name, &mut cursor);
        nodes.filter(Node::is_named).collect()
    }

    /// The children of one kind, for grammars that name no fields.
    pub(super) fn children(self, kind: &str) -> Vec<Node<'a>> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children(&mut cursor);
        nodes.filter(|node| node.kind() == kind).collect()
    }

    pub(super) fn child(self, kind: &str) -> Option<Node<'a>> {
        self.children(kind).first().copied()
    }

    /// The start of the first child of one of these kinds, or else the node's end.
    pub(super) fn start_of(self, kinds: &[&str]) -> usize {
        let mut cursor = self.node.walk();
        let mut nodes = self.node.children(&mut cursor);
        let first = nodes.find(|node| kinds.contains(&node.kind()));
        first.map_or(self.node.end_byte(), |node| node.start_byte())
    }

    pub(super) fn text(self, node: Node) -> String {
        one_line(self.source.get(node.byte_range()).unwrap_or_default())
    }

    /// An item whose signature ends at the node's body or value.
    pub(super) fn item(self, kind: &'static str, name: String) -> Item<'a> {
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
    pub(super) fn named(self, kind: &'static str) -> Option<Item<'a>> {
        Some(self.item(kind, self.text(self.field("name")?)))
    }

    pub(super) fn container(self, kind: &'static str, scope: Scope) -> Option<Item<'a>> {
        Some(self.named(kind)?.holding(self.node, scope))
    }

    pub(super) fn function_kind(self) -> &'static str {
        if self.scope == Scope::Type {
            "method"
        } else {
            "function"
        }
    }

    /// A keyword wraps a lone declaration, and groups several.
    pub(super) fn declaration_list(self) -> Role<'a> {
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
    pub(super) fn holding(self, members: Node<'a>, scope: Scope) -> Self {
        Item {
            members: Some((members, scope)),
            ..self
        }
    }

    pub(super) fn up_to(self, head_end: usize) -> Self {
        Item { head_end, ..self }
    }
}

impl<'a> From<Item<'a>> for Role<'a> {
    fn from(item: Item<'a>) -> Self {
        Role::Defines(vec![item])
    }
}
