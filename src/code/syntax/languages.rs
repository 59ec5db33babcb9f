//! The table of file types: one row for each language.
//!
//! To add a language, add a row under `parsed` and a file in `rules/`. A file type that has
//! comments but no grammar needs only a row under `unparsed`.
//!
//! The hook reads this table, and must link no grammar. So the macro expands each row twice: its
//! plain columns go into `FILE_TYPES`, and its grammar and definition rules into methods of
//! [`Language`] that only the parser calls.

use super::comments;
use super::rules::{Candidate, Role, c, go, java, javascript, python, ruby, rust};

/// The columns of a row that need no parser.
pub(super) struct FileType {
    /// Extensions in lower case. A file without an extension is listed as `/` and its name.
    names: &'static [&'static str],
    language: Option<Language>,
    /// Whether a trimmed line holds nothing but a comment.
    pub is_comment: fn(&[u8]) -> bool,
    /// Whether a trimmed line starts with an import.
    pub is_import: fn(&[u8]) -> bool,
}

macro_rules! file_types {
    (
        parsed {$(
            $(#[$doc:meta])*
            $language:ident {
                names: $names:expr,
                grammar: $grammar:expr,
                definitions: $definitions:path,
                imports: $imports:path,
                comments: $comments:path,
                separator: $separator:literal,
            }
        )*}
        unparsed {$(
            { names: $plain_names:expr, comments: $plain_comments:path, }
        )*}
    ) => {
        /// A language that has a grammar.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Language {
            $($(#[$doc])* $language,)*
        }

        const FILE_TYPES: &[FileType] = &[
            $(FileType {
                names: &$names,
                language: Some(Language::$language),
                is_comment: $comments,
                is_import: $imports,
            },)*
            $(FileType {
                names: &$plain_names,
                language: None,
                is_comment: $plain_comments,
                is_import: |_| false,
            },)*
        ];

        impl Language {
            /// A program that calls this links every grammar.
            pub(super) fn grammar(self) -> tree_sitter::Language {
                match self {
                    $(Self::$language => $grammar.into(),)*
                }
            }

            /// What a node means in this language, or `None` if it defines nothing.
            pub(super) fn role(self, candidate: Candidate) -> Option<Role> {
                match self {
                    $(Self::$language => $definitions(candidate),)*
                }
            }

            /// What stands between the names of a container and its member.
            pub(super) fn separator(self) -> &'static str {
                match self {
                    $(Self::$language => $separator,)*
                }
            }
        }
    };
}

file_types! {
    parsed {
        Rust {
            names: ["rs"],
            grammar: tree_sitter_rust::LANGUAGE,
            definitions: rust::role,
            imports: rust::is_import,
            comments: comments::slashes,
            separator: "::",
        }
        Python {
            names: ["py", "pyi", "pyw"],
            grammar: tree_sitter_python::LANGUAGE,
            definitions: python::role,
            imports: python::is_import,
            comments: comments::hash,
            separator: ".",
        }
        JavaScript {
            names: ["js", "jsx", "mjs", "cjs"],
            grammar: tree_sitter_javascript::LANGUAGE,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            separator: ".",
        }
        TypeScript {
            names: ["ts", "mts", "cts"],
            grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            separator: ".",
        }
        /// TypeScript with JSX, which has its own grammar because `<T>x` is a cast without it.
        Tsx {
            names: ["tsx"],
            grammar: tree_sitter_typescript::LANGUAGE_TSX,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            separator: ".",
        }
        Go {
            names: ["go"],
            grammar: tree_sitter_go::LANGUAGE,
            definitions: go::role,
            imports: go::is_import,
            comments: go::is_comment,
            separator: ".",
        }
        Java {
            names: ["java"],
            grammar: tree_sitter_java::LANGUAGE,
            definitions: java::role,
            imports: java::is_import,
            comments: comments::slashes,
            separator: ".",
        }
        C {
            names: ["c", "h"],
            grammar: tree_sitter_c::LANGUAGE,
            definitions: c::role,
            imports: c::is_import,
            comments: comments::slashes,
            separator: ".",
        }
        Cpp {
            names: ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp"],
            grammar: tree_sitter_cpp::LANGUAGE,
            definitions: c::role,
            imports: c::is_import,
            comments: comments::slashes,
            separator: "::",
        }
        Ruby {
            names: ["rb", "rake", "gemspec", "/rakefile", "/gemfile"],
            grammar: tree_sitter_ruby::LANGUAGE,
            definitions: ruby::role,
            imports: ruby::is_import,
            comments: comments::hash,
            separator: ".",
        }
    }
    unparsed {
        { names: ["sh", "bash", "zsh"], comments: comments::hash, }
        { names: ["fish"], comments: comments::hash, }
        { names: ["toml"], comments: comments::hash, }
        { names: ["yaml", "yml"], comments: comments::hash, }
        { names: ["pl"], comments: comments::hash, }
        { names: ["r"], comments: comments::hash, }
        { names: ["mk", "/makefile"], comments: comments::hash, }
        { names: ["nix"], comments: comments::hash, }
        { names: ["cmake"], comments: comments::hash, }
        { names: ["tf"], comments: comments::hash, }
        { names: ["conf"], comments: comments::hash, }
        { names: ["gitignore"], comments: comments::hash, }
        { names: ["/dockerfile"], comments: comments::hash, }
        { names: ["cs"], comments: comments::slashes, }
        { names: ["kt", "kts"], comments: comments::slashes, }
        { names: ["swift"], comments: comments::slashes, }
        { names: ["scala"], comments: comments::slashes, }
        { names: ["dart"], comments: comments::slashes, }
        { names: ["php"], comments: comments::slashes, }
        { names: ["proto"], comments: comments::slashes, }
        { names: ["zig"], comments: comments::slashes, }
        { names: ["sql"], comments: comments::dashes, }
        { names: ["lua"], comments: comments::dashes, }
        { names: ["hs"], comments: comments::dashes, }
        { names: ["md"], comments: comments::markup, }
        { names: ["html"], comments: comments::markup, }
        { names: ["xml"], comments: comments::markup, }
    }
}

impl FileType {
    /// The row of the file at `path`, by its name.
    pub fn of(path: &str) -> Option<&'static Self> {
        let file = path.rsplit('/').next().unwrap_or(path).to_ascii_lowercase();
        let name = match file.rsplit_once('.') {
            Some((_, extension)) => extension.to_owned(),
            None => format!("/{file}"),
        };
        FILE_TYPES
            .iter()
            .find(|row| row.names.contains(&name.as_str()))
    }
}

impl Language {
    /// The language of the file at `path`, by its name.
    pub fn of(path: &str) -> Option<Self> {
        FileType::of(path)?.language
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_leads_to_its_own_row() {
        for row in FILE_TYPES {
            for name in row.names {
                let path = match name.strip_prefix('/') {
                    Some(file) => format!("src/{file}"),
                    None => format!("src/a.{name}"),
                };
                assert_eq!(
                    FileType::of(&path).map(|found| found.names),
                    Some(row.names)
                );
            }
        }
    }
}
