//! Lists a tree's files by their exact names, which need not be UTF-8.

use std::path::PathBuf;

use super::{ObjectId, Repo, trees};
use crate::error::Result;

pub struct TreeFile {
    pub path: PathBuf,
    /// `None` for a submodule.
    pub blob: Option<ObjectId>,
}

impl Repo {
    /// Returns every file and submodule of a tree, in git's order.
    pub fn tree_files(&self, tree: ObjectId) -> Result<Vec<TreeFile>> {
        let load = |id: ObjectId| self.fetched_tree(id);
        let all = trees::differences(&load, [None, Some(tree)], usize::MAX)?;
        let files = all.into_iter().map(|added| {
            let [_, is_submodule] = added.is_submodule;
            TreeFile {
                path: added.path,
                blob: added.new.filter(|_| !is_submodule),
            }
        });
        Ok(files.collect())
    }
}
