//! What an agent asks about, and the report that answers it.

use std::path::PathBuf;

use serde::Serialize;

use super::fixup_targets::Fixup;
use super::{Moment, Recovery};
use crate::code::concerns::Concern;
use crate::git::{CommitId, DirtyFile};
use crate::read::{Dependent, Reading};

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// An event, or the name of a section.
    pub event: String,
    pub file: Option<PathBuf>,
    /// The agent's session, so that nothing is repeated to it.
    pub session: Option<String>,
    /// Whether a client's hook asks, and not the agent itself. A hook gets no routine text.
    pub is_from_client: bool,
    /// Whether the file has been edited already, whatever the event is.
    pub is_after_edit: bool,
    /// Whether the same hook call has already told the way out of a stopped operation.
    pub knows_recovery: bool,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub event: String,
    #[serde(skip)]
    pub moment: Moment,
    pub guidance: String,
    /// Whether the guidance is from the project's AGENTS.md.
    #[serde(skip)]
    pub is_own_guidance: bool,
    pub state: State,
    /// The concerns of the uncommitted change, if it has more than one.
    pub concerns: Vec<Concern>,
    /// The files that were uncommitted before the latest prompt, if later edits went to others.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_work: Vec<String>,
    pub fixups: Vec<Fixup>,
    pub reasons: Option<Reading>,
    /// The recorded assumptions that the uncommitted change touches.
    pub touched: Vec<Dependent>,
    pub recovery: Option<Recovery>,
}

#[derive(Debug, Default, Serialize)]
pub struct State {
    pub branch: Option<String>,
    pub base: Option<String>,
    pub operation: Option<&'static str>,
    pub changes: Vec<DirtyFile>,
    /// The commits since the base, newest first.
    pub commits: Vec<Summary>,
    pub pr: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub commit: CommitId,
    pub subject: String,
}
