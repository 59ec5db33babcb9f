//! Something that a word may mean: a definition, a key, some lines, or a whole file.

use std::rc::Rc;

use super::files::{Files, ParsedFile};
use super::paths::{Standing, is_in_module};
use super::resolution::Target;
use crate::code::outline::{occurrences, segments};
use crate::code::syntax::Definition;
use crate::code::syntax::lines::is_comment;

/// Qualifiers that say nothing about where a name is defined.
const RELATIVE_QUALIFIERS: [&str; 6] = ["crate", "super", "self", "Self", "this", "cls"];
pub const TYPE_KINDS: [&str; 7] = [
    "struct",
    "enum",
    "union",
    "class",
    "trait",
    "interface",
    "type",
];

#[derive(Clone)]
pub struct Candidate {
    pub file: Rc<ParsedFile>,
    /// For a whole file, the name is empty.
    pub definition: Definition,
}

impl Candidate {
    pub fn new(file: &Rc<ParsedFile>, definition: &Definition) -> Self {
        Self {
            file: Rc::clone(file),
            definition: definition.clone(),
        }
    }

    pub fn whole(file: &Rc<ParsedFile>) -> Self {
        Self::unparsed(file, "file", "", (1, u32::MAX))
    }

    /// The lines that hold a word, in a file without a grammar.
    pub fn lines(files: &Files<'_>, file: &Rc<ParsedFile>, word: &str) -> Option<Self> {
        let lines = files.watch(file, Some(word))?.lines;
        Some(Self::unparsed(file, "lines", word, lines))
    }

    fn unparsed(
        file: &Rc<ParsedFile>,
        kind: &'static str,
        name: &str,
        (start, end): (u32, u32),
    ) -> Self {
        let definition = Definition {
            kind,
            name: name.to_owned(),
            signature: String::new(),
            start,
            end,
        };
        Self {
            file: Rc::clone(file),
            definition,
        }
    }

    /// The smallest definition that holds all of these lines.
    pub fn around(file: &Rc<ParsedFile>, first: u32, last: u32) -> Option<Self> {
        let holding = file
            .targets
            .iter()
            .filter(|it| it.start <= first && last <= it.end && it.kind != "module");
        Some(Self::new(
            file,
            holding.min_by_key(|it| it.end.saturating_sub(it.start))?,
        ))
    }

    pub fn path(&self) -> &str {
        &self.file.path
    }

    pub fn name(&self) -> &str {
        &self.definition.name
    }

    pub fn is_kind(&self, kinds: &[&str]) -> bool {
        kinds.contains(&self.definition.kind)
    }

    pub fn is_type(&self) -> bool {
        self.is_kind(&TYPE_KINDS)
    }

    /// The names of what it is defined in, from the innermost.
    pub fn containers(&self) -> impl Iterator<Item = &str> {
        segments(self.name()).rev().skip(1)
    }

    /// Whether these qualifiers are its containers, or the modules and packages of its file.
    pub fn fits(&self, qualifiers: &[&str]) -> bool {
        qualifiers.iter().all(|qualifier| {
            RELATIVE_QUALIFIERS.contains(qualifier)
                || self.containers().any(|container| container == *qualifier)
                || is_in_module(self.path(), qualifier)
        })
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.path() == other.path() && self.name() == other.name()
    }

    /// Whether `other` is a part of it. A method may stand in another file than its type.
    pub fn contains(&self, other: &Self) -> bool {
        let is_member = || {
            let rest = other.name().strip_prefix(self.name());
            rest.is_some_and(|rest| rest.starts_with([':', '.']))
        };
        match self.name() {
            "" => self.path() == other.path() && !other.name().is_empty(),
            _ => (self.path() == other.path() || self.is_type()) && is_member(),
        }
    }

    pub fn standing(&self) -> Standing {
        let in_tests = self
            .containers()
            .any(|name| name == "tests" || name == "test");
        match in_tests && !self.is_kind(&["key"]) {
            true => self.file.standing.max(Standing::Test),
            false => self.file.standing,
        }
    }

    pub fn is_constructor(&self) -> bool {
        self.is_kind(&["method", "function"])
            && self.containers().next() == segments(self.name()).next_back()
    }

    /// Whether it only announces something that is defined elsewhere.
    pub fn is_declaration(&self) -> bool {
        let last_line = self.code().last().map(|(_, line)| line.trim_ascii_end());
        let has_no_body =
            last_line.is_some_and(|line| line.ends_with(b";") && !line.contains(&b'}'));
        let is_extern = self.definition.signature.starts_with("extern ");
        has_no_body && (is_extern || self.is_kind(&["function", "method", "module"]))
    }

    /// Its lines with their numbers, without those that hold only a comment.
    fn code(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let (start, end) = (self.definition.start, self.definition.end);
        let lines = (start..).zip(self.file.source.lines(start, end));
        lines.filter(|(_, line)| !is_comment(self.path(), line))
    }

    /// The numbers of its lines of code that hold the word.
    pub fn lines_holding<'a>(&'a self, word: &'a str) -> impl Iterator<Item = u32> + 'a {
        let holding = self
            .code()
            .filter(move |(_, line)| occurrences(line, word).next().is_some());
        holding.map(|(number, _)| number)
    }

    pub fn holds(&self, word: &str) -> bool {
        self.lines_holding(word).next().is_some()
    }

    /// Whether one of its lines starts with the word, as the line of a setting does.
    pub fn has_line_starting(&self, word: &str) -> bool {
        self.code()
            .any(|(_, line)| occurrences(line.trim_ascii_start(), word).next() == Some(0))
    }

    pub fn to_target(&self) -> Target {
        let short_name = segments(self.name()).next_back();
        let line = short_name.and_then(|name| self.lines_holding(name).next());
        Target {
            file: self.path().to_owned(),
            anchor: short_name.map(|_| self.name().to_owned()),
            kind: self.definition.kind,
            line: line.unwrap_or(self.definition.start),
        }
    }
}
