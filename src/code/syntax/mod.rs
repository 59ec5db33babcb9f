//! What a source file defines, and where.
//!
//! Only [`definitions`] and [`definitions_touching`] reach the grammars, so a binary that calls
//! neither does not link them.

pub mod lines;
mod parse;
mod recent;
mod rules;
mod signature;
#[cfg(test)]
mod tests;
mod walk;

use bstr::ByteSlice;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rust,
    Python,
    JavaScript,
    TypeScript,
    /// TypeScript with JSX, which has its own grammar because `<T>x` is a cast without it.
    Tsx,
    Go,
    Java,
    C,
    Cpp,
    Ruby,
}

impl Language {
    /// The language of the file at `path`, by its name.
    pub fn of(path: &str) -> Option<Language> {
        Some(match file_type(path).as_str() {
            "rs" => Self::Rust,
            "py" | "pyi" | "pyw" => Self::Python,
            "js" | "jsx" | "mjs" | "cjs" => Self::JavaScript,
            "ts" | "mts" | "cts" => Self::TypeScript,
            "tsx" => Self::Tsx,
            "go" => Self::Go,
            "java" => Self::Java,
            "c" | "h" => Self::C,
            "cc" | "cpp" | "cxx" | "c++" | "hh" | "hpp" | "hxx" | "h++" | "ipp" => Self::Cpp,
            "rb" | "rake" | "gemspec" | "/rakefile" | "/gemfile" => Self::Ruby,
            _ => return None,
        })
    }
}

/// A named thing in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// function, method, struct, union, class, enum, trait, interface, impl, module, type, const,
    /// field, variant, macro or variable.
    pub kind: &'static str,
    /// Qualified by its containers: `Pool::acquire` in Rust and C++, `Pool.acquire` elsewhere.
    pub name: String,
    /// One line of at most 200 characters, without body or value.
    pub signature: String,
    /// The first line, from 1, counting attached comments, attributes and decorators.
    pub start: u32,
    /// The last line, inclusive.
    pub end: u32,
}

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

/// The last segment of a qualified name.
pub fn short_name(name: &str) -> &str {
    let name = name.rsplit("::").next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name)
}

/// C and C++ share `.h`.
fn looks_like_cpp(source: &[u8]) -> bool {
    let openers = ["class ", "namespace ", "template <", "template<"];
    (source.lines()).any(|line| openers.iter().any(|opener| line.starts_with_str(opener)))
}

/// The extension in lower case or, for a file without one, `/` and its name.
fn file_type(path: &str) -> String {
    let name = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
    match name.rsplit_once('.') {
        Some((_, extension)) => extension.to_owned(),
        None => format!("/{name}"),
    }
}
