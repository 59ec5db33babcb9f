//! The branch tips as recovery last saw them. Any commit that they do not reach is new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::sys::files;

const FILE: &str = "seen.json";
const REMOTE_FILE: &str = "remote-tips.json";

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SeenTips {
    pub tips: Vec<CommitId>,
    /// The tips of remote-tracking branches, which a forge may delete after a squash.
    pub pushed: Vec<CommitId>,
}

impl SeenTips {
    pub fn now(repo: &Repo) -> Result<Self> {
        let listed: Vec<CommitId> = RemoteTips::load(repo).0.into_values().flatten().collect();
        let with_listed = |tips: Vec<CommitId>| {
            tips.into_iter()
                .chain(listed.iter().copied())
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect()
        };
        Ok(Self {
            tips: with_listed(repo.branch_tips()?),
            pushed: with_listed(repo.tips("refs/remotes/")?),
        })
    }

    /// Returns the path of the lock that a recovery holds, so that only one runs at a time.
    pub fn recovery_lock(repo: &Repo) -> PathBuf {
        repo.shared_state("recovery.lock")
    }

    pub fn load(repo: &Repo) -> Self {
        files::read_json_or_default(&repo.shared_state(FILE))
    }

    pub fn save(&self, repo: &Repo) -> Result<()> {
        files::write_json(&repo.shared_state(FILE), self)
    }
}

/// Each remote's branch tips as the last sync found them. They are kept here because sync moves no
/// tracking branch.
#[derive(Default, Serialize, Deserialize)]
pub struct RemoteTips(BTreeMap<String, Vec<CommitId>>);

impl RemoteTips {
    pub fn load(repo: &Repo) -> Self {
        files::read_json_or_default(&repo.shared_state(REMOTE_FILE))
    }

    pub fn of(mut self, remote: &str) -> Vec<CommitId> {
        self.0.remove(remote).unwrap_or_default()
    }

    pub fn save(mut self, repo: &Repo, remote: String, tips: &[CommitId]) -> Result<()> {
        self.0.insert(remote, tips.to_vec());
        files::write_json(&repo.shared_state(REMOTE_FILE), &self)
    }
}
