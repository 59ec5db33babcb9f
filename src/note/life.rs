//! The fields that record a reason's life: where it was added, which lines of a squash are its own,
//! and who ended it.
//!
//! A context never changes, so an edit or a retirement is a new context that names the old one.
//! The first release carries and merges such contexts without knowing their fields. It writes
//! unknown fields in alphabetical order, and so do these types, so that both write the same bytes.
//!
//! The doc comments on the types are published in `docs/note.schema.json`.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Fields that another program or a later version wrote.
pub type Unknown = BTreeMap<String, serde_json::Value>;

/// The code that a reason was added to, as it stood then.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Location {
    /// The innermost definition or key that holds the lines.
    pub anchor: Option<String>,
    /// The last line. Both lines are 0 for a whole file.
    pub end: u32,
    pub file: String,
    /// A short hash of each line without its white space, separated by spaces.
    pub hashes: String,
    pub start: u32,
    /// The anchor's kind, as in a region; with no anchor, `hunk` or `file`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Whether the lines are all of the anchor or the file.
    pub whole: bool,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// The part of a squashed commit's change that a reason was written for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Scope {
    /// The names of the definitions that it changed.
    pub anchors: BTreeSet<String>,
    /// A short hash of each line that it added or removed, separated by spaces.
    pub hashes: String,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// Says that a reason, a commit's message or an assumption no longer holds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Retirement {
    /// The assumptions that end. With no `reason` and no `parts`, nothing else does.
    pub assumptions: Vec<EndedAssumption>,
    pub because: String,
    /// The commit that held what is retired.
    pub commit: String,
    /// A hash of each paragraph of the retired message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
    /// The id of the retired context. Its edits are retired with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The author date of that commit in seconds, which its copies share.
    pub written: i64,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// An assumption that was retired, retracted or edited away.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct EndedAssumption {
    /// The target's name in `file`; null for the whole file.
    pub anchor: Option<String>,
    /// The id of the context that made it; absent for a message's or a model's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// The target's file; empty for a sentence that watched nothing.
    pub file: String,
    pub id: String,
    /// The sentence. Only a retirement repeats it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub nature: String,
    /// A hash of the target as the base branch had it then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// Who erased a context, and when. It holds none of the context's words.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Retraction {
    pub assumptions: Vec<EndedAssumption>,
    pub author: Option<String>,
    /// The id of the erased context.
    pub context: String,
    pub timestamp: String,
}
