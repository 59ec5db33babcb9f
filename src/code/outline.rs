//! One version of a file: what it defines, what in it can be watched, and whether that changed.
//!
//! Definitions are found at once. The rest needs the file's tokens, which are made on first use.

use std::collections::HashSet;
use std::sync::OnceLock;

use bstr::ByteSlice;

use super::syntax::{self, Definition};
pub use super::syntax::{is_named, segments};
pub use super::tokens::occurrences;
use super::tokens::{Difference, Document, Watched, is_word_byte};
use crate::git::{MAX_FILE_BYTES, ObjectId, Repo};
use crate::sys::files;

pub struct Outline {
    pub path: String,
    pub text: Vec<u8>,
    /// What a source file defines. Keys and entries are not among them: see [`Self::targets`].
    pub definitions: Vec<Definition>,
    line_starts: Vec<usize>,
    document: OnceLock<Document>,
}

impl Outline {
    pub fn new(path: &str, text: Vec<u8>) -> Self {
        let is_utf16 = text.starts_with(b"\xff\xfe") || text.starts_with(b"\xfe\xff");
        let decoded = is_utf16.then(|| files::decode(&text).ok()).flatten();
        let text = decoded.map_or(text, String::into_bytes);
        let definitions = if text.len() as u64 <= MAX_FILE_BYTES {
            syntax::definitions_touching(path, &text, &[(1, u32::MAX)])
        } else {
            Vec::new()
        };
        Self {
            path: path.to_owned(),
            line_starts: [0]
                .into_iter()
                .chain(text.find_iter("\n").map(|at| at + 1))
                .collect(),
            text,
            definitions,
            document: OnceLock::new(),
        }
    }

    /// The file in a tree. For one too large to read, its object name stands for its text.
    pub fn in_tree(repo: &Repo, tree: ObjectId, path: &str) -> Option<Self> {
        let blob = repo.entry(tree, path)?;
        let text = repo.blob(blob, MAX_FILE_BYTES).ok().flatten();
        Some(Self::new(
            path,
            text.unwrap_or_else(|| blob.to_string().into_bytes()),
        ))
    }

    fn document(&self) -> &Document {
        self.document
            .get_or_init(|| Document::new(&self.path, &self.text))
    }

    /// Whether the file has a grammar and does not keep to it.
    pub fn has_syntax_error(&self) -> bool {
        self.document().has_syntax_error()
    }

    /// Everything in the file that an assumption can watch: its definitions and the entries of its
    /// tables, or the keys of a configuration file.
    pub fn targets(&self) -> &[Definition] {
        self.document().targets()
    }

    /// The targets that an anchor names: exactly, or else by their last segments.
    pub fn named(&self, anchor: &str) -> Vec<&Definition> {
        let places = self.document().named(anchor).into_iter();
        places.filter_map(|at| self.targets().get(at)).collect()
    }

    /// The target that `anchor` names, or the whole file. In a file without a grammar, an anchor
    /// names the lines that hold it. `None` when there is no such target.
    pub fn watch(&self, anchor: Option<&str>) -> Option<Watched> {
        self.document().watch(anchor)
    }

    /// How the target `anchor` differs from `later_anchor` in a `later` version.
    /// `None` when they are the same, or when one is missing.
    pub fn difference(
        &self,
        anchor: Option<&str>,
        later: &Self,
        later_anchor: Option<&str>,
    ) -> Option<Difference> {
        self.document()
            .difference(anchor, later.document(), later_anchor)
    }

    /// The lines from `start` to `end`, counted from 1, with both ends included.
    pub fn lines(&self, start: u32, end: u32) -> impl Iterator<Item = &[u8]> {
        let skipped = (start as usize).saturating_sub(1);
        let rest = self
            .line_starts
            .get(skipped)
            .and_then(|at| self.text.get(*at..));
        rest.unwrap_or_default()
            .lines()
            .take((end as usize).saturating_sub(skipped))
    }
}

/// The text without what a formatter may add or remove.
pub fn squeeze(text: &[u8]) -> String {
    text.to_str_lossy()
        .chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, ',' | ';' | '\u{feff}'))
        .collect()
}

/// The names and numbers in some lines.
pub fn words<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> HashSet<&'a [u8]> {
    lines
        .into_iter()
        .flat_map(|line| line.split(|byte| !is_word_byte(*byte)))
        .filter(|word| !word.is_empty())
        .collect()
}

/// The part of a line that gives `name` a value: up to the end of that value, since a line may set several.
pub fn assignment<'a>(line: &'a [u8], name: &str) -> Option<&'a [u8]> {
    occurrences(line, name).find_map(|at| {
        let (before, rest) = line.split_at_checked(at)?;
        let is_initializer =
            matches!(before.trim_ascii().last(), Some(b':' | b',')) && !before.ends_with(b"::");
        let sets = match rest.get(name.len()..)?.trim_ascii_start() {
            [b':', b':', ..] | [b'=', b'=' | b'>', ..] => false,
            [b':' | b'=', ..] => true,
            [b'(' | b'{', ..] => is_initializer,
            _ => false,
        };
        let mut depth = 0;
        let end = rest.iter().position(|byte| {
            depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
            depth < 0 || depth == 0 && b",;".contains(byte)
        });
        rest.get(..end.unwrap_or(rest.len()))
            .filter(|_| sets)
            .map(<[u8]>::trim_ascii_end)
    })
}
