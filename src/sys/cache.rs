//! Cache files, which only save work. Each carries a checksum, so that a damaged one counts as
//! missing.

use std::hash::{BuildHasher, Hash};
use std::path::Path;

use foldhash::quality::FixedState;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::files;

/// Returns a short stand-in for a value that a cached result depends on. A build that hashes in
/// another way only makes the earlier results unknown.
pub fn key(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

pub fn read(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = std::fs::read(path).ok()?;
    let (body, checksum) = bytes.split_last_chunk()?;
    let length = (crc32fast::hash(body) == u32::from_be_bytes(*checksum)).then_some(body.len())?;
    bytes.truncate(length);
    Some(bytes)
}

/// Writes a cache file. A failure is ignored, since it only means that the work is done again.
pub fn write(path: &Path, mut bytes: Vec<u8>) {
    bytes.extend(crc32fast::hash(&bytes).to_be_bytes());
    if let Err(error) = files::write(path, &bytes) {
        log::debug!("not cached: {error}");
    }
}

pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&read(path)?).ok()
}

pub fn store(path: &Path, value: &impl Serialize) {
    if let Ok(bytes) = serde_json::to_vec(value) {
        write(path, bytes);
    }
}
