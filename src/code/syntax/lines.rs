//! Judges one line of a diff without a parser. A line that might be code counts as code.

use bstr::ByteSlice;

use super::{Language, file_type};

/// Whether `line` of the file at `path` holds nothing but a comment.
pub fn is_comment(path: &str, line: &[u8]) -> bool {
    use Language::*;
    let line = trim(line);
    let slashes = || line.starts_with(b"//") || in_block_comment(line);
    let hash = || line.starts_with(b"#") && !line.starts_with(b"#!");
    match Language::of(path) {
        Some(Python | Ruby) => hash(),
        Some(Go) => slashes() && !line.starts_with(b"//go:"),
        Some(Rust | JavaScript | TypeScript | Tsx | Java | C | Cpp) => slashes(),
        None => match file_type(path).as_str() {
            "sh" | "bash" | "zsh" | "fish" | "toml" | "yaml" | "yml" | "pl" | "r" | "mk"
            | "nix" | "cmake" | "tf" | "conf" | "gitignore" | "/makefile" | "/dockerfile" => hash(),
            "cs" | "kt" | "kts" | "swift" | "scala" | "dart" | "php" | "proto" | "zig" => slashes(),
            "sql" | "lua" | "hs" => line == b"--" || line.starts_with(b"-- "),
            "md" | "html" | "xml" => line.starts_with(b"<!--") && nothing_after(line, "-->"),
            _ => false,
        },
    }
}

/// Whether `line` of the file at `path` only brings in another module.
pub fn is_import(path: &str, line: &[u8]) -> bool {
    use Language::*;
    let Some(language) = Language::of(path) else {
        return false;
    };
    let line = trim(line);
    let starts = |line: &[u8], words: &[&str]| words.iter().any(|word| line.starts_with_str(word));
    let import = match language {
        Rust => starts(without_visibility(line), &["use ", "extern crate "]),
        Python => {
            starts(line, &["import "]) || starts(line, &["from "]) && line.contains_str(" import ")
        }
        JavaScript | TypeScript | Tsx => {
            starts(
                line,
                &["import ", "import{", "import\"", "import'", "} from "],
            ) || starts(line, &["export {", "export *", "export type {"])
                && line.contains_str(" from ")
                || starts(line, &["const ", "let ", "var "]) && is_require(line)
        }
        Go => starts(line, &["import ", "import("]) || is_go_import_spec(line),
        Java => starts(line, &["import "]),
        C | Cpp => {
            let directive = line
                .strip_prefix(b"#")
                .unwrap_or_default()
                .trim_ascii_start();
            starts(directive, &["include", "import"]) || starts(line, &["using namespace "])
        }
        Ruby => starts(line, &["require ", "require(", "require_relative "]),
    };
    import && (nothing_after(line, ";") || is_comment(path, after(line, ";")))
}

fn trim(line: &[u8]) -> &[u8] {
    line.strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(line)
        .trim_ascii()
}

/// What follows the first `marker`, if there is one.
fn after<'a>(line: &'a [u8], marker: &str) -> &'a [u8] {
    line.split_once_str(marker)
        .map_or(&[], |(_, rest)| rest.trim_ascii())
}

fn nothing_after(line: &[u8], marker: &str) -> bool {
    after(line, marker).is_empty()
}

fn in_block_comment(line: &[u8]) -> bool {
    // `* p = 1;` is a statement, where `* The pool.` is prose.
    let statement = line.ends_with(b";") || line.ends_with(b"{");
    let inside = line == b"*" || line.starts_with(b"* ") && !statement;
    (inside || line.starts_with(b"/*") || line.starts_with(b"*/")) && nothing_after(line, "*/")
}

fn without_visibility(line: &[u8]) -> &[u8] {
    match line.strip_prefix(b"pub") {
        Some(rest) if rest.starts_with(b"(") => after(rest, ")"),
        Some(rest) => rest.trim_ascii_start(),
        None => line,
    }
}

fn is_require(line: &[u8]) -> bool {
    let value = after(line, "=");
    value.starts_with(b"require(") && matches!(after(value, ")"), b"" | b";")
}

/// A line inside `import (...)`. Elsewhere in Go a string ends a line only after an operator or
/// `return`.
fn is_go_import_spec(line: &[u8]) -> bool {
    let Some((alias, path)) = line.split_once_str("\"") else {
        return false;
    };
    let plain = |text: &[u8], extra: &[u8]| {
        text.iter()
            .all(|byte| byte.is_ascii_alphanumeric() || extra.contains(byte))
    };
    let alias = alias.trim_ascii();
    alias != b"return"
        && plain(alias, b"_.")
        && path
            .strip_suffix(b"\"")
            .is_some_and(|path| plain(path, b"_./-~"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_depend_on_the_language() {
        for (path, line, expected) in [
            ("a.rs", "\u{feff}  /// Why.\r\n", true),
            ("a.rs", "#[derive(Debug)]", false),
            ("a.c", " * The pool.", true),
            ("a.c", " */", true),
            ("a.c", "*p = 1;", false),
            ("a.c", "* p = 1;", false),
            ("a.c", "/* why */ free(p);", false),
            ("a.c", "#define A 1", false),
            ("a.go", "//go:build linux", false),
            ("a.py", "# why", true),
            ("a.py", "// 2", false),
            ("a.sh", "#!/bin/sh", false),
            ("a.YML", "# why", true),
            ("Cargo.toml", "# why", true),
            ("sub/Makefile", "# why", true),
            ("a.md", "# Heading", false),
            ("a.md", "* item", false),
        ] {
            assert_eq!(
                is_comment(path, line.as_bytes()),
                expected,
                "{path}: {line}"
            );
        }
    }

    #[test]
    fn imports_depend_on_the_language() {
        for (path, line, expected) in [
            ("a.rs", "pub(crate) use a::b; // why", true),
            ("a.rs", "use a::b; fn main() {}", false),
            ("a.rs", "user.save();", false),
            ("a.py", "from a import b", true),
            ("a.py", "from the start", false),
            ("a.tsx", "import { a } from 'a';", true),
            ("a.js", "const a = require('a');", true),
            ("a.js", "const a = require('a').start();", false),
            ("a.go", "\tlog \"example.com/log\"", true),
            ("a.go", "\treturn \"a\"", false),
            ("A.java", "import java.util.List;", true),
            ("a.h", "# include <a.h>", true),
            ("a.rb", "require_relative 'a'", true),
            ("a.md", "import this", false),
        ] {
            assert_eq!(is_import(path, line.as_bytes()), expected, "{path}: {line}");
        }
    }
}
