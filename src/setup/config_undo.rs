//! What it takes to give git config back what it had before `init`.
//!
//! [`Undo`] restores the very bytes while nobody else has edited the file. After that, each
//! [`Setting`] is restored by its key.

use serde::{Deserialize, Serialize};

/// A key that init set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub value: String,
    /// What the file had for it; unset and empty differ.
    pub previous: Vec<String>,
}

/// The way back to the file's very bytes, which holds while nobody else has edited it.
/// It keeps only the stretch that differs, since a config can hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undo {
    sha1: String,
    start: usize,
    end: usize,
    original: Vec<u8>,
}

impl Undo {
    pub fn between(before: &[u8], after: &[u8]) -> Self {
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let start = before.iter().zip(after).take_while(is_same).count();
        let ends = before.iter().skip(start).rev();
        let ends = ends.zip(after.iter().skip(start).rev());
        let tail = ends.take_while(is_same).count();
        let original = before.get(start..before.len() - tail);
        Self {
            sha1: sha1(after),
            start,
            end: after.len() - tail,
            original: original.unwrap_or_default().to_vec(),
        }
    }

    pub fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let parts = [
            text.get(..self.start)?,
            &self.original,
            text.get(self.end..)?,
        ];
        (sha1(text) == self.sha1).then(|| parts.concat())
    }
}

fn sha1(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}
