//! Follows one file through history. For each commit it reads only the trees on the file's path.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::trees::differences;
use super::{CommitId, ObjectId, Repo, Status};
use crate::error::{Error, Result};

/// What one commit has at a path.
#[derive(Debug, Clone)]
pub struct PathVersion {
    pub commit: CommitId,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// At a shallow boundary, these are not in the repository.
    pub parents: Vec<CommitId>,
    pub path: Rc<Path>,
    pub blob: Option<ObjectId>,
    /// The root tree, then each folder on the way, then the file.
    trail: Vec<ObjectId>,
}

/// A file that a commit changed against its first parent. Renames are not looked for.
#[derive(Debug, Clone)]
pub struct ChangedFile {
    pub path: PathBuf,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

impl PathVersion {
    pub fn require_blob(&self) -> Result<ObjectId> {
        let (path, commit) = (self.path.display(), self.commit.short());
        self.blob
            .ok_or_else(|| Error::new(format!("{path} does not exist in {commit}")))
    }
}

impl Repo {
    pub fn path_version(&self, commit: CommitId, path: &Path) -> Result<PathVersion> {
        self.version_like(commit, path.into(), None)
    }

    /// Returns the file in each of the commit's parents, under the name that it had there. The list
    /// ends early at a parent that has the very same file.
    pub fn parent_versions(&self, child: &PathVersion) -> Result<Vec<PathVersion>> {
        let mut versions = Vec::new();
        for &parent in &child.parents {
            let version = match self.version_like(parent, child.path.clone(), Some(child)) {
                Err(_) if self.shallow_boundary().contains(&child.commit) => return Ok(Vec::new()),
                version => version?,
            };
            let is_same = version.blob == child.blob;
            versions.push(version);
            if is_same {
                return Ok(versions);
            }
        }
        for version in versions.iter_mut().filter(|version| version.blob.is_none()) {
            if let Some(old_path) = self.renamed_from(version, child)? {
                *version = self.path_version(version.commit, &old_path)?;
            }
        }
        Ok(versions)
    }

    /// Finds a commit's version of the path. It stops at the first folder that is the same as in
    /// `known`.
    fn version_like(
        &self,
        id: CommitId,
        path: Rc<Path>,
        known: Option<&PathVersion>,
    ) -> Result<PathVersion> {
        let commit = self.stored_commits()?.get(id)?;
        let (mut trail, mut blob) = (vec![commit.tree], None);
        let mut names = path.iter().enumerate().peekable();
        while let Some((depth, name)) = names.next() {
            if let Some(known) = known.filter(|known| known.trail.get(depth) == trail.last()) {
                trail.extend(&known.trail[depth + 1..]);
                blob = known.blob;
                break;
            }
            let tree = self.fetched_tree(trail[depth])?;
            let is_folder = names.peek().is_some();
            let entry = tree.entries().find(|it| it.name == name.as_encoded_bytes());
            let Some(entry) = entry.filter(|it| it.is_folder() == is_folder && !it.is_submodule())
            else {
                break;
            };
            trail.push(entry.id()?);
            blob = (!is_folder).then_some(entry.id()?);
        }
        Ok(PathVersion {
            commit: id,
            time: commit.time,
            parents: commit.parents,
            path,
            blob,
            trail,
        })
    }

    fn renamed_from(&self, parent: &PathVersion, child: &PathVersion) -> Result<Option<PathBuf>> {
        let [Some(&old), Some(&new)] = [parent, child].map(|version| version.trail.first()) else {
            return Ok(None);
        };
        let mut changed = self.files_that_differ(Some(old), new, usize::MAX)?;
        changed.retain(|file| file.new.is_none());
        if let Some(same) = changed.iter().find(|file| file.old == child.blob) {
            return Ok(Some(same.path.clone()));
        }
        if changed.is_empty() {
            return Ok(None);
        }
        // Comparing one added file with the deleted ones is far less work than a whole diff.
        let paths = changed.iter().map(|file| &*file.path).chain([&*child.path]);
        let changes = self.changes_among(old, new, paths)?;
        let renamed = changes.into_iter().find(|it| it.status == Status::Renamed);
        Ok(renamed.map(|change| change.old_path.into()))
    }

    /// Returns up to about `limit` of the files that a commit changed. This skips the folders that
    /// are the same on both sides, which libgit2's diff reads all the same.
    pub fn changed_files(&self, id: CommitId, limit: usize) -> Result<Vec<ChangedFile>> {
        let commit = self.raw.find_commit(id.0)?;
        let parent = commit.parents().next().map(|parent| parent.tree_id());
        self.files_that_differ(parent.map(ObjectId), ObjectId(commit.tree_id()), limit)
    }

    /// As [`Repo::changed_files`], between any two trees.
    pub fn files_that_differ(
        &self,
        old: Option<ObjectId>,
        new: ObjectId,
        limit: usize,
    ) -> Result<Vec<ChangedFile>> {
        let found = differences(&|id| self.fetched_tree(id), [old, Some(new)], limit)?;
        let files = found.into_iter().map(|it| ChangedFile {
            path: it.path,
            old: it.old.filter(|_| !it.is_submodule[0]),
            new: it.new.filter(|_| !it.is_submodule[1]),
        });
        Ok(files.filter(|file| file.old != file.new).collect())
    }

    /// The files that differ between two commits.
    pub fn files_changed_between(&self, old: CommitId, new: CommitId) -> Result<Vec<ChangedFile>> {
        let tree = |id: CommitId| self.raw.find_commit(id.0).map(|it| ObjectId(it.tree_id()));
        self.files_that_differ(Some(tree(old)?), tree(new)?, usize::MAX)
    }
}
