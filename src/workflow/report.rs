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
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub event: String,
    #[serde(skip)]
    pub moment: Moment,
    pub guidance: String,
    pub state: State,
    /// The concerns of the uncommitted change, if it has more than one.
    pub concerns: Vec<Concern>,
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
