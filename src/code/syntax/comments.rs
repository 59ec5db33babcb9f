//! The styles of comment. Each function says whether a trimmed line holds nothing but a comment.

use super::prefixes::nothing_after;

/// `// ...`, or a line of a `/* ... */` block.
pub fn slashes(line: &[u8]) -> bool {
    line.starts_with(b"//") || in_block_comment(line)
}

/// `# ...`. A shebang chooses the interpreter, so it is code.
pub fn hash(line: &[u8]) -> bool {
    line.starts_with(b"#") && !line.starts_with(b"#!")
}

/// `; ...` or `# ...`
pub fn ini(line: &[u8]) -> bool {
    line.starts_with(b";") || line.starts_with(b"#")
}

/// `-- ...`
pub fn dashes(line: &[u8]) -> bool {
    line == b"--" || line.starts_with(b"-- ")
}

/// `<!-- ... -->`
pub fn markup(line: &[u8]) -> bool {
    line.starts_with(b"<!--") && nothing_after(line, "-->")
}

fn in_block_comment(line: &[u8]) -> bool {
    // `* p = 1;` is a statement, where `* The pool.` is prose.
    let statement = line.ends_with(b";") || line.ends_with(b"{");
    let inside = line == b"*" || line.starts_with(b"* ") && !statement;
    (inside || line.starts_with(b"/*") || line.starts_with(b"*/")) && nothing_after(line, "*/")
}
