//! A repository that git can use and libgit2 cannot, as with an extension newer than both of us.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::program::Git;
use super::{CommitId, shared_mode};
use crate::sys::files;

/// The little that can be learned about the current repository through the git program alone.
pub struct UnopenedRepo {
    common_dir: PathBuf,
}

impl UnopenedRepo {
    /// Asks git for the repository. Returns `None` if git finds none either.
    pub fn discover() -> Option<Self> {
        let ask = Git::anywhere(["rev-parse", "--path-format=absolute", "--git-common-dir"]);
        let common_dir = files::path_from_bytes(ask.run().ok()?.trim_end_with(|c| c == '\n'));
        if let Some(mode) = shared_mode::mode_by_git(Git::anywhere(["config"])) {
            files::register_shared_folder(&common_dir, mode);
        }
        Some(Self { common_dir })
    }

    /// Returns the path of a state file that all worktrees share.
    pub fn shared_state(&self, name: &str) -> PathBuf {
        self.common_dir.join("ultragit").join(name)
    }

    pub fn config_value(&self, key: &str) -> Option<String> {
        Git::anywhere(["config", "--get", key]).text().ok()
    }

    /// Returns the commit at `HEAD`, or `None` on an unborn branch.
    pub fn head(&self) -> Option<CommitId> {
        let ask = Git::anywhere(["rev-parse", "--quiet", "--verify", "HEAD"]);
        ask.ids().ok()?.pop()
    }

    /// Returns the first commit that `HEAD` has gained since it was at `before`. A hook may have
    /// added more.
    pub fn first_commit_since(&self, before: Option<CommitId>) -> Option<CommitId> {
        let list = Git::anywhere(["rev-list", "--first-parent", "HEAD"]);
        let list = list.args(before.map(|before| format!("^{before}")));
        list.arg("--").ids().ok()?.pop()
    }
}
