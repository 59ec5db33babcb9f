//! `core.sharedRepository`, which libgit2 ignores.
//!
//! Objects that libgit2 writes get their modes afterwards. Refs and packs are written by
//! the git program, which sets the modes itself.

use super::{ObjectId, Repo};
use crate::sys::files;

impl Repo {
    /// Shares an object that libgit2 has just written, with its folder.
    pub(super) fn share_object(&self, id: git2::Oid) -> ObjectId {
        if self.is_shared() {
            for path in self.loose_path(ObjectId(id)).ancestors().take(2) {
                files::share(path);
            }
        }
        ObjectId(id)
    }

    /// Shares every loose object, after a call of libgit2 that does not say which it wrote.
    pub(super) fn share_loose_objects(&self) {
        if self.is_shared() {
            for byte in 0..=u8::MAX {
                files::share_recursively(&self.common_dir().join(format!("objects/{byte:02x}")));
            }
        }
    }

    /// Shares what we wrote before the setting was made or honoured. The mode of our
    /// state folder shows whether there is any such thing.
    pub fn share_earlier_writes(&self) {
        if files::share(&self.shared_state("")) {
            self.share_loose_objects();
            files::share_recursively(&self.worktree_state(""));
            let folders = ["refs/notes", "refs/ultragit", "logs/refs/notes", "ultragit"];
            for folder in folders {
                files::share_recursively(&self.common_dir().join(folder));
            }
        }
    }
}
