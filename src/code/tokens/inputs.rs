//! What a target's value comes from besides its own tokens.
//!
//! That is the constants that it uses, and theirs in turn; its position, where that gives it its
//! value; and, for a field, the places where its type's constructors set it. Names are matched by
//! their spelling and their containers, without knowledge of types.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;
use sha1_smol::Sha1;

use super::declarations::without_other_declarators;
use super::names::{self, Path, is_self};
use super::node::{Hash, Node, extent, hash_all};
use super::render::Source;
use super::targets::{Targets, holds_value};
use super::{constructors, position};
use crate::code::syntax::{Definition, Language, segments, short_name};

/// One thing that counts for a target.
#[derive(Default)]
pub struct Part<'a> {
    /// Runs of siblings.
    pub runs: Vec<&'a [Node]>,
    /// How many places a constant stands after the one from which its value is counted.
    pub position: Option<usize>,
}

impl Part<'_> {
    /// The hash of the part, in which every token spelled `hidden` counts as the same.
    pub fn hash(&self, hidden: Option<&[u8]>) -> Hash {
        let mut hasher = Sha1::from(self.position.map(|it| it.to_string()).unwrap_or_default());
        for run in &self.runs {
            hasher.update(&hash_all(run, hidden));
        }
        hasher.digest().bytes()
    }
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
        let own = without_other_declarators(self.nodes(at), short_name(&target.name));
        let own = own.into_iter().chain(self.here_documents(at));
        let mut parts = vec![(Label::Own, part(own.collect()))];
        if let (Some(language), Some(location)) = (self.language, self.targets.locations.get(at))
            && let Some(counted) = position::of(language, self.root, location)
        {
            let runs = Vec::from_iter(counted.from.map(std::slice::from_ref));
            parts.push((
                Label::Position,
                Part {
                    runs,
                    position: counted.places,
                },
            ));
        }
        if target.kind == "field" {
            let all = self.targets.definitions.iter().enumerate();
            let functions = all.filter(|(_, it)| matches!(it.kind, "function" | "method"));
            let functions = functions.map(|(at, it)| (it, self.nodes(at)));
            let setters = constructors::setters(self.language, self.source, target, functions);
            if !setters.is_empty() {
                let runs = setters.into_iter().map(std::slice::from_ref).collect();
                parts.push((Label::Constructor, part(runs)));
            }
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
        for path in BTreeSet::from_iter(names::used(run)) {
            let named = self.resolve(user, &path);
            let is_constant = path
                .last()
                .is_some_and(|last| last.starts_with(char::is_uppercase));
            if named.is_empty() && is_constant && holds_value(user) {
                outside.insert(path.join("."));
            }
            found.extend(named.into_iter().filter(|at| {
                (self.targets.definitions.get(*at))
                    .is_some_and(|input| self.feeds(input, user, run))
            }));
        }
        found
    }

    /// The targets that a name may mean inside `user`: its longest match in each container around
    /// it. Not only the nearest is taken, since in `{ size: size }` that is the wrong one.
    fn resolve(self, user: &Definition, path: &Path) -> Vec<usize> {
        let is_relative =
            |name: &&String| is_self(name) || matches!(name.as_str(), "super" | "crate");
        let path: Vec<&str> = path
            .iter()
            .skip_while(is_relative)
            .map(String::as_str)
            .collect();
        let mut scope: Vec<&str> = segments(&user.name).collect();
        let mut found = Vec::new();
        while scope.pop().is_some() {
            let longest = (1..=path.len()).rev().find_map(|length| {
                let name = [scope.as_slice(), path.get(..length)?].concat();
                Some((length, self.index.get(&name.join("."))?))
            });
            let Some((length, targets)) = longest else {
                continue;
            };
            // An entry is reached through its table, never by its bare key.
            let is_reached = |at: &&usize| {
                length > 1
                    || self
                        .targets
                        .definitions
                        .get(**at)
                        .is_some_and(|it| it.kind != "entry")
            };
            found.extend(targets.iter().filter(is_reached));
        }
        found
    }

    /// Whether a change to `input` changes `user`. Code is not said to change with the state that
    /// it reads or the functions that it calls, only with its constants.
    fn feeds(self, input: &Definition, user: &Definition, run: &[Node]) -> bool {
        let is_rust = self.language == Some(Language::Rust);
        let is_fixed = |word| matches!(word, "const" | "constexpr" | "static");
        match input.kind {
            "const" | "entry" => true,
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
            "field" | "variable" => {
                holds_value(user)
                    || !short_name(&input.name).contains(char::is_lowercase)
                    || input.signature.split(' ').any(is_fixed)
            }
            _ => false,
        }
    }
}
