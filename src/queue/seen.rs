//! The branch tips as recovery last saw them. What they do not reach is new.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files;
use crate::git::{CommitId, Repo};

const FILE: &str = "seen.json";

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen {
    pub tips: Vec<CommitId>,
    /// Those of remote-tracking branches, which a forge may delete after a squash.
    pub pushed: Vec<CommitId>,
}

impl Seen {
    pub fn now(repo: &Repo) -> Result<Self> {
        Ok(Self {
            tips: repo.branch_tips()?,
            pushed: repo.tips("refs/remotes/")?,
        })
    }

    pub fn load(repo: &Repo) -> Self {
        files::read_json(&repo.shared_state(FILE))
            .ok()
            .flatten()
            .unwrap_or_default()
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        files::write_json(&repo.shared_state(FILE), self)
    }
}
