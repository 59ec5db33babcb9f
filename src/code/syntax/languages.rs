//! The table of file types: one row for each language.
//!
//! To add a language, add a row under `parsed` and a file in `rules/`. A configuration format
//! has a row under `configuration` and a reader in `code::tokens`. A file type that has comments
//! but no grammar needs only a row under `unparsed`.
//!
//! The hook reads this table, and must link no grammar. So the macro expands each row twice: its
//! plain columns go into `FILE_TYPES`, and its grammar and definition rules into methods of
//! [`Language`] that only the parser calls.

use super::comments;
use super::rules::{
    Candidate, Role, c, csharp, go, java, javascript, kotlin, php, python, ruby, rust, shell, swift,
};

/// How a language writes strings. Each style is named after a language that has it, or its rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Literals {
    /// Single quotes hold one character.
    C,
    /// As in C, but an escaped line break also swallows the indentation after it.
    Rust,
    /// Both quotes mean the same, and an unknown escape keeps its backslash.
    Python,
    /// Both quotes mean the same, and an unknown escape loses its backslash.
    JavaScript,
    /// Within single quotes, only a quote and a backslash can be escaped.
    SingleQuotesAreRaw,
    /// Within single quotes nothing can be escaped, and within double quotes only punctuation.
    Shell,
}

