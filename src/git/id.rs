//! Object names, SHA-1 or SHA-256.

use std::fmt;
use std::hash::{Hash, Hasher};

use git2::{ObjectFormat, Oid};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectId(pub(super) Oid);

pub type CommitId = ObjectId;

impl ObjectId {
    /// Parses a full name in hexadecimal.
    pub fn parse(hex: &str) -> Option<Self> {
        let format = match hex.len() {
            40 => ObjectFormat::Sha1,
            64 => ObjectFormat::Sha256,
            _ => return None,
        };
        Oid::from_str_ext(hex, format).ok().map(Self)
    }

    pub fn short(self) -> String {
        self.to_string().chars().take(8).collect()
    }

    pub fn bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }
}

/// git2 also hashes the bytes past the end of a SHA-1 name, which libgit2 does not always clear.
/// A merge's second parent would then be missing from a set that holds it.
impl Hash for ObjectId {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.bytes().hash(hasher);
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for ObjectId {
    type Error = String;

    fn try_from(hex: String) -> Result<Self, String> {
        Self::parse(&hex).ok_or_else(|| format!("'{hex}' is not an object name"))
    }
}
