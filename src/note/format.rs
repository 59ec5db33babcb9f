//! The types of a note.
//!
//! The doc comments on these types are published in `docs/note.schema.json`. Each type keeps the
//! fields that it does not know, so that an older Ultragit never drops what a newer one wrote.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::life::{EndedAssumption, Location, Retirement, Scope, Unknown};

/// The stored summary of a trivial change starts with this.
pub const TRIVIAL_PREFIX: &str = "Trivial change: ";
pub const SCHEMA: &str = "ultragit/v1";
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

    /// Returns the summary as it is displayed, without [`TRIVIAL_PREFIX`].
    pub fn title(&self) -> &str {
        (self.summary.strip_prefix(TRIVIAL_PREFIX)).unwrap_or(&self.summary)
    }

    /// Tells whether a model wrote the summary.
    pub fn is_enriched(&self) -> bool {
        self.provenance.annotator != LOCAL
    }

    /// Tells whether it states or acknowledges an assumption.
    pub fn bears_on_check(&self) -> bool {
        !self.acknowledged.is_empty()
            || (self.contexts.iter()).any(|reason| reason.dependencies.is_some())
            || (self.regions.iter()).any(|region| !region.semantic_dependencies.is_empty())
    }
}

/// Formats a time for a note. The fixed width makes times sort correctly as text.
pub fn stamp(time: Timestamp) -> String {
    format!("{time:.3}")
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