/// The columns of a row that need no parser.
pub(super) struct FileType {
    /// Extensions in lower case. A whole file name is listed after a `/`.
    pub names: &'static [&'static str],
    /// The interpreters that a script in this language names in its first line.
    pub shebangs: &'static [&'static str],
    pub language: Option<Language>,
    pub format: Option<Format>,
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
                shebangs: $shebangs:expr,
                grammar: $grammar:expr,
                definitions: $definitions:path,
                imports: $imports:path,
                comments: $comments:path,
                literals: $literals:ident,
                separator: $separator:literal,
            }
        )*}
        configuration {$(
            $format:ident { names: $format_names:expr, comments: $format_comments:path, }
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

        /// A format of configuration files, whose keys can be targets.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Format {
            $($format,)*
        }

        pub(super) const FILE_TYPES: &[FileType] = &[
            $(FileType {
                names: &$names,
                shebangs: &$shebangs,
                language: Some(Language::$language),
                format: None,
                is_comment: $comments,
                is_import: $imports,
            },)*
            $(FileType {
                names: &$format_names,
                shebangs: &[],
                language: None,
                format: Some(Format::$format),
                is_comment: $format_comments,
                is_import: |_| false,
            },)*
            $(FileType {
                names: &$plain_names,
                shebangs: &[],
                language: None,
                format: None,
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

            pub fn literals(self) -> Literals {
                match self {
                    $(Self::$language => Literals::$literals,)*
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
            shebangs: [],
            grammar: tree_sitter_rust::LANGUAGE,
            definitions: rust::role,
            imports: rust::is_import,
            comments: comments::slashes,
            literals: Rust,
            separator: "::",
        }
        Python {
            names: ["py", "pyi", "pyw"],
            shebangs: ["python", "pypy"],
            grammar: tree_sitter_python::LANGUAGE,
            definitions: python::role,
            imports: python::is_import,
            comments: comments::hash,
            literals: Python,
            separator: ".",
        }
        JavaScript {
            names: ["js", "jsx", "mjs", "cjs"],
            shebangs: ["node", "nodejs", "bun"],
            grammar: tree_sitter_javascript::LANGUAGE,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            literals: JavaScript,
            separator: ".",
        }
        TypeScript {
            names: ["ts", "mts", "cts"],
            shebangs: ["deno", "ts-node", "tsx"],
            grammar: tree_sitter_typescript::LANGUAGE_TYPESCRIPT,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            literals: JavaScript,
            separator: ".",
        }
        /// TypeScript with JSX, which has its own grammar because `<T>x` is a cast without it.
        Tsx {
            names: ["tsx"],
            shebangs: [],
            grammar: tree_sitter_typescript::LANGUAGE_TSX,
            definitions: javascript::role,
            imports: javascript::is_import,
            comments: comments::slashes,
            literals: JavaScript,
            separator: ".",
        }
        Go {
            names: ["go"],
            shebangs: [],
            grammar: tree_sitter_go::LANGUAGE,
            definitions: go::role,
            imports: go::is_import,
            comments: go::is_comment,
            literals: C,
            separator: ".",
        }
        Java {
            names: ["java"],
            shebangs: [],
            grammar: tree_sitter_java::LANGUAGE,
            definitions: java::role,
            imports: java::is_import,
            comments: comments::slashes,
            literals: C,
            separator: ".",
        }
        C {
            names: ["c", "h"],
            shebangs: [],
            grammar: tree_sitter_c::LANGUAGE,
            definitions: c::role,
            imports: c::is_import,
            comments: comments::slashes,
            literals: C,
            separator: ".",
        }
        Cpp {
            names: ["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "ipp"],
            shebangs: [],
            grammar: tree_sitter_cpp::LANGUAGE,
            definitions: c::role,
            imports: c::is_import,
            comments: comments::slashes,
            literals: C,
            separator: "::",
        }
        Ruby {
            names: ["rb", "rake", "gemspec", "/rakefile", "/gemfile"],
            shebangs: ["ruby"],
            grammar: tree_sitter_ruby::LANGUAGE,
            definitions: ruby::role,
            imports: ruby::is_import,
            comments: comments::hash,
            literals: SingleQuotesAreRaw,
            separator: ".",
        }
        CSharp {
            names: ["cs", "csx"],
            shebangs: [],
            grammar: tree_sitter_c_sharp::LANGUAGE,
            definitions: csharp::role,
            imports: csharp::is_import,
            comments: comments::slashes,
            literals: C,
            separator: ".",
        }
        Kotlin {
            names: ["kt", "kts"],
            shebangs: ["kotlin"],
            grammar: tree_sitter_kotlin_ng::LANGUAGE,
            definitions: kotlin::role,
            imports: kotlin::is_import,
            comments: comments::slashes,
            literals: C,
            separator: ".",
        }
        Swift {
            names: ["swift"],
            shebangs: ["swift"],
            grammar: tree_sitter_swift::LANGUAGE,
            definitions: swift::role,
            imports: swift::is_import,
            comments: comments::slashes,
            literals: C,
            separator: ".",
        }
        Php {
            names: ["php"],
            shebangs: ["php"],
            grammar: tree_sitter_php::LANGUAGE_PHP,
            definitions: php::role,
            imports: php::is_import,
            comments: comments::slashes,
            literals: SingleQuotesAreRaw,
            separator: ".",
        }
        Shell {
            names: ["sh", "bash", "zsh", "ksh"],
            shebangs: ["sh", "bash", "dash", "ash", "zsh", "ksh"],
            grammar: tree_sitter_bash::LANGUAGE,
            definitions: shell::role,
            imports: shell::is_import,
            comments: comments::hash,
            literals: Shell,
            separator: ".",
        }
    }
    configuration {
        Yaml { names: ["yaml", "yml"], comments: comments::hash, }
        Toml { names: ["toml", "/cargo.lock", "/pipfile"], comments: comments::hash, }
        Json { names: ["json", "jsonc", "json5", "babelrc", "eslintrc"], comments: comments::slashes, }
        Hcl { names: ["tf", "tfvars", "hcl"], comments: comments::hash, }
        Ini {
            names: [
                "ini", "cfg", "properties", "editorconfig", "npmrc", "service",
                "flake8", "pylintrc", "/pylintrc", "coveragerc",
            ],
            comments: comments::ini,
        }
        Env { names: ["env"], comments: comments::hash, }
        Dockerfile { names: ["/dockerfile", "dockerfile", "/containerfile"], comments: comments::hash, }
    }
    unparsed {
        { names: ["fish"], comments: comments::hash, }
        { names: ["pl"], comments: comments::hash, }
        { names: ["r"], comments: comments::hash, }
        { names: ["mk", "/makefile"], comments: comments::hash, }
        { names: ["nix"], comments: comments::hash, }
        { names: ["cmake"], comments: comments::hash, }
        { names: ["conf"], comments: comments::hash, }
        { names: ["gitignore"], comments: comments::hash, }
        { names: ["scala"], comments: comments::slashes, }
        { names: ["dart"], comments: comments::slashes, }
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
