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
    pub rejected: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub acknowledged: Vec<String>,
    /// Who says it. With none, it is whoever makes the commit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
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
            .chain(&self.rejected)
    }

    /// Drops blank fields and repeated items, and redacts credentials. It fails if the input is too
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
        for list in [&mut self.tags, &mut self.rejected] {
            let mut seen = std::collections::HashSet::new();
            *list = list.iter().filter_map(clean).collect();
            list.retain(|item| seen.insert(item.clone()));
        }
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
            rejected: if self.rejected.is_empty() {
                earlier.rejected
            } else {
                self.rejected
            },
            author: self.author.or(earlier.author),
            acknowledged: [earlier.acknowledged, self.acknowledged].concat(),
            timestamp: self.timestamp.or(earlier.timestamp),
        }
    }

    /// Works like [`Self::override_fields`], but keeps both reasonings if they differ, and all
    /// rejected options.
    pub fn merge_keeping_both(mut self, earlier: Self) -> Self {
        if let (Some(first), Some(second)) = (&earlier.reasoning, &self.reasoning)
            && first != second
        {
            self.reasoning = Some(format!("{first}\n\n{second}"));
        }
        self.rejected.splice(..0, earlier.rejected.iter().cloned());
        self.override_fields(earlier)
    }

    /// Makes the reason for the commit `origin`. The same text gives the same id, so storing it
    /// twice adds nothing. `is_taken` rules out ids that were retracted.
    pub fn to_reason(&self, origin: &str, is_taken: impl Fn(&str) -> bool) -> Reason {
        let reason = Reason {
            origin: origin.to_owned(),
            timestamp: stamp(self.timestamp.unwrap_or_default()),
            task: self.task.clone(),
            reasoning: self.reasoning.clone(),
            dependencies: self.dependencies.clone(),
            tags: self.tags.clone(),
            rejected: self.rejected.clone(),
            author: self.author.clone(),
            ..Reason::default()
        };
        reason.identified(is_taken)
    }
}
