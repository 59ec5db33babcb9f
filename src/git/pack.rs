//! Moves the loose objects of notes commits into a pack, so that they never trigger `git gc`.

use std::collections::HashSet;

use git2::ObjectType;

use super::{CommitId, ObjectId, Repo};
use crate::error::Result;
use crate::sys::files;

impl Repo {
    /// Packs the loose objects that these commits reach, and then removes the loose copies.
    /// No other object is touched, and no folder is removed under a git that is writing.
    pub fn pack_loose_objects(&self, commits: &[CommitId]) -> Result<()> {
        let config = self.raw.config()?;
        if config.get_bool("extensions.preciousObjects") == Ok(true) {
            return Ok(());
        }
        let objects = self.loose_objects_of(commits);
        if objects.is_empty() {
            return Ok(());
        }
        // The names let git find the versions of one folder, which differ little.
        let list: String = (objects.iter())
            .map(|(id, name)| format!("{id} {name}\n"))
            .collect();
        // Notes are so alike that a wider search takes twice as long and saves only a seventh.
        self.git(["pack-objects", "--quiet", "--delta-base-offset"])
            .args(["--window=2", "--threads=1"])
            .arg(self.common_dir().join("objects/pack/pack"))
            .input(list)
            .run()?;
        objects
            .iter()
            .try_for_each(|(id, _)| files::remove(&self.loose_path(*id)).map(drop))
    }

    /// Lists the loose objects that the commits reach, each with a name. The walk stops at whatever
    /// is already packed, so its cost does not grow with the number of notes.
    fn loose_objects_of(&self, commits: &[CommitId]) -> Vec<(ObjectId, String)> {
        let mut seen: HashSet<ObjectId> = HashSet::new();
        let mut is_new_and_loose = |id| seen.insert(id) && self.loose_path(id).exists();
        let (mut found, mut trees) = (Vec::new(), Vec::new());
        let mut commits = commits.to_vec();
        while let Some(id) = commits.pop() {
            if is_new_and_loose(id)
                && let Ok(commit) = self.raw.find_commit(id.0)
            {
                found.push((id, String::new()));
                commits.extend(commit.parent_ids().map(ObjectId));
                let root = ObjectId(commit.tree_id());
                trees.extend(is_new_and_loose(root).then(|| (root, "root".to_owned())));
            }
        }
        while let Some((id, name)) = trees.pop() {
            let Ok(tree) = self.raw.find_tree(id.0) else {
                continue;
            };
            found.push((id, name));
            for entry in &tree {
                let id = ObjectId(entry.id());
                match entry.kind() {
                    Some(ObjectType::Tree) if is_new_and_loose(id) => {
                        trees.push((id, entry.name_bytes().escape_ascii().to_string()));
                    }
                    Some(ObjectType::Blob) if is_new_and_loose(id) => {
                        found.push((id, "note".to_owned()));
                    }
                    _ => {}
                }
            }
        }
        found
    }
}
