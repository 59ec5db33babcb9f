//! Reads text as editors and shells save it, with a byte order mark or other line ends.

use bstr::ByteSlice;

use crate::error::{Error, Result};

/// The byte order mark, which some editors put at the start of a file.
pub const BOM: &str = "\u{feff}";
/// DOS's `copy` puts this character at the end of a file that it has joined.
const CTRL_Z: char = '\x1a';

/// Decodes a text file as UTF-8, or as its byte order mark says. A crate for all encodings would add
/// 150 kB to the hook.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, encoding, is_malformed) = match bytes {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes, "UTF-16LE"),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes, "UTF-16BE"),
        _ => (
            String::from_utf8_lossy(bytes).into_owned(),
            "UTF-8",
            !bytes.is_utf8(),
        ),
    };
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
        return refuse(format!("line {line} is not {encoding}"));
    }
    // A file that was converted twice has a second mark.
    Ok(text
        .trim_start_matches(BOM)
        .trim_end_matches(CTRL_Z)
        .to_owned())
}

/// Returns the text, the encoding's name, and whether any bytes were malformed.
fn from_utf16(
    bytes: &[u8],
    to_unit: fn([u8; 2]) -> u16,
    name: &'static str,
) -> (String, &'static str, bool) {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(to_unit).collect();
    let mut text = String::from_utf16_lossy(&units);
    text.extend(odd_byte.iter().map(|_| char::REPLACEMENT_CHARACTER));
    (
        text,
        name,
        !odd_byte.is_empty() || String::from_utf16(&units).is_err(),
    )
}

/// Returns UTF-8 bytes without their byte order mark.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes)
}

/// Returns the byte order mark, or nothing, and the rest. An edit of the rest can so keep the mark.
pub fn split_bom(text: &str) -> (&str, &str) {
    text.strip_prefix(BOM)
        .map_or(("", text), |body| (BOM, body))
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
