//! Finds the definitions in a source file: parses it, then walks the tree.

use bstr::ByteSlice;

use super::definition::Definition;
use super::languages::Language;
use super::{parse, walk};

/// Everything that `source` defines outside function bodies, in source order, with containers
/// before their members. Empty when parsing would take too much time or memory.
pub fn definitions(language: Language, source: &[u8]) -> Vec<Definition> {
    collect(language, None, source, &[(1, u32::MAX)])
}

/// Those of [`definitions`] that overlap one of the inclusive ranges in `lines`.
/// It is much quicker when another version of `path` was asked about before.
pub fn definitions_touching(path: &str, source: &[u8], lines: &[(u32, u32)]) -> Vec<Definition> {
    Language::of(path)
        .filter(|_| !lines.is_empty())
        .map(|language| collect(language, Some(path), source, lines))
        .unwrap_or_default()
}

fn collect(
    language: Language,
    path: Option<&str>,
    source: &[u8],
    lines: &[(u32, u32)],
) -> Vec<Definition> {
    let language = match language {
        Language::C if looks_like_cpp(source) => Language::Cpp,
        other => other,
    };
    parse::with_tree(language, path, source, |root| {
        walk::collect(language, root, source, lines)
    })
    .unwrap_or_default()
}

/// C and C++ share the extension `.h`, so only the text can tell them apart.
fn looks_like_cpp(source: &[u8]) -> bool {
    let openers = ["class ", "namespace ", "template <", "template<"];
    source
        .lines()
        .any(|line| openers.iter().any(|opener| line.starts_with_str(opener)))
}
