//! Text as editors and shells save it.

use bstr::ByteSlice;

use crate::error::{Error, Result};

/// Ends a file that DOS's `copy` has joined.
const CTRL_Z: char = '\x1a';

/// Decodes UTF-8, or UTF-16 with a byte order mark (PowerShell's `>`), and drops the marks at its ends.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if bytes.contains(&0) => {
            return Err(refusal("holds NUL bytes, so it is binary or UTF-16"));
        }
        _ => utf8(bytes)?.to_owned(),
    };
    if text.contains('\0') {
        return Err(refusal("holds NUL characters, so it is binary or UTF-32"));
    }
    Ok(text
        .trim_start_matches('\u{feff}')
        .trim_end_matches(CTRL_Z)
        .to_owned())
}

/// Prose with LF for every line end: CRLF, a CRLF that was converted twice, or a lone CR.
pub fn with_lf(text: &str) -> String {
    text.replace("\r\r\n", "\n")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
}

fn utf8(bytes: &[u8]) -> Result<&str> {
    std::str::from_utf8(bytes).map_err(|cause| {
        let line = 1 + bytes[..cause.valid_up_to()].find_iter("\n").count();
        refusal(&format!("line {line} is not UTF-8"))
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Option<String> = char::decode_utf16(pairs.iter().map(|pair| unit(*pair)))
        .map(|unit| unit.ok())
        .collect();
    text.filter(|_| odd.is_empty())
        .ok_or_else(|| refusal("is broken UTF-16"))
}

fn refusal(cause: &str) -> Error {
    Error::new(cause).hint("save the file as UTF-8")
}

/// What an editor did to the script that keeps the system from reading its first line.
pub fn script_flaw(script: &[u8]) -> Option<&'static str> {
    match script.lines_with_terminator().next()? {
        [0xef, 0xbb, 0xbf, ..] => Some("starts with a byte order mark"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'#', 0, ..] | [0, b'#', ..] => Some("is UTF-16"),
        [b'#', b'!', .., b'\r', b'\n'] => Some("has CRLF line ends"),
        [b'#', b'!', rest @ ..] if rest.contains(&b'\r') => Some("has CR line ends"),
        _ => None,
    }
}
