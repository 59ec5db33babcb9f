//! One file's change, boiled down to sets of hashed words.

use std::ops::Range;

use super::footprint::FileHistory;
use super::role::{Role, topic};
use super::set::{Set, hash};

/// Only this many changed lines of each side are read, and this many bytes of a line and a file.
const LINE_LIMIT: usize = 1000;
const WIDTH_LIMIT: usize = 400;
const TEXT_LIMIT: usize = 128 << 10;

/// Words of English, keywords and built-in types, which say nothing about a concern.
const FILLER: &str = "the and for not are this that with from self let mut pub use var const def func function return else true false none null nil new int str string import class err error assert has can will when should type impl struct some end u8 u16 u32 u64 usize i32 i64 f32 f64 bool void char long double float unsigned static public private async await export number vec option result";

/// A file before or after the change, and the lines of it that changed.
#[derive(Default)]
pub struct Side<'a> {
    pub text: &'a [u8],
    pub spans: Vec<Range<usize>>,
}

pub struct Edit {
    pub path: String,
    pub role: Role,
    pub topic: String,
    /// The identifiers of the changed lines.
    pub words: Set,
    /// Those of them that are made of several words.
    pub compounds: Set,
    /// The identifiers that are only added or only removed, marked with which.
    pub delta: Set,
    /// The identifiers that enter the file or leave it altogether.
    pub novel: Set,
    /// The pieces of the identifiers in `delta`, and of the topic.
    pub stems: Set,
    pub topic_stems: Set,
    /// The identifiers in the headings of the blocks around the changes.
    pub scope: Set,
    pub scope_stems: Set,
    /// Every identifier in the file.
    pub vocabulary: Set,
    pub lines: Set,
    /// The punctuation that became more or less frequent, marked with which.
    pub marks: Set,
    pub added: usize,
    pub removed: usize,
    pub hunks: usize,
    pub is_comment: bool,
    pub is_created: bool,
    pub is_deleted: bool,
    pub history: FileHistory,
}

fn identifiers(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'_' || *byte > 127))
        .filter(|word| word.len() > 1)
}

/// Splits an identifier into hashed stems. `parseHeaders` and `header_parser` both give `parse` and
/// `heade`.
fn stems(word: &[u8]) -> impl Iterator<Item = u32> {
    word.chunk_by(|a, b| {
        *a != b'_' && *b != b'_' && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    })
    .filter(|piece| piece.len() > 2 && !piece.eq_ignore_ascii_case(b"test"))
    .map(|piece| piece.strip_suffix(b"s").unwrap_or(piece))
    .map(|piece| hash(piece.get(..5).unwrap_or(piece)))
}

/// Tells whether an identifier is like `max_sessions` or `TlsCache`. Such a name belongs to the
/// project, where any two edits may share `value` or `len`.
fn is_compound(word: &[u8]) -> bool {
    word.windows(2).any(|pair| match pair {
        [a, b'_'] => a.is_ascii_alphanumeric() && !word.ends_with(b"_"),
        [a, b] => a.is_ascii_lowercase() && b.is_ascii_uppercase(),
        _ => false,
    })
}

fn is_comment(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    line.is_empty()
        || ["//", "# ", "/*", "* ", "*/", "-- "]
            .iter()
            .any(|start| line.starts_with(start.as_bytes()))
        || matches!(line, b"*" | b"#")
}

impl<'a> Side<'a> {
    /// Returns the changed lines, and the headings of the blocks that hold them.
    fn read(&self) -> (Vec<&'a [u8]>, Vec<&'a [u8]>) {
        let end = self.spans.last().map_or(0, |span| span.end + 1);
        let lines = self.text.split(|byte| *byte == b'\n').take(end);
        let lines: Vec<&[u8]> = lines
            .map(|line| line.get(..WIDTH_LIMIT).unwrap_or(line))
            .collect();
        let changed = self.spans.iter().filter_map(|span| lines.get(span.clone()));
        let indent = |line: &[u8]| line.len() - line.trim_ascii_start().len();
        let mut headings = Vec::new();
        for span in self.spans.iter().take(40) {
            let mut depth = lines.get(span.start).map_or(0, |line| indent(line));
            for line in lines.iter().take(span.start).rev().take(300) {
                if !is_comment(line) && indent(line) < depth && identifiers(line).next().is_some() {
                    depth = indent(line);
                    if depth <= 4 {
                        headings.push(*line);
                    }
                }
            }
        }
        (
            changed.flatten().copied().take(LINE_LIMIT).collect(),
            headings,
        )
    }

