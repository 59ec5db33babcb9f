//! Lists the files that a commit changed. Their contents are loaded one at a time, which bounds
//! memory.

use std::time::Duration;

use bstr::ByteSlice;
use git2::{Delta, DiffFindOptions, DiffOptions, FileMode};

use super::change::{Change, Status};
use super::{Commit, ObjectId, Patch, Repo};
use crate::error::Result;
use crate::sys::files::MIB;

/// Larger files are listed, but not read.
pub const MAX_FILE_BYTES: u64 = 2 * MIB;
/// Above this many added and deleted files, only unedited renames are found.
const RENAME_LIMIT: usize = 400;

impl Repo {
    /// Returns the files that a commit changed against its first parent, or `None` at a shallow
    /// boundary.
    pub fn changes(&self, commit: &Commit) -> Result<Option<Vec<Change>>> {
        let before = match commit.parents.first() {
            Some(&parent) if !self.has_commit(parent) => return Ok(None),
            Some(&parent) => Some(self.commit(parent)?.tree),
            None => None,
        };
        self.changes_between(before, commit.tree).map(Some)
    }

    /// Returns the files that differ between two trees.
    pub fn changes_between(&self, old: Option<ObjectId>, new: ObjectId) -> Result<Vec<Change>> {
        let first = self.diff_trees(old, new);
        let is_here = |change: &Change| {
            change.is_submodule
                || change
                    .old
                    .iter()
                    .chain(&change.new)
                    .all(|id| self.blob_size(*id).is_some())
        };
        if !self.is_partial()
            || first
                .as_ref()
                .is_ok_and(|changes| changes.iter().all(is_here))
        {
            return first;
        }
        // Only git can fetch what a partial clone lacks. Offline, the files are listed but not read.
        let old_tree = old.map_or_else(|| self.empty_tree(), Ok)?;
        let fetch = self
            .git(["diff-tree", "-r", "--shortstat"])
            .args([old_tree.to_string(), new.to_string()]);
        if let Err(error) = fetch.unattended(Duration::from_secs(60)).run() {
            log::debug!("cannot fetch missing objects: {error}");
        }
        self.raw.odb()?.refresh()?;
        self.diff_trees(old, new)
    }

    pub(super) fn empty_tree(&self) -> Result<ObjectId> {
        Ok(self.share_object(self.raw.treebuilder(None)?.write()?))
    }

    /// In a partial clone, has git fetch the files in which two commits differ.
    pub fn fetch_missing(&self, old: Option<ObjectId>, new: ObjectId) -> Result<()> {
        if self.is_partial() {
            let old = old.map(|id| self.commit(id)).transpose()?;
            self.changes_between(old.map(|commit| commit.tree), self.commit(new)?.tree)?;
        }
        Ok(())
    }

    fn is_partial(&self) -> bool {
        let promises = |config: git2::Config| {
            config
                .entries(Some("promisor$|partialclone$"))
                .is_ok_and(|mut entries| entries.next().is_some())
        };
        *self
            .partial
            .get_or_init(|| self.raw.config().is_ok_and(promises))
    }

    pub(super) fn diff_trees(&self, old: Option<ObjectId>, new: ObjectId) -> Result<Vec<Change>> {
        match old.and_then(|old| self.plain_changes(old, new)) {
            Some(changes) => Ok(changes),
            None => self.diff_trees_with(old, new, DiffOptions::new()),
        }
    }

