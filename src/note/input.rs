//! A reason as its author gave it, before it has a commit.
//!
//! It comes from flags, the environment or the pending file. [`ReasonInput::checked`] makes it fit
//! to store, and [`ReasonInput::to_reason`] gives it its id once the commit is known.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Reason, stamp};
use crate::error::Result;
use crate::sys::files::{self, MIB};
use crate::sys::redact::redact;

pub const MAX_REASON_BYTES: u64 = MIB;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ReasonInput {
    pub task: Option<String>,
    pub reasoning: Option<String>,
    pub dependencies: Option<String>,
    pub tags: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acknowledged: Vec<String>,
    pub timestamp: Option<Timestamp>,
}

impl ReasonInput {
    /// Tells whether any field has text. An input may hold only acknowledgements.
    pub fn has_text(&self) -> bool {
        self.texts().next().is_some()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_text() && self.acknowledged.is_empty()
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.task
            .iter()
            .chain(&self.reasoning)
            .chain(&self.dependencies)
            .chain(&self.tags)
    }

    /// Drops blank fields and repeated tags, and redacts credentials. It fails if the input is too
    /// large.
    pub fn checked(mut self) -> Result<Self> {
        if self
            .texts()
            .chain(&self.acknowledged)
            .map(|text| text.len() as u64)
            .sum::<u64>()
            > MAX_REASON_BYTES
        {
            return Err(files::too_large("the context", MAX_REASON_BYTES)
                .hint("shorten it, and link to long material"));
        }
        let clean = |text: &String| (!text.trim().is_empty()).then(|| redact(text).into_owned());
        for field in [&mut self.task, &mut self.reasoning, &mut self.dependencies] {
            *field = field.as_ref().and_then(clean);
        }
        let mut seen = std::collections::HashSet::new();
        self.tags = self.tags.iter().filter_map(clean).collect();
        self.tags.retain(|tag| seen.insert(tag.clone()));
        Ok(self)
    }

    /// Combines two inputs. Each field that this one has replaces that of `earlier`.
    pub fn override_fields(self, earlier: Self) -> Self {
        Self {
            task: self.task.or(earlier.task),
            reasoning: self.reasoning.or(earlier.reasoning),
            dependencies: self.dependencies.or(earlier.dependencies),
            tags: if self.tags.is_empty() {
                earlier.tags
            } else {
                self.tags
            },
            acknowledged: [earlier.acknowledged, self.acknowledged].concat(),
            timestamp: self.timestamp.or(earlier.timestamp),
        }
    }

    /// Works like [`Self::override_fields`], but keeps both reasonings if they differ.
    pub fn merge_keeping_both(mut self, earlier: Self) -> Self {
        if let (Some(first), Some(second)) = (&earlier.reasoning, &self.reasoning)
            && first != second
        {
            self.reasoning = Some(format!("{first}\n\n{second}"));
        }
        self.override_fields(earlier)
    }

    /// Makes the reason for the commit `origin`. The same text gives the same id, so storing it
    /// twice adds nothing. `is_taken` rules out ids that were retracted.
    pub fn to_reason(&self, origin: &str, is_taken: impl Fn(&str) -> bool) -> Reason {
        let mut id = String::new();
        while id.is_empty() || is_taken(&id) {
            id = super::short_hash(
                &serde_json::json!([
                    id,
                    origin,
                    self.task,
                    self.reasoning,
                    self.dependencies,
                    self.tags
                ])
                .to_string(),
            );
        }
        Reason {
            id,
            origin: origin.to_owned(),
            timestamp: stamp(self.timestamp.unwrap_or_default()),
            task: self.task.clone(),
            reasoning: self.reasoning.clone(),
            dependencies: self.dependencies.clone(),
            tags: self.tags.clone(),
            ..Reason::default()
        }
    }
}
