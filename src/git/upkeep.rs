//! Single git commands with which Ultragit checks on a repository and tidies up in it.

use super::{CommitId, Repo};
use crate::error::Result;

impl Repo {
    /// Tells whether the repository's own config file gives the key this value and no other.
    pub fn local_config_is(&self, key: &str, value: &str) -> bool {
        let values = self.git(["config", "--local", "--get-all", "--", key]);
        values.text().is_ok_and(|values| values == value)
    }

    /// Tells whether Git LFS has stored objects here, or is configured to store them elsewhere.
    pub fn uses_lfs(&self) -> bool {
        self.common_dir().join("lfs/objects").is_dir()
            || self.git(["config", "lfs.storage"]).run().is_ok()
    }

    /// Returns up to `count` commits that `tip` reaches, in the order of `git log`.
    pub fn latest_commits(&self, tip: CommitId, count: usize) -> Result<Vec<CommitId>> {
        self.git(["rev-list", &format!("--max-count={count}")])
            .args([tip.to_string().as_str(), "--"])
            .ids()
    }

    /// Deletes all of these refs, or none.
    pub fn delete_all_refs(&self, names: &[String]) -> Result<()> {
        let orders: String = names
            .iter()
            .map(|name| format!("delete {name}\n"))
            .collect();
        self.git(["update-ref", "--stdin"])
            .input(orders)
            .run()
            .map(drop)
    }

    /// Copies notes from each old commit to its new one, as `notes.rewriteRef` asks of a rebase.
    pub fn copy_notes_as_rebase(
        &self,
        pairs: impl Iterator<Item = (CommitId, CommitId)>,
    ) -> Result<()> {
        let pairs: String = pairs.map(|(old, new)| format!("{old} {new}\n")).collect();
        self.git(["notes", "copy", "--for-rewrite=rebase"])
            .input(pairs)
            .run()
            .map(drop)
    }
}