    fn diff_trees_with(
        &self,
        old: Option<ObjectId>,
        new: ObjectId,
        mut options: DiffOptions,
    ) -> Result<Vec<Change>> {
        let old = old.map(|id| self.raw.find_tree(id.0)).transpose()?;
        options.include_typechange(true).skip_binary_check(true);
        let mut diff = self.raw.diff_tree_to_tree(
            old.as_ref(),
            Some(&self.raw.find_tree(new.0)?),
            Some(&mut options),
        )?;
        let with = |status: Delta| diff.deltas().filter(move |delta| delta.status() == status);
        if with(Delta::Added).next().is_some() && with(Delta::Deleted).next().is_some() {
            let blobs: Vec<_> = with(Delta::Added)
                .map(|delta| delta.new_file().id())
                .chain(with(Delta::Deleted).map(|delta| delta.old_file().id()))
                .collect();
            let readable = blobs.len() <= RENAME_LIMIT
                && blobs.iter().all(|id| {
                    self.blob_size(ObjectId(*id))
                        .is_some_and(|size| size <= MAX_FILE_BYTES)
                });
            diff.find_similar(Some(
                DiffFindOptions::new()
                    .renames(true)
                    .exact_match_only(!readable),
            ))?;
        }
        let path = |file: git2::DiffFile<'_>| {
            file.path_bytes()
                .unwrap_or_default()
                .to_str_lossy()
                .into_owned()
        };
        let id = |file: git2::DiffFile<'_>| (!file.id().is_zero()).then(|| ObjectId(file.id()));
        let change = |delta: git2::DiffDelta<'_>| Change {
            status: match delta.status() {
                Delta::Added => Status::Added,
                Delta::Deleted => Status::Deleted,
                Delta::Renamed => Status::Renamed,
                _ => Status::Modified,
            },
            path: path(delta.new_file()),
            old_path: path(delta.old_file()),
            old: id(delta.old_file()),
            new: id(delta.new_file()),
            is_submodule: is_gitlink(&delta),
        };
        Ok(diff.deltas().map(change).collect())
    }

    /// Returns the changes to just these paths, with the renames among them.
    pub(super) fn changes_among<'p>(
        &self,
        old: ObjectId,
        new: ObjectId,
        paths: impl Iterator<Item = &'p std::path::Path>,
    ) -> Result<Vec<Change>> {
        if self.is_partial() {
            self.changes_between(Some(old), new)?;
        }
        let mut options = DiffOptions::new();
        options.disable_pathspec_match(true);
        paths.for_each(|path| _ = options.pathspec(path));
        self.diff_trees_with(Some(old), new, options)
    }

    /// Returns a change's lines, or `None` for a binary, oversized or missing file and for a
    /// submodule.
    pub fn patch(&self, change: &Change) -> Option<Patch> {
        let side = |id: Option<ObjectId>| {
            id.map_or(Some(Vec::new()), |id| {
                self.blob(id, MAX_FILE_BYTES).ok().flatten()
            })
        };
        if change.is_submodule {
            return None;
        }
        Patch::between(side(change.old)?, side(change.new)?)
    }
}

fn is_gitlink(delta: &git2::DiffDelta<'_>) -> bool {
    [delta.old_file(), delta.new_file()]
        .iter()
        .any(|file| file.mode() == FileMode::Commit)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sys::env::Env;

    /// Writes a tree of these files, each with its mode and text.
    fn tree(repo: &Repo, files: &[(&str, FileMode, &str)]) -> ObjectId {
        let mut update = git2::build::TreeUpdateBuilder::new();
        for &(path, mode, text) in files {
            update.upsert(path, repo.raw.blob(text.as_bytes()).unwrap(), mode);
        }
        let empty = repo.raw.find_tree(repo.empty_tree().unwrap().0).unwrap();
        ObjectId(update.create_updated(&repo.raw, &empty).unwrap())
    }

    #[test]
    fn the_quick_comparison_of_trees_agrees_with_libgit2() {
        use FileMode::{Blob, BlobExecutable, Link};
        let folder = tempfile::tempdir().unwrap();
        git2::Repository::init(&folder).unwrap();
        let repo = Repo::discover_in(folder.path(), &Env::default()).unwrap();
        let trees = [
            &[][..],
            &[("a", Blob, "1")],
            &[("a", BlobExecutable, "1")],
            &[("a", Link, "2")],
            &[("a/b", Blob, "1")],
            &[("a.c", Blob, "3"), ("a/b", Blob, "2"), ("a0", Blob, "4")],
            &[
                ("a.c", Blob, "5"),
                ("a/b", Blob, "2"),
                ("a/d/e", Blob, "6"),
                ("a0", Blob, "7"),
            ],
        ];
        let trees = trees.map(|files| tree(&repo, files));
        let mut quick = 0;
        for old in trees {
            for new in trees {
                let slow = repo.diff_trees_with(Some(old), new, DiffOptions::new());
                let found = repo.diff_trees(Some(old), new);
                assert_eq!(
                    format!("{:?}", found.unwrap()),
                    format!("{:?}", slow.unwrap())
                );
                quick += usize::from(repo.plain_changes(old, new).is_some());
            }
        }
        assert!(
            quick > trees.len(),
            "only equal trees were compared quickly"
        );
    }
}
