//! The changes of most commits, found without libgit2's diff, which costs as much as the project
//! is large.

use super::change::{Change, Status};
use super::trees::differences;
use super::{ObjectId, Repo};

impl Repo {
    /// Returns the changes in git's order. It returns `None` where libgit2 must decide: for a
    /// submodule, a tree that cannot be read, or files that may have been renamed.
    pub(super) fn plain_changes(&self, old: ObjectId, new: ObjectId) -> Option<Vec<Change>> {
        let load = |id| self.stored_tree(id);
        let mut changes = Vec::new();
        for file in differences(&load, [Some(old), Some(new)], usize::MAX).ok()? {
            if file.is_submodule.contains(&true) {
                return None;
            }
            let path = file
                .path
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/");
            changes.push(Change {
                status: match (file.old, file.new) {
                    (None, _) => Status::Added,
                    (_, None) => Status::Deleted,
                    _ => Status::Modified,
                },
                old_path: path.clone(),
                path,
                old: file.old,
                new: file.new,
                is_submodule: false,
            });
        }
        let has = |status| changes.iter().any(|change| change.status == status);
        let may_rename = has(Status::Added) && has(Status::Deleted);
        (!may_rename).then_some(changes)
    }
}
