//! One version of a file as tokens, which answers what a target in it is and how it has changed.

use std::ops::Range;
use std::slice;
use std::sync::OnceLock;

use bstr::ByteSlice;
use sha1_smol::Sha1;

use super::declarations::value_of;
use super::inputs::{Inputs, Label, Part};
use super::node::{Node, WORD, extent};
use super::parsed::Parsed;
use super::render::Source;
use super::targets::{holds_value, pair_key};
use super::watched::{Difference, Watched};
use super::{difference, plain};
use crate::code::syntax::{Definition, Format, is_named, segments};
use crate::git::MAX_FILE_BYTES;

/// Git takes a file for binary when there is a NUL among this many bytes at its start.
const BINARY_PROBE_BYTES: usize = 8000;
const DIGEST_CHARS: usize = 16;

pub struct Document {
    path: String,
    source: Source,
    /// For a file that is not read as text: one token that stands for every byte, and their count.
    binary: Option<(Node, usize)>,
    parsed: Option<Parsed>,
    /// The file as plain lines, which is what counts when it is not parsed.
    lines: OnceLock<Node>,
}

/// What counts for one anchor, and the target that it names first, if it is not lines or a file.
struct Subject<'a> {
    inputs: Inputs<'a>,
    target: Option<&'a Definition>,
}

impl Document {
    pub fn new(path: &str, text: &[u8]) -> Self {
        let is_too_large = text.len() as u64 > MAX_FILE_BYTES;
        let source = Source::new(if is_too_large { &[] } else { text });
        let parsed = Parsed::new(path, &source).filter(|_| !is_too_large);
        let has_nul = text.iter().take(BINARY_PROBE_BYTES).any(|byte| *byte == 0);
        let every_byte = || {
            (
                Node::token(WORD, 0..0, Sha1::from(text).digest().bytes()),
                text.len(),
            )
        };
        Self {
            path: path.to_owned(),
            source,
            binary: (has_nul || is_too_large || parsed.is_none() && !text.is_utf8())
                .then(every_byte),
            parsed,
            lines: OnceLock::new(),
        }
    }

    pub fn has_syntax_error(&self) -> bool {
        match &self.parsed {
            Some(parsed) => parsed.has_error,
            None => Format::of(&self.path).is_some(),
        }
    }

    pub fn targets(&self) -> &[Definition] {
        self.parsed
            .as_ref()
            .map_or(&[], |it| &it.targets.definitions)
    }

    /// The places in [`Self::targets`] of what an anchor names: exactly, or else by last segments.
    /// There, a definition comes before an entry, and a type before its constructors.
    pub fn named(&self, anchor: &str) -> Vec<usize> {
        let last = segments(anchor).next_back().unwrap_or(anchor);
        let rank = |target: &Definition| match target.kind {
            "impl" => None,
            _ if target.name == anchor => Some(0),
            _ if !target.name.contains(last) || !is_named(&target.name, anchor) => None,
            "entry" => Some(3),
            "method" if segments(&target.name).nth_back(1) == Some(last) => Some(2),
            _ => Some(1),
        };
        let targets = self.targets().iter().enumerate();
        let ranked: Vec<(u8, usize)> = targets
            .filter_map(|(at, it)| Some((rank(it)?, at)))
            .collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        let chosen = ranked.into_iter().filter(|(rank, _)| Some(*rank) == best);
        chosen.map(|(_, at)| at).collect()
    }

    pub fn watch(&self, anchor: Option<&str>) -> Option<Watched> {
        let subject = self.subject(anchor)?;
        let own = *subject.inputs.parts.get(&Label::Own)?.runs.first()?;
        // An entry's key may hold dots, so its last segment need not be its whole name.
        let key = own.first().and_then(pair_key);
        let name = key
            .as_deref()
            .or(anchor.and_then(|it| segments(it).next_back()));
        let whole = 0..self.source.text.len();
        Some(Watched {
            digest: digest(&subject.inputs, None),
            shape: digest(
                &subject.inputs,
                name.filter(|_| anchor.is_some()).map(str::as_bytes),
            ),
            lines: self.source.lines(anchor.map_or(whole, |_| extent(own))),
            value: self.value(&subject, own),
            outside_names: subject.inputs.outside_names.into_iter().collect(),
        })
    }