    fn vocabulary(&self) -> Set {
        identifiers(self.text.get(..TEXT_LIMIT).unwrap_or(self.text))
            .map(hash)
            .collect()
    }
}

impl Edit {
    pub fn new(path: &str, old: &Side<'_>, new: &Side<'_>, history: FileHistory) -> Self {
        let filler: Set = identifiers(FILLER.as_bytes()).map(hash).collect();
        let ((removed, _), (added, headings)) = (old.read(), new.read());
        let [lost, gained, scope] = [&removed, &added, &headings].map(|lines| {
            let words = lines.iter().flat_map(|line| identifiers(line));
            words
                .filter(|word| word.len() > 2 || word.iter().any(u8::is_ascii_digit))
                .map(|word| (hash(word), word))
                .filter(|(id, _)| !filler.has(*id))
                .collect::<Vec<_>>()
        });
        let set = |words: &[(u32, &[u8])]| words.iter().map(|word| word.0).collect::<Set>();
        let (lost_set, gained_set) = (set(&lost), set(&gained));
        let (before, after) = (old.vocabulary(), new.vocabulary());
        let only_lost = || lost.iter().filter(|word| !gained_set.has(word.0));
        let only_gained = || gained.iter().filter(|word| !lost_set.has(word.0));
        let mut balance = [0i64; 128];
        for (lines, step) in [(&removed, -1), (&added, 1)] {
            for byte in lines
                .iter()
                .copied()
                .flatten()
                .filter(|byte| !byte.is_ascii_alphabetic())
            {
                if let Some(count) = balance.get_mut(usize::from(*byte)) {
                    *count += step;
                }
            }
        }
        let topic = topic(path);
        let changed = || removed.iter().chain(&added);
        Self {
            path: path.to_owned(),
            role: Role::of(path),
            words: lost.iter().chain(&gained).map(|word| word.0).collect(),
            compounds: (lost.iter().chain(&gained))
                .filter(|word| is_compound(word.1))
                .map(|word| word.0)
                .collect(),
            delta: (only_lost().map(|word| !word.0))
                .chain(only_gained().map(|word| word.0))
                .collect(),
            novel: (only_lost().filter(|word| !after.has(word.0)))
                .chain(only_gained().filter(|word| !before.has(word.0)))
                .map(|word| word.0)
                .collect(),
            stems: (only_lost().chain(only_gained()))
                .flat_map(|word| stems(word.1))
                .collect(),
            topic_stems: stems(topic.as_bytes()).collect(),
            scope: set(&scope),
            scope_stems: scope.iter().flat_map(|word| stems(word.1)).collect(),
            vocabulary: if new.text.is_empty() { before } else { after },
            lines: changed()
                .map(|line| line.trim_ascii())
                .filter(|line| line.len() > 8)
                .map(hash)
                .collect(),
            marks: (0u32..)
                .zip(balance)
                .filter(|(_, count)| *count != 0)
                .map(|(byte, count)| if count > 0 { byte } else { !byte })
                .collect(),
            added: added.len(),
            removed: removed.len(),
            hunks: new.spans.len(),
            is_comment: changed().all(|line| is_comment(line)),
            is_created: old.text.is_empty(),
            is_deleted: new.text.is_empty(),
            topic,
            history,
        }
    }

    pub fn size(&self) -> f64 {
        (self.added + self.removed) as f64
    }
}
