//! Compares two trees without opening the folders that are the same in both.
//!
//! libgit2 visits every file of both trees, so its diff of a one-line commit costs as much as the
//! project is large. This finds the same changes for most commits, and leaves the rest to libgit2.

use std::cmp::Ordering;

use bstr::ByteSlice;
use git2::{FileMode, TreeEntry};

use super::change::{Change, Status};
use super::{ObjectId, Repo};

/// Deeper folders are left to libgit2, which needs no stack for them.
const MAX_DEPTH: usize = 64;

impl Repo {
    /// Returns the changes in git's order. It returns `None` where libgit2 must decide: for a
    /// submodule, a tree that cannot be read, or files that may have been renamed.
    pub(super) fn plain_changes(&self, old: ObjectId, new: ObjectId) -> Option<Vec<Change>> {
        let mut changes = Vec::new();
        self.compare_folders(Some(old), Some(new), "", &mut changes)?;
        let has = |status| changes.iter().any(|change| change.status == status);
        let may_rename = has(Status::Added) && has(Status::Deleted);
        (!may_rename).then_some(changes)
    }

    fn compare_folders(
        &self,
        old: Option<ObjectId>,
        new: Option<ObjectId>,
        prefix: &str,
        changes: &mut Vec<Change>,
    ) -> Option<()> {
        if prefix.matches('/').count() > MAX_DEPTH {
            return None;
        }
        let open = |id: Option<ObjectId>| id.map(|id| self.raw.find_tree(id.0)).transpose();
        let (old, new) = (open(old).ok()?, open(new).ok()?);
        let mut old = old.iter().flat_map(|tree| tree.iter()).peekable();
        let mut new = new.iter().flat_map(|tree| tree.iter()).peekable();
        loop {
            let order = match (old.peek(), new.peek()) {
                (None, None) => return Some(()),
                (Some(before), Some(after)) => before.cmp(after),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let before = old.next_if(|_| order.is_le());
            let after = new.next_if(|_| order.is_ge());
            let version = |entry: &TreeEntry<'_>| (entry.id(), entry.filemode());
            if before.as_ref().map(version) != after.as_ref().map(version) {
                self.compare_entries(before.as_ref(), after.as_ref(), prefix, changes)?;
            }
        }
    }

    /// Git sorts a folder apart from a file of its name, so the two entries are of one kind.
    fn compare_entries(
        &self,
        before: Option<&TreeEntry<'_>>,
        after: Option<&TreeEntry<'_>>,
        prefix: &str,
        changes: &mut Vec<Change>,
    ) -> Option<()> {
        let is = |mode: FileMode| {
            let mut entries = before.iter().chain(&after);
            entries.any(|entry| entry.filemode() == i32::from(mode))
        };
        let path = format!("{prefix}{}", before.or(after)?.name_bytes().to_str_lossy());
        let [old, new] = [before, after].map(|entry| entry.map(|entry| ObjectId(entry.id())));
        if is(FileMode::Commit) {
            return None;
        } else if is(FileMode::Tree) {
            return self.compare_folders(old, new, &format!("{path}/"), changes);
        }
        changes.push(Change {
            status: match (old, new) {
                (None, _) => Status::Added,
                (_, None) => Status::Deleted,
                _ => Status::Modified,
            },
            old_path: path.clone(),
            path,
            old,
            new,
            is_submodule: false,
        });
        Some(())
    }
}
