//! What a target's value comes from besides its own tokens.
//!
//! That is the constants that it uses, and theirs in turn; its position, where that gives it its
//! value; and, for a field, the places where its type's constructors set it. Names are matched by
//! their spelling and their containers, without knowledge of types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

use super::names::{self, Path, is_self};
use super::node::{Node, extent};
use super::render::Source;
use super::targets::{Targets, holds_value};
use crate::code::syntax::{Definition, Language, segments, short_name};

/// One thing that counts for a target.
#[derive(Default)]
pub struct Part<'a> {
    /// Runs of siblings.
    pub runs: Vec<&'a [Node]>,
    /// How many places a constant stands after the one from which its value is counted.
    pub position: Option<usize>,
}

/// What a part is. Parts are compared in this order, and those of two versions by their label.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    Own,
    Constructor,
    Position,
    /// Another target of the file, by its name, and which of its parts.
    Input(String, Box<Label>),
}

/// Everything that counts for some targets.
#[derive(Default)]
pub struct Inputs<'a> {
    pub parts: BTreeMap<Label, Part<'a>>,
    pub outside_names: BTreeSet<String>,
}

/// The targets of each name. Its segments are joined with dots, whatever the language.
pub type Index = HashMap<String, Vec<usize>>;

pub fn index(targets: &Targets, root: &Node) -> Index {
    let mut index = Index::new();
    for (at, (target, location)) in targets
        .definitions
        .iter()
        .zip(&targets.locations)
        .enumerate()
    {
        let name = segments(&target.name).collect::<Vec<_>>().join(".");
        index.entry(name).or_default().push(at);
        // A YAML value is also known by its anchor, as `&defaults`.
        let values = location
            .nodes(root)
            .iter()
            .map(|it| it.child("value").unwrap_or(it));
        for anchor in values
            .flat_map(|it| it.children.first())
            .filter(|it| it.kind == "anchor")
        {
            index
                .entry(anchor.text.to_str_lossy().into_owned())
                .or_default()
                .push(at);
        }
    }
    index
}

/// A parsed file.
#[derive(Clone, Copy)]
pub struct File<'a> {
    /// `None` for a configuration file.
    pub language: Option<Language>,
    pub source: &'a Source,
    pub root: &'a Node,
    pub targets: &'a Targets,
    pub index: &'a Index,
}

