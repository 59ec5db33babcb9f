//! Parses untrusted JSON within a limit on its number of values.
//!
//! A few bytes can make a value that takes a hundred times as much memory, so a limit on bytes is
//! not enough.

use serde::de::DeserializeOwned;

use crate::error::{Error, Result};

// A note of the largest allowed size stays within both limits.
const MAX_VALUES: usize = 1_000_000;
const MAX_OBJECTS: usize = 150_000;

pub fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    check_json_size(bytes)?;
    serde_json::from_slice(bytes).map_err(|cause| Error::new(cause.to_string()))
}

pub fn check_json_size(bytes: &[u8]) -> Result<()> {
    if bytes.len() <= MAX_OBJECTS {
        return Ok(());
    }
    let (mut values, mut objects, mut in_string) = (0, 0, false);
    let mut bytes = bytes.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b',' | b'[', false) => values += 1,
            (b'{', false) => objects += 1,
            _ => {}
        }
    }
    let (most, what) = match (objects > MAX_OBJECTS, values > MAX_VALUES) {
        (true, _) => (MAX_OBJECTS, "objects"),
        (_, true) => (MAX_VALUES, "values"),
        _ => return Ok(()),
    };
    Err(Error::new(format!(
        "it is past the limit of {most} JSON {what}"
    )))
}
