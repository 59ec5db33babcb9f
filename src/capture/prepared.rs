//! What git knows while it prepares a commit, and has forgotten by post-commit.

use serde::{Deserialize, Serialize};

use crate::env::Env;
use crate::error::Result;
use crate::files;
use crate::git::{CommitId, Repo};

const FILE: &str = "prepared.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prepared {
    /// The commit that a cherry-pick is copying.
    pub picked: Option<CommitId>,
    /// Whether a merge, pick or revert has left its message for this commit.
    pub has_merge_message: bool,
}

impl Prepared {
    pub fn observe(repo: &Repo) -> Result<Self> {
        let has_merge_message = repo.git_dir().join("MERGE_MSG").exists();
        let may_be_pick = has_merge_message || repo.git_dir().join("CHERRY_PICK_HEAD").exists();
        let picked = if may_be_pick {
            repo.read_ref("CHERRY_PICK_HEAD")?
        } else {
            None
        };
        Ok(Self {
            picked,
            has_merge_message,
        })
    }

    /// Keeps it for post-commit, in place of what an abandoned commit may have left.
    pub fn save(&self, repo: &Repo) -> Result<()> {
        let path = repo.worktree_state(FILE);
        if self.picked.is_some() || self.has_merge_message {
            files::write_json(&path, self)
        } else {
            files::remove(&path).map(drop)
        }
    }

    /// What prepare-commit-msg saved, or else what can still be seen.
    pub fn take(repo: &Repo) -> Result<Self> {
        let path = repo.worktree_state(FILE);
        let saved = files::read_json(&path).ok().flatten();
        files::remove(&path)?;
        saved.map_or_else(|| Self::observe(repo), Ok)
    }

    /// Whether the commit repeats an older one, and so takes no new context.
    pub fn is_replay(&self, repo: &Repo, env: &Env) -> bool {
        let rebasing = repo.git_dir().join("rebase-merge").is_dir();
        let continues = env
            .get("GIT_REFLOG_ACTION")
            .is_some_and(|action| action.ends_with("(continue)"));
        let resolves =
            self.has_merge_message && repo.git_dir().join("rebase-merge/stopped-sha").exists();
        self.picked.is_some() || rebasing && (continues || resolves)
    }
}

/// Whether a rebase is in the middle of a pick. Git removes the author script before
/// each step and writes `stopped-sha` at each stop, so this is never a user's commit.
pub fn rebase_is_picking(repo: &Repo) -> bool {
    let state = repo.git_dir().join("rebase-merge");
    state.join("author-script").exists() && !state.join("stopped-sha").exists()
}
