//! What the check is asked, and what it answers, as plain data.

use serde::{Deserialize, Serialize};

use crate::git::{CommitId, UncommittedFile};
use crate::note::Source;
use crate::read::ended::Ended;
use crate::read::span::Span;

/// The changes to check.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Changes {
    /// The branch since its base, with the staged and the unstaged changes.
    #[default]
    Branch,
    /// The staged and the unstaged changes.
    Uncommitted,
    Staged,
    /// One commit, against its first parent.
    Commit(CommitId),
    /// `BASE..TIP` as a pull request has it, from the merge base. One revision is its own change.
    Range(String),
}

#[derive(Debug, Clone, Default)]
pub struct CheckRequest {
    pub changes: Changes,
    /// Text that stands in for files of the working tree, by their paths from its top.
    pub unsaved: Vec<(String, Vec<u8>)>,
    /// The message of the commit that is about to be made. Its trailers acknowledge changes that
    /// are not committed yet, as the pending context does.
    pub message: Option<String>,
    /// The uncommitted files, if the caller has run `git status` already.
    pub uncommitted: Option<Vec<UncommittedFile>>,
}

impl CheckRequest {
    pub fn of(changes: Changes) -> Self {
        Self {
            changes,
            ..Self::default()
        }
    }
}

#[derive(Debug, Clone)]
pub struct CheckReport {
    /// The changes to targets that nobody has acknowledged, in the order of their targets.
    pub findings: Vec<Dependent>,
    /// The changes to targets that somebody has acknowledged.
    pub waived: Vec<Waived>,
    /// The assumptions that these changes retire, and the ended ones whose targets they change.
    pub ended: Vec<Ended>,
    /// How many assumptions with a target this history records.
    pub watched: usize,
    /// False when there is no notes ref, so that only commit messages were checked.
    pub has_notes: bool,
    /// Where the changes start; `None` when they start with the first commit.
    pub base: Option<CommitId>,
    /// The last commit that was checked. For a CI system's test merge it is the branch's own.
    pub tip: CommitId,
}

/// An assumption as it stands: the code that relies on a target. In a [`CheckReport`] it is a finding.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Dependent {
    /// What `--ack` takes.
    pub id: String,
    /// The commit that recorded the assumption.
    pub commit: CommitId,
    pub summary: String,
    /// The code at risk, where it is now.
    pub file: String,
    pub anchor: Option<String>,
    pub lines: Option<Span>,
    pub on: Target,
    /// The assumption's sentence.
    pub nature: String,
    pub source: Source,
    pub author: String,
    /// Why the code was written, from the same note or message.
    pub reason: Option<String>,
    /// Whether the target has changed since, with nobody acknowledging it.
    pub stale: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<ChangeKind>,
    /// The value, or the stretch of code that differs; for a rename, the old name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Why the target has no value after an edit that may not have deleted it: its file no longer
    /// parses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
    /// The last commit that changed the target. It is `None` while the change is not committed,
    /// and outside a [`CheckReport`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<CommitId>,
}

/// What an assumption watches, where it is now. A deleted target is where it was last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target {
    pub file: String,
    /// `None` is the whole file.
    pub anchor: Option<String>,
    pub lines: Option<Span>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeKind {
    Edited,
    Renamed,
    Deleted,
}

#[derive(Debug, Clone, Serialize)]
pub struct Waived {
    #[serde(flatten)]
    pub dependent: Dependent,
    /// `None` when the pending context or the coming commit's message acknowledges it.
    pub acknowledged_by: Option<CommitId>,
}

/// An assumption in force, with its state.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "state", rename_all = "kebab-case")]
pub enum AssumptionState {
    Unchanged(Dependent),
    Changed(Dependent),
    WatchingNothing(Unwatched),
}

/// A sentence that has no target.
#[derive(Debug, Clone, Serialize)]
pub struct Unwatched {
    pub id: String,
    pub commit: CommitId,
    pub summary: String,
    /// The code that relies on it, where it is now.
    pub file: String,
    pub anchor: Option<String>,
    pub lines: Option<Span>,
    pub nature: String,
    pub author: String,
    /// Why it watches nothing.
    pub why: String,
}
