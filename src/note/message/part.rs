//! What a commit message says.

use serde::{Deserialize, Serialize};

/// In order of how much it tells someone who is about to change the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    Warning,
    Assumption,
    Rejected,
    Constraint,
    Why,
    Prose,
    Task,
    /// A condition under which the record ends, where that is no date.
    Expiry,
    /// What was or was not tested.
    Testing,
    /// A line that only points at an issue, such as `Fixes #12`.
    Reference,
    /// Program output, code or a table.
    Log,
}

impl Kind {
    /// Whether it says what to keep to, and not only what happened.
    pub fn is_rule(self) -> bool {
        self <= Self::Constraint
    }

    pub fn explains(self) -> bool {
        self <= Self::Task
    }
}

/// A paragraph, or one `Key: value` line with its continuations.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    pub kind: Kind,
    /// The key in its usual spelling; empty for a paragraph.
    pub label: String,
    pub text: String,
    /// The index of the record that it belongs to, if any.
    pub record: Option<usize>,
}

/// The life cycle of a Lore or CommitLore record.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub id: Option<String>,
    /// The ids of the records that it retires.
    pub supersedes: Vec<String>,
    /// The last day on which it holds, as `YYYY-MM-DD`.
    pub expires: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub subject: String,
    pub parts: Vec<Part>,
    pub records: Vec<Record>,
}

impl Message {
    /// Whether the body says why, and is more than references and logs.
    pub fn is_reason(&self) -> bool {
        self.parts.iter().any(|part| part.kind.explains())
    }

    /// The body without what was left out; `None` when nothing is left.
    pub fn body(&self) -> Option<String> {
        let mut body = String::new();
        let mut follows_key = false;
        for part in &self.parts {
            let is_keyed = !part.label.is_empty();
            if !body.is_empty() {
                body += if is_keyed && follows_key {
                    "\n"
                } else {
                    "\n\n"
                };
            }
            if is_keyed {
                body.extend([&part.label, ": "]);
            }
            body += &part.text;
            follows_key = is_keyed;
        }
        (!body.is_empty()).then_some(body)
    }

    /// Drops the parts of the records that `is_retired` picks, and says whether there were any.
    /// Prose outside any record goes with the last of them.
    pub fn drop_retired(&mut self, is_retired: impl Fn(&Record) -> bool) -> bool {
        let retired: Vec<bool> = self.records.iter().map(is_retired).collect();
        let all = !retired.is_empty() && !retired.contains(&false);
        let is_gone = |part: &Part| part.record.map_or(all, |index| retired[index]);
        self.parts.retain(|part| !is_gone(part));
        retired.contains(&true)
    }
}
