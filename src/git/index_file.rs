//! Reads and updates a given index file, such as the temporary one of `git commit -a`.
//!
//! The git program does the work, because libgit2 cannot load a sparse or split index.

use std::path::Path;

use bstr::ByteSlice;

use super::program::Git;
use super::{ObjectId, Repo};
use crate::error::{Error, Result};

impl Repo {
    /// Writes the tree that a commit of this index would have.
    pub fn write_index_tree(&self, index: &Path) -> Result<ObjectId> {
        let name = self.git_on_index(index, &["write-tree"]).text()?;
        ObjectId::parse(&name).ok_or_else(|| Error::new("git write-tree named no tree"))
    }

    /// Lists the paths whose files in the working tree differ from this index.
    pub fn unstaged_paths(&self, index: &Path) -> Result<Vec<Vec<u8>>> {
        let listing = (self.git_on_index(index, &["diff-files", "--name-only", "-z"])).run()?;
        let paths = listing.split_str("\0").filter(|path| !path.is_empty());
        Ok(paths.map(<[u8]>::to_vec).collect())
    }

    /// Stages these paths in this index as they are in the working tree, deletions included.
    pub fn stage_paths(&self, index: &Path, paths: &[&[u8]]) -> Result<()> {
        let input: Vec<u8> = (paths
            .iter()
            .flat_map(|path| path.iter().chain(b"\0"))
            .copied())
        .collect();
        let update = self.git_on_index(index, &["update-index", "--remove", "-z", "--stdin"]);
        update.input(input).run().map(drop)
    }

    fn git_on_index(&self, index: &Path, args: &[&str]) -> Git {
        self.git(args).env("GIT_INDEX_FILE", index)
    }
}
