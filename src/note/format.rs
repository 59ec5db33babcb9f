//! The types of a note, and how they are read from and written to a blob.
//!
//! The doc comments on these types are published in `docs/note.schema.json`. Each type keeps the
//! fields that it does not know, so that an older Ultragit never drops what a newer one wrote.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::life::{EndedAssumption, Location, Retirement, Scope, Unknown};
use crate::error::{Error, Result};
use crate::sys::files::{self, MIB};

/// The stored summary of a trivial change starts with this.
pub const TRIVIAL_PREFIX: &str = "Trivial change: ";
pub const SCHEMA: &str = "ultragit/v1";
pub const MAX_NOTE_BYTES: u64 = 16 * MIB;
/// The annotator of a note that no model has touched.
pub const LOCAL: &str = "local";

/// Why one commit was made.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    /// The format: `ultragit/v1`.
    #[serde(rename = "$schema")]
    pub schema: String,
    /// The commit that the note is attached to.
    pub commit: String,
    /// When the summary was written, in RFC 3339.
    #[serde(default)]
    pub timestamp: String,
    #[serde(default)]
    pub summary: String,
    #[serde(default)]
    pub context_level: ContextLevel,
    /// The authors' words, verbatim.
    #[serde(default)]
    pub contexts: Vec<Reason>,
    /// The ids of contexts that were taken back.
    #[serde(default)]
    pub retracted: BTreeSet<String>,
    /// The ids of the assumptions that this change reviewed.
    #[serde(default)]
    pub acknowledged: BTreeSet<String>,
    #[serde(default)]
    pub regions: Vec<Region>,
    #[serde(default)]
    pub cross_cutting: Vec<CrossCutting>,
    #[serde(default)]
    pub provenance: Provenance,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// `enhanced` when the note has a context.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ContextLevel {
    Enhanced,
    #[default]
    Inferred,
}

/// What an author said about a change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Context")]
pub struct Reason {
    /// Stays the same in every copy.
    pub id: String,
    /// The commit that it was first written for.
    #[serde(default)]
    pub origin: String,
    #[serde(default)]
    pub timestamp: String,
    pub task: Option<String>,
    pub reasoning: Option<String>,
    pub dependencies: Option<String>,
    #[serde(default)]
    pub tags: Vec<String>,
    /// The files of this commit that it speaks of.
    #[serde(default)]
    pub files: BTreeSet<String>,
    /// All the assumptions of an edit or an added reason. The regions hold them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub assumptions: Vec<Assumption>,
    /// The name of who said it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The assumptions that an edit no longer makes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<EndedAssumption>,
    /// Present if it speaks of this code, and not of the commit's change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Box<Location>>,
    /// The options that were turned down, each as `option | because`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<String>,
    /// In an edit, the ids of all the versions before it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
    /// Present if this context is a retirement. It then has no words of its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retires: Option<Box<Retirement>>,
    /// Present once it was copied into a commit that also holds other work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Box<Scope>>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// A definition, hunk or file that the commit changed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Region {
    pub file: String,
    #[serde(default)]
    pub ast_anchor: Anchor,
    #[serde(default)]
    pub lines: Lines,
    pub intent: Option<String>,
    pub reasoning: Option<String>,
    #[serde(default)]
    pub constraints: Vec<Constraint>,
    #[serde(default)]
    pub semantic_dependencies: Vec<Assumption>,
    #[serde(default)]
    pub tags: BTreeSet<String>,
    pub risk_notes: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Anchor {
    /// `function`, `method`, `struct` and so on; `hunk` or `file` where there is no definition.
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub signature: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// Counted from 1 in the commit's version of the file, both ends included. Both are 0 where there are no lines.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Lines {
    pub start: u32,
    pub end: u32,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// Something that must stay true.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Constraint {
    pub text: String,
    pub source: Source,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Author,
    Inferred,
}

/// Other code that a region relies on.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Dependency")]
pub struct Assumption {
    pub file: String,
    /// A definition in that file; null for the whole file.
    pub anchor: Option<String>,
    #[serde(default)]
    pub nature: String,
    /// The id of the context that says so; absent when a model inferred it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<String>,
    /// A hash of the target's lines when this was recorded. Only version 0.1 writes it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// A hash of the target's syntax tokens when this was recorded. Rewrites keep it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// One concern that spans several regions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CrossCutting {
    pub description: String,
    #[serde(default)]
    pub regions: Vec<RegionRef>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Place")]
pub struct RegionRef {
    pub file: String,
    pub anchor: Option<String>,
    #[serde(flatten)]
    pub unknown: Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Provenance {
    pub operation: Operation,
    /// The commits whose notes this one was made from.
    pub derived_from: BTreeSet<String>,
    /// False when a context of those notes was left behind, because its change is not in this commit.
    pub original_annotations_preserved: bool,
    /// `local`, or `<provider>/<model>`.
    pub annotator: String,
    #[serde(flatten)]
    pub unknown: Unknown,
}

/// How the note came to its commit. In a merge the later in this list wins.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Operation {
    Backfill,
    Initial,
    Recovered,
    Amend,
    Rebase,
    CherryPick,
    Squash,
}

impl Default for Provenance {
    fn default() -> Self {
        Self {
            operation: Operation::Backfill,
            derived_from: BTreeSet::new(),
            original_annotations_preserved: true,
            annotator: LOCAL.to_owned(),
            unknown: Unknown::new(),
        }
    }
}

impl Reason {
    pub fn has_text(&self) -> bool {
        let mut texts = [&self.task, &self.reasoning, &self.dependencies].into_iter();
        texts.any(Option::is_some) || !self.tags.is_empty() || !self.rejected.is_empty()
    }

