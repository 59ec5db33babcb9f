//! Merge commits. The reasons stay on the commits that are merged.

use super::oracle::{Edits, edits_in};
use super::world::World;

impl World {
    pub fn merge(&mut self) -> Option<()> {
        if self.oracle.ahead(self.other, self.branch).is_empty() {
            self.move_base();
        }
        self.merge_in(self.other);
        Some(())
    }

    /// Unlike a merge of the base, this is one that `rebase --rebase-merges` makes again.
    pub fn merge_side_branch(&mut self) -> Option<()> {
        self.git(&["checkout", "-q", "--detach"]).ok();
        self.add_commit();
        let (side, branch) = (self.oracle.tips["HEAD"].clone(), self.branch);
        self.git(&["checkout", "-q", branch]).ok();
        if self.dice.one_in(2) {
            self.add_commit();
        }
        self.merge_in(&side);
        Some(())
    }

    fn merge_in(&mut self, theirs: &str) {
        let merge = self.git(&["merge", "-q", "--no-ff", "--no-edit", theirs]);
        if merge.run().code != Some(0) {
            self.resolve_merge();
            self.git(&["commit", "-q", "--no-edit"]).ok();
        }
        self.observe(&Edits::new());
    }

    /// Settles a conflict by making the other side's edits by hand.
    pub fn resolve_merge(&mut self) {
        let diff = ["diff", "--no-renames", "-U0", "HEAD...MERGE_HEAD"];
        let edits = edits_in(&self.repo.git(&diff).ok().stdout);
        self.resolve(&edits.into_iter().map(|edit| (edit, [].into())).collect());
    }
}