impl<'a> File<'a> {
    pub fn inputs(self, watched: &[usize]) -> Inputs<'a> {
        let mut inputs = Inputs::default();
        let mut seen: HashSet<usize> = watched.iter().copied().collect();
        let mut waiting: Vec<(usize, bool)> = watched.iter().rev().map(|at| (*at, true)).collect();
        while let Some((at, is_watched)) = waiting.pop() {
            let Some(target) = self.targets.definitions.get(at) else {
                continue;
            };
            for (label, part) in self.parts(at, target) {
                for run in &part.runs {
                    let used = self.used(target, run, &mut inputs.outside_names);
                    let is_apart =
                        |other: &usize| !watched.iter().any(|it| self.contains(*it, *other));
                    let new = used.into_iter().filter(|other| seen.insert(*other));
                    waiting.extend(new.filter(is_apart).map(|other| (other, false)));
                }
                let label = if is_watched {
                    label
                } else {
                    Label::Input(target.name.clone(), Box::new(label))
                };
                let whole = inputs.parts.entry(label).or_default();
                whole.runs.extend(part.runs);
                whole.position = whole.position.or(part.position);
            }
        }
        inputs
    }

    fn nodes(self, at: usize) -> &'a [Node] {
        self.targets
            .locations
            .get(at)
            .map_or(&[], |it| it.nodes(self.root))
    }

    fn contains(self, outer: usize, inner: usize) -> bool {
        let (outer, inner) = (extent(self.nodes(outer)), extent(self.nodes(inner)));
        outer.start <= inner.start && inner.end <= outer.end
    }

    fn parts(self, at: usize, target: &Definition) -> Vec<(Label, Part<'a>)> {
        let part = |runs| Part {
            runs,
            position: None,
        };
        let own = [self.nodes(at)].into_iter().chain(self.here_documents(at));
        let mut parts = vec![(Label::Own, part(own.collect()))];
        parts.extend(self.position(at).map(|part| (Label::Position, part)));
        if target.kind == "field" {
            let setters = Some(self.setters(target)).filter(|runs| !runs.is_empty());
            parts.extend(setters.map(|runs| (Label::Constructor, part(runs))));
        }
        parts
    }

    /// Ruby's here-documents follow the statement that opens them, outside its node.
    fn here_documents(self, at: usize) -> impl Iterator<Item = &'a [Node]> {
        let own = self.nodes(at);
        let count = |kind| {
            own.iter()
                .flat_map(Node::descendants)
                .filter(|it| it.kind == kind)
                .count()
        };
        let open = match self.language {
            Some(Language::Ruby) => {
                count("heredoc_beginning").saturating_sub(count("heredoc_body"))
            }
            _ => 0,
        };
        let is_later_body =
            move |it: &&Node| it.kind == "heredoc_body" && it.bytes.start >= extent(own).end;
        self.root
            .descendants()
            .filter(is_later_body)
            .take(open)
            .map(std::slice::from_ref)
    }

    /// The targets that a run of `user` reads. Other constants go into `outside`.
    fn used(self, user: &Definition, run: &[Node], outside: &mut BTreeSet<String>) -> Vec<usize> {
        if self.language.is_none() {
            let names = names::used_in_configuration(self.source.slice(extent(run)));
            return names
                .iter()
                .filter_map(|name| self.index.get(name))
                .flatten()
                .copied()
                .collect();
        }
        let mut found = Vec::new();
        for path in names::used(run) {
            let named = self.resolve(user, &path);
            let is_constant = path
                .last()
                .is_some_and(|last| last.starts_with(char::is_uppercase));
            if named.is_empty() && is_constant && holds_value(user) {
                outside.insert(path.join("."));
            }
            found.extend(named.iter().filter(|at| {
                (self.targets.definitions.get(**at))
                    .is_some_and(|input| self.feeds(input, user, run))
            }));
        }
        found
    }

    /// The targets that a name means inside `user`: the longest match in the nearest container.
    fn resolve(self, user: &Definition, path: &Path) -> &'a [usize] {
        let is_relative =
            |name: &&String| is_self(name) || matches!(name.as_str(), "super" | "crate");
        let path: Vec<&str> = path
            .iter()
            .skip_while(is_relative)
            .map(String::as_str)
            .collect();
        let mut scope: Vec<&str> = segments(&user.name).collect();
        while scope.pop().is_some() {
            for length in (1..=path.len()).rev() {
                let name: Vec<&str> = scope
                    .iter()
                    .chain(path.iter().take(length))
                    .copied()
                    .collect();
                if let Some(found) = self.index.get(&name.join(".")) {
                    return found;
                }
            }
        }
        &[]
    }

    /// Whether a change to `input` changes `user`. Code is not said to change with the state that
    /// it reads or the functions that it calls, only with its constants.
    fn feeds(self, input: &Definition, user: &Definition, run: &[Node]) -> bool {
        let is_rust = self.language == Some(Language::Rust);
        let is_fixed = |word| matches!(word, "const" | "constexpr" | "static");
        match input.kind {
            "const" => true,
            "macro" => !is_rust,
            // A Rust variant is a number only where it is cast.
            "variant" => {
                holds_value(user)
                    && (!is_rust
                        || run
                            .iter()
                            .flat_map(Node::descendants)
                            .any(|it| it.kind == "as"))
            }
            "entry" => true,
            "field" | "variable" => {
                holds_value(user)
                    || !short_name(&input.name).contains(char::is_lowercase)
                    || input.signature.split(' ').any(is_fixed)
            }
            _ => false,
        }
    }

    /// For a constant that is numbered by its place: how far it stands from the last one with a
    /// written value, and that one.
    fn position(self, at: usize) -> Option<Part<'a>> {
        let location = self.targets.locations.get(at)?;
        let own = self.nodes(at).last()?;
        let is_enum_of_names = matches!(self.language?, Language::TypeScript | Language::Tsx)
            && own.kind == "property_identifier";
        let is_peer =
            |it: &&Node| it.kind == own.kind || is_enum_of_names && it.kind == "enum_assignment";
        let earlier: Vec<&Node> = location
            .earlier_siblings(self.root)
            .iter()
            .filter(is_peer)
            .collect();
        let has_value = |it: &Node| it.child("value").is_some();
        let written = earlier.iter().rposition(|it| has_value(it));
        let base = written
            .and_then(|at| earlier.get(at))
            .filter(|_| !has_value(own));
        let has_iota = |node: &Node| node.descendants().any(|it| it.kind == "iota");
        let calls_auto = |node: &Node| {
            let callee = node.child("function").and_then(names::path);
            callee.is_some_and(|path| path.last().is_some_and(|name| name == "auto"))
        };
        let position = match own.kind {
            "const_spec" => has_iota(base.unwrap_or(&own)).then_some(earlier.len()),
            "expression_statement" if own.unwrapped().child("right").is_some_and(calls_auto) => {
                Some(earlier.len())
            }
            // A Rust enum whose variants carry data cannot be cast to a number.
            "enum_variant"
                if location
                    .siblings(self.root)
                    .iter()
                    .any(|it| it.child("body").is_some()) =>
            {
                return None;
            }
            _ if has_value(own) => return None,
            "enumerator" | "enum_variant" | "enum_member_declaration" | "property_identifier" => {
                Some(earlier.len() - written.unwrap_or_default())
            }
            _ => return None,
        };
        let runs = base
            .and_then(|it| it.child("value"))
            .map(std::slice::from_ref);
        Some(Part {
            runs: runs.into_iter().collect(),
            position,
        })
    }

    /// Where the constructors of a field's type set it, and the local names that they set it from.
    fn setters(self, field: &Definition) -> Vec<&'a [Node]> {
        let mut own = segments(&field.name).rev();
        let (Some(name), Some(owner)) = (own.next(), own.next()) else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (at, function) in self.targets.definitions.iter().enumerate() {
            let everything = || self.nodes(at).iter().flat_map(Node::descendants);
            let mut path = segments(&function.name).rev();
            let (own_name, container) = (path.next().unwrap_or_default(), path.next());
            let is_member = container == Some(owner);
            let is_test = container == Some("tests") || own_name.starts_with("Test");
            let candidates: Vec<&Node> = match self.language {
                _ if !matches!(function.kind, "function" | "method") || is_test => continue,
                // These have no constructors: any function may write a literal of the type.
                Some(Language::Rust | Language::Go) => {
                    let text = self.source.slice(extent(self.nodes(at)));
                    if !text.contains_str(name) {
                        continue;
                    }
                    let is_own = |it: &&Node| {
                        literal_type(it)
                            .is_some_and(|it| it == owner.as_bytes() || it == b"Self" && is_member)
                    };
                    let bodies = everything()
                        .filter(is_own)
                        .filter_map(|it| it.child("body"));
                    bodies.flat_map(|body| &body.children).collect()
                }
                _ if is_member && (own_name == owner || is_constructor_name(own_name)) => {
                    everything().collect()
                }
                _ => continue,
            };
            let sets = |node: &Node| match names::assigned(node).as_deref() {
                Some([only]) => only == name,
                Some([object, member]) => is_self(object) && member == name,
                _ => false,
            };
            let setters: Vec<&Node> = candidates.into_iter().filter(|it| sets(it)).collect();
            let read: HashSet<Path> = (setters.iter())
                .flat_map(|it| {
                    names::used(
                        it.children
                            .last()
                            .map(std::slice::from_ref)
                            .unwrap_or_default(),
                    )
                })
                .collect();
            let is_local = |it: &&Node| {
                (it.has("=") || it.has(":="))
                    && names::assigned(it).is_some_and(|it| read.contains(&it))
            };
            found.extend(
                setters
                    .into_iter()
                    .chain(everything().filter(is_local))
                    .map(std::slice::from_ref),
            );
        }
        found
    }
}

fn is_constructor_name(name: &str) -> bool {
    matches!(
        name,
        "__init__" | "__post_init__" | "constructor" | "initialize" | "__construct" | "init"
    )
}

/// `Pool` for the struct literal `net::Pool::<T> { size: 1 }`.
fn literal_type(node: &Node) -> Option<&[u8]> {
    let mut name = match node.kind {
        "struct_expression" | "composite_literal" => node.children.first()?,
        _ => return None,
    };
    while let Some(inner) = name.child("name").or(name.child("type")) {
        name = inner;
    }
    Some(&name.text)
}
