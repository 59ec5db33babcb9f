//! Reads notes from a blob, and writes a note to one. Both keep to the same limits, so that no
//! note is written that cannot be read back.

use super::format::{Note, SCHEMA};
use crate::error::{Error, Result};
use crate::sys::files::{self, MIB};

pub const MAX_NOTE_BYTES: u64 = 16 * MIB;

impl Note {
    /// Parses a blob. It holds several notes where git has joined them end to end.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>> {
        let bytes = files::without_bom(bytes);
        files::check_json_size(bytes)?;
        let notes: Vec<Self> = serde_json::Deserializer::from_slice(bytes)
            .into_iter()
            .collect::<serde_json::Result<_>>()
            .map_err(|cause| Error::new(format!("it is not an Ultragit note ({cause})")))?;
        match notes.iter().find(|note| note.schema != SCHEMA) {
            Some(other) => Err(Error::new(format!(
                "its format is '{}', not {SCHEMA}",
                other.schema
            ))
            .hint("a later Ultragit may read it")),
            None => Ok(notes),
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec_pretty(self)
            .map_err(|cause| Error::new(format!("cannot encode a note ({cause})")))?;
        bytes.push(b'\n');
        let name = format_args!("the note of {}", self.commit);
        if bytes.len() as u64 > MAX_NOTE_BYTES {
            return Err(files::too_large(name, MAX_NOTE_BYTES));
        }
        files::check_json_size(&bytes).map_err(|error| error.during(name))?;
        Ok(bytes)
    }
}