    /// Gives it the id that follows from what it says, so that storing it twice adds nothing.
    /// `is_taken` rules out ids that were retracted.
    pub fn identified(mut self, is_taken: impl Fn(&str) -> bool) -> Self {
        use serde_json::json;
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
            &serde_json::json!([
                self.context.as_ref().unwrap_or(&self.nature),
                self.file,
                self.anchor
            ])
            .to_string(),
        )
    }
}

impl ContextLevel {
    pub fn of(reasons: &[Reason]) -> Self {
        match reasons {
            [] => Self::Inferred,
            _ => Self::Enhanced,
        }
    }
}

impl Lines {
    pub fn new(start: u32, end: u32) -> Self {
        Self {
            start,
            end,
            unknown: Unknown::new(),
        }
    }
}

impl Note {
    /// Makes a note that says nothing, and so changes nothing in a merge.
    pub fn empty(commit: impl ToString) -> Self {
        Self {
            schema: SCHEMA.to_owned(),
            commit: commit.to_string(),
            timestamp: String::new(),
            summary: String::new(),
            context_level: ContextLevel::Inferred,
            contexts: Vec::new(),
            retracted: BTreeSet::new(),
            acknowledged: BTreeSet::new(),
            regions: Vec::new(),
            cross_cutting: Vec::new(),
            provenance: Provenance::default(),
            unknown: Unknown::new(),
        }
    }

    /// Parses a blob. It holds several notes where git has joined them end to end.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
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

    /// Returns the summary as it is displayed, without [`TRIVIAL_PREFIX`].
    pub fn title(&self) -> &str {
        (self.summary.strip_prefix(TRIVIAL_PREFIX)).unwrap_or(&self.summary)
    }

    /// Tells whether a model wrote the summary.
    pub fn is_enriched(&self) -> bool {
        self.provenance.annotator != LOCAL
    }
}

/// Formats a time for a note. The fixed width makes times sort correctly as text.
pub fn stamp(time: Timestamp) -> String {
    format!("{time:.3}")
}

/// Hashes a text to an id that is short enough to type.
pub fn short_hash(text: &str) -> String {
    sha1_smol::Sha1::from(text)
        .hexdigest()
        .chars()
        .take(12)
        .collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_schema_is_the_one_of_these_types() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/note.schema.json");
        let schema =
            serde_json::to_string_pretty(&schemars::schema_for!(super::Note)).unwrap() + "\n";
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, &schema).unwrap();
        }
        assert!(
            std::fs::read_to_string(path).unwrap() == schema,
            "stale; run: UPDATE_SCHEMA=1 cargo test --lib schema"
        );
    }
}
