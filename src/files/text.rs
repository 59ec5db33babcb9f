//! Text as editors and shells save it.

use bstr::ByteSlice;

use crate::error::{Error, Result};

/// Decodes UTF-8, or UTF-16 with a byte order mark (PowerShell's `>`), and drops the mark.
pub fn decode(bytes: &[u8]) -> Result<String> {
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        _ => utf8(bytes),
    }
}

fn utf8(bytes: &[u8]) -> Result<String> {
    match std::str::from_utf8(bytes) {
        Ok(text) if text.contains('\0') => {
            Err(refusal("holds NUL bytes, so it is binary or UTF-16"))
        }
        Ok(text) => Ok(text.to_owned()),
        Err(cause) => {
            let line = 1 + bytes
                .iter()
                .take(cause.valid_up_to())
                .filter(|&&byte| byte == b'\n')
                .count();
            Err(refusal(&format!("line {line} is not UTF-8")))
        }
    }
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
    let first = script.lines_with_terminator().next().unwrap_or_default();
    if first.starts_with("\u{feff}".as_bytes()) {
        Some("starts with a byte order mark")
    } else if first.starts_with(b"#!") && first.ends_with(b"\r\n") {
        Some("has CRLF line ends")
    } else {
        None
    }
}
