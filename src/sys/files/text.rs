//! Reads text as editors and shells save it, with a byte order mark or other line ends.

use bstr::ByteSlice;

use crate::error::{Error, Result};

const BOM: char = '\u{feff}';
/// DOS's `copy` puts this character at the end of a file that it has joined.
const CTRL_Z: char = '\x1a';

/// Decodes a text file. `encoding_rs` reads it as UTF-8, or as its byte order mark says.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let refuse = |cause: String| Err(Error::new(cause).hint("save the file as UTF-8"));
    if text.contains('\0') {
        return refuse(
            "holds NUL characters, so it is binary, UTF-32, or UTF-16 with no byte order mark"
                .into(),
        );
    }
    if is_malformed {
        let is_sound = |line: &&str| !line.contains(char::REPLACEMENT_CHARACTER);
        let line = 1 + text.lines().take_while(is_sound).count();
        return refuse(format!("line {line} is not {}", encoding.name()));
    }
    // A file that was converted twice has a second mark.
    Ok(text
        .trim_start_matches(BOM)
        .trim_end_matches(CTRL_Z)
        .to_owned())
}

/// Turns every line end into LF: CRLF, a CRLF that was converted twice, and a lone CR.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

/// Names what an editor did to a script that keeps the system from reading its `#!` line.
pub fn script_flaw(script: &[u8]) -> Option<&'static str> {
    match script.lines_with_terminator().next()? {
        [0xef, 0xbb, 0xbf, ..] => Some("starts with a byte order mark"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'#', 0, ..] | [0, b'#', ..] => Some("is UTF-16"),
        [b'#', b'!', .., b'\r', b'\n'] => Some("has CRLF line ends"),
        [b'#', b'!', rest @ ..] if rest.contains(&b'\r') => Some("has CR line ends"),
        _ => None,
    }
}