    pub fn difference(
        &self,
        anchor: Option<&str>,
        later: &Self,
        later_anchor: Option<&str>,
    ) -> Option<Difference> {
        let (old, new) = (self.subject(anchor)?, later.subject(later_anchor)?);
        let is_value = new.target.is_some_and(holds_value);
        let found = difference::between(
            (&self.source, &old.inputs),
            (&later.source, &new.inputs),
            is_value,
        )?;
        if new.target.is_none() && (self.binary.is_some() || later.binary.is_some()) {
            return Some(Difference {
                before: self.summary(),
                after: later.summary(),
                line: 1,
            });
        }
        Some(found)
    }

    fn subject(&self, anchor: Option<&str>) -> Option<Subject<'_>> {
        let lines = || {
            self.lines
                .get_or_init(|| plain::tree(&self.path, &self.source.text))
        };
        let nodes = match (anchor, &self.parsed, &self.binary) {
            (None, _, Some((every_byte, _))) => vec![every_byte],
            // The file is too large to look into, so any change may be the target's.
            (_, None, Some((every_byte, _))) if self.source.text.is_empty() => vec![every_byte],
            (None, Some(parsed), _) => vec![&parsed.root],
            (None, None, _) => vec![lines()],
            (Some(anchor), parsed, _) => {
                let named = self.named(anchor);
                if let (Some(parsed), Some(first)) = (parsed, named.first()) {
                    let file = parsed.file(&self.source);
                    let target = self.targets().get(*first);
                    return Some(Subject {
                        inputs: file.inputs(&named),
                        target,
                    });
                }
                // Most of a Dockerfile is commands, whose words are no keys.
                if parsed.is_some() && Format::of(&self.path) != Some(Format::Dockerfile) {
                    return None;
                }
                // A file that no longer parses may still hold the last segment of a key's path.
                let words = [Some(anchor), segments(anchor).next_back()]
                    .into_iter()
                    .flatten();
                (words.filter(|word| !word.is_empty()))
                    .map(|word| plain::holding(lines(), word))
                    .find(|found| !found.is_empty())?
            }
        };
        let runs = nodes.into_iter().map(slice::from_ref).collect();
        let mut inputs = Inputs::default();
        inputs.parts.insert(
            Label::Own,
            Part {
                runs,
                position: None,
            },
        );
        Some(Subject {
            inputs,
            target: None,
        })
    }

    fn value(&self, subject: &Subject, own: &[Node]) -> String {
        if subject.target.is_none() && self.binary.is_some() {
            return self.summary();
        }
        let setter = subject
            .inputs
            .parts
            .get(&Label::Constructor)
            .and_then(|it| it.runs.first());
        let value = value_of(own).or_else(|| value_of(setter?));
        let shown: Range<usize> = match value.filter(|_| subject.target.is_some_and(holds_value)) {
            Some(value) => extent(value),
            None => extent(own),
        };
        self.source.short(shown)
    }

    /// The size of a whole file, with enough of its hash to tell two of one size apart.
    fn summary(&self) -> String {
        match &self.binary {
            Some((token, size)) => format!("{size} bytes ({})", hex(token.text.iter().take(4))),
            None => format!("{} lines", self.source.text.lines().count()),
        }
    }
}

fn digest(inputs: &Inputs, hidden: Option<&[u8]>) -> String {
    let mut hasher = Sha1::new();
    for part in inputs.parts.values() {
        hasher.update(&part.hash(hidden));
    }
    hex(hasher.digest().bytes().iter().take(DIGEST_CHARS / 2))
}

fn hex<'a>(bytes: impl Iterator<Item = &'a u8>) -> String {
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
