//! Finds the definitions in a source file: parses it, then walks the tree.

use std::ops::Range;

use bstr::ByteSlice;
use tree_sitter::Node;

use super::definition::Definition;
use super::languages::Language;
use super::{parse, walk};

const EVERY_LINE: [(u32, u32); 1] = [(1, u32::MAX)];

/// What `source` defines outside function bodies on the inclusive ranges in `lines`, in source
/// order, with containers before their members. Empty when parsing would take too much time or
/// memory. It is much quicker when another version of `path` was asked about before.
pub fn definitions_touching(path: &str, source: &[u8], lines: &[(u32, u32)]) -> Vec<Definition> {
    Language::detect(path, source)
        .filter(|_| !lines.is_empty())
        .map(|language| collect(language, Some(path), source, lines))
        .unwrap_or_default()
}

/// Every definition, from a parse that no earlier one has a part in.
#[cfg(test)]
pub fn definitions(language: Language, source: &[u8]) -> Vec<Definition> {
    collect(language, None, source, &EVERY_LINE)
}

/// Calls `read` with the file's language, its syntax tree and every definition with its bytes.
/// `None` when the file is in no language, or when parsing would take too much time or memory.
pub fn with_definitions<T>(
    path: &str,
    source: &[u8],
    read: impl FnOnce(Language, Node, Vec<(Definition, Range<usize>)>) -> T,
) -> Option<T> {
    let language = dialect(Language::detect(path, source)?, source);
    parse::with_tree(&language.grammar(), Some(path), source, |root| {
        read(
            language,
            root,
            walk::collect(language, root, source, &EVERY_LINE),
        )
    })
}

fn collect(
    language: Language,
    path: Option<&str>,
    source: &[u8],
    lines: &[(u32, u32)],
) -> Vec<Definition> {
    let language = dialect(language, source);
    let found = parse::with_tree(&language.grammar(), path, source, |root| {
        walk::collect(language, root, source, lines)
    });
    let found = found.into_iter().flatten();
    found.map(|(definition, _)| definition).collect()
}

/// C and C++ share the extension `.h`, so only the text can tell them apart.
pub(super) fn dialect(language: Language, source: &[u8]) -> Language {
    let openers = ["class ", "namespace ", "template <", "template<"];
    let is_cpp = |line: &[u8]| openers.iter().any(|opener| line.starts_with_str(opener));
    if language == Language::C && source.lines().any(is_cpp) {
        Language::Cpp
    } else {
        language
    }
}
