//! Judges one line of a diff without a parser. A line that might be code counts as code.

use super::languages::FileType;
use super::prefixes::{after, nothing_after};
use crate::sys::files::without_bom;

/// Whether `line` of the file at `path` holds nothing but a comment.
pub fn is_comment(path: &str, line: &[u8]) -> bool {
    comment_test(path)(line)
}

/// Returns [`is_comment`] for many lines of one file.
pub fn comment_test(path: &str) -> impl Fn(&[u8]) -> bool + use<> {
    let file_type = FileType::of(path);
    move |line| file_type.is_some_and(|file_type| (file_type.is_comment)(trim(line)))
}

/// Whether `line` of the file at `path` only brings in another module.
pub fn is_import(path: &str, line: &[u8]) -> bool {
    let line = trim(line);
    FileType::of(path).is_some_and(|file_type| (file_type.is_import)(line))
        && (nothing_after(line, ";") || is_comment(path, after(line, ";")))
}

/// The line without its byte order mark and the white space around it.
fn trim(line: &[u8]) -> &[u8] {
    without_bom(line).trim_ascii()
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
