//! A version of a file with its definitions, and the text that an assumption watches in it.

use std::collections::HashSet;

use bstr::ByteSlice;

use super::syntax::lines::is_comment;
use super::syntax::{self, Definition, Language};
use super::tokens::{Difference, Watched};
use crate::git::{MAX_FILE_BYTES, ObjectId, Repo};
use crate::note::short_hash;

pub struct Outline {
    pub path: String,
    pub text: Vec<u8>,
    pub definitions: Vec<Definition>,
    line_starts: Vec<usize>,
}

impl Outline {
    pub fn new(path: &str, text: Vec<u8>) -> Self {
        let parse = |language| syntax::definitions(language, &text);
        let definitions = Language::of(path)
            .filter(|_| text.len() as u64 <= MAX_FILE_BYTES)
            .map(parse)
            .unwrap_or_default();
        Self {
            path: path.to_owned(),
            line_starts: [0]
                .into_iter()
                .chain(text.find_iter("\n").map(|at| at + 1))
                .collect(),
            text,
            definitions,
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

    /// Everything in the file that an assumption can watch.
    pub fn targets(&self) -> &[Definition] {
        &self.definitions
    }

    /// The target that `anchor` names, or the whole file. `None` when there is no such target.
    pub fn watch(&self, anchor: Option<&str>) -> Option<Watched> {
        let digest = self.digest(anchor)?;
        let found = anchor.and_then(|anchor| self.named(anchor).first().copied());
        let whole = (1, self.text.lines().count().max(1) as u32);
        let lines = found.map_or(whole, |found| (found.start, found.end));
        let code = self.lines(lines.0, lines.1);
        let code = bstr::join(" ", code.filter(|line| !is_comment(&self.path, line)));
        let name = anchor.map_or("", syntax::short_name);
        Some(Watched {
            digest,
            lines,
            value: code.to_str_lossy().trim().chars().take(60).collect(),
            shape: short_hash(&squeeze(&code).replace(name, "")),
            outside_names: Vec::new(),
        })
    }

    /// How the target `anchor` differs from `later_anchor` in a `later` version.
    /// `None` when they are the same, or when one is missing.
    pub fn difference(
        &self,
        anchor: Option<&str>,
        later: &Self,
        later_anchor: Option<&str>,
    ) -> Option<Difference> {
        let (before, after) = (self.watch(anchor)?, later.watch(later_anchor)?);
        (before.digest != after.digest).then_some(Difference {
            before: before.value,
            after: after.value,
            line: after.lines.0,
        })
    }

    /// The definitions that an anchor names: exactly, or else by their last segments.
    pub fn named(&self, anchor: &str) -> Vec<&Definition> {
        let pick = |test: &dyn Fn(&str) -> bool| -> Vec<&Definition> {
            self.definitions
                .iter()
                .filter(|found| found.kind != "impl" && test(&found.name))
                .collect()
        };
        let exact = pick(&|name| name == anchor);
        if exact.is_empty() {
            pick(&|name| is_named(name, anchor))
        } else {
            exact
        }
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

    /// A hash of the definition, or of the whole file, that ignores layout and comments.
    /// `None` when there is no such definition.
    pub fn digest(&self, anchor: Option<&str>) -> Option<String> {
        let mut lines: Vec<&[u8]> = Vec::new();
        match anchor.map(|anchor| self.named(anchor)) {
            None => lines.extend(self.text.lines()),
            Some(found) if found.is_empty() => return None,
            Some(found) => {
                for definition in found {
                    lines.extend(self.lines(definition.start, definition.end));
                    // A field's value is usually set elsewhere, as in a constructor.
                    if matches!(definition.kind, "field" | "variable") {
                        let name = syntax::short_name(&definition.name);
                        lines.extend(self.text.lines().filter_map(|line| assignment(line, name)));
                    }
                }
            }
        }
        let code = lines
            .into_iter()
            .filter(|line| !is_comment(&self.path, line));
        Some(short_hash(
            &code
                .map(|line| squeeze(without_trailing_comment(line)))
                .collect::<String>(),
        ))
    }
}

/// Whether `name` is `anchor`, or ends with it after a `::` or `.`, however the anchor spells those.
pub fn is_named(name: &str, anchor: &str) -> bool {
    let mut own = segments(name).rev();
    !anchor.is_empty()
        && segments(anchor)
            .rev()
            .all(|segment| own.next() == Some(segment))
}

/// The parts of a qualified name: `Pool` and `acquire` for `Pool::acquire` or `Pool#acquire`.
pub fn segments(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split([':', '.', '#'])
        .filter(|segment| !segment.is_empty())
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

/// Where `word` stands in the text as a whole word.
pub fn occurrences<'a>(text: &'a [u8], word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_edge = |at: Option<usize>| {
        at.and_then(|at| text.get(at))
            .is_none_or(|byte| !is_word_byte(*byte))
    };
    text.find_iter(word)
        .filter(move |at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())))
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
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

/// The line without a trailing comment, unless quotes make that doubtful.
fn without_trailing_comment(line: &[u8]) -> &[u8] {
    let start = [&b" // "[..], b"  # "]
        .iter()
        .filter_map(|mark| line.find(mark))
        .min();
    start
        .and_then(|at| line.get(..at))
        .filter(|code| code.find_byteset(b"\"'`").is_none())
        .unwrap_or(line)
}
