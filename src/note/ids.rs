//! The ids of reasons and assumptions.
//!
//! An id is a hash of what it stands for, so every clone arrives at the same one. Stored notes and
//! commit messages refer to these ids: what goes into a hash must never change.

use serde_json::json;

use super::format::{Assumption, Reason};

impl Reason {
    /// Gives it the id that follows from what it says, so that storing it twice adds nothing.
    /// `is_taken` rules out ids that were retracted.
    pub fn identified(mut self, is_taken: impl Fn(&str) -> bool) -> Self {
        let mut fields = vec![
            json!(""),
            json!(self.origin),
            json!(self.task),
            json!(self.reasoning),
            json!(self.dependencies),
            json!(self.tags),
        ];
        // A reason with none of the later fields has the id that the first release gives it.
        let is_plain = self.rejected.is_empty() && self.replaces.is_empty();
        if !is_plain || self.location.is_some() || self.retires.is_some() {
            let retirement = self.retires.as_ref().map(|it| (it, &self.author));
            fields.push(json!([
                self.rejected,
                self.replaces,
                self.location,
                retirement
            ]));
        }
        loop {
            self.id = short_hash(&json!(fields).to_string());
            if !is_taken(&self.id) {
                return self;
            }
            fields[0] = json!(self.id);
        }
    }
}

impl Assumption {
    /// Returns the id that `--ack` takes. It stays the same through every rewrite of the commit.
    pub fn id(&self) -> String {
        short_hash(
            &json!([
                self.context.as_ref().unwrap_or(&self.nature),
                self.file,
                self.anchor
            ])
            .to_string(),
        )
    }
}

/// Hashes a text to an id that is short enough to type.
pub fn short_hash(text: &str) -> String {
    sha1_smol::Sha1::from(text)
        .hexdigest()
        .chars()
        .take(12)
        .collect()
}
