//! Lists every message of a history, as git prints them, without holding them all in memory.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Commit, CommitId, Repo};
use crate::error::Result;

/// With its defaults, git takes hundreds of megabytes to compare the trees of a large history.
const MEMORY_LIMITS: [&str; 3] = [
    "core.packedGitWindowSize=8m",
    "core.packedGitLimit=64m",
    "core.deltaBaseCacheLimit=32m",
];

pub struct ListedMessage {
    pub commit: CommitId,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    pub is_merge: bool,
    pub text: String,
}

impl Repo {
    /// The messages of the commits that `tip` reaches and `known` does not, newest first.
    pub fn messages(
        &self,
        tip: CommitId,
        known: Option<CommitId>,
    ) -> Result<impl Iterator<Item = Result<ListedMessage>> + Send + use<>> {
        let list = self.git(["rev-list", "--no-commit-header", "--encoding=UTF-8"]);
        let records = list
            .arg("--format=%H,%ct,%P,%B%x00")
            .arg(tip.to_string())
            .args(known.map(|known| format!("^{known}")))
            .arg("--")
            .stream()?;
        Ok(records.filter_map(|record| record.map(|bytes| parse(&bytes)).transpose()))
    }

    /// Those of the commits that changed one of these files or folders.
    pub fn those_that_change(
        &self,
        commits: &[CommitId],
        paths: &[PathBuf],
    ) -> Result<HashSet<CommitId>> {
        let input: String = commits.iter().map(|id| format!("{id}\n")).collect();
        let list = self.git(MEMORY_LIMITS.iter().flat_map(|&limit| ["-c", limit]));
        let list = list.args(["rev-list", "--no-walk=unsorted", "--stdin", "--"]);
        let list = list.args(paths.iter().map(|path| Path::new(".").join(path)));
        Ok(list.input(input).ids()?.into_iter().collect())
    }

    /// The paths that a commit changed against its first parent; none where a shallow or partial
    /// clone lacks the trees. It reads no file and fetches nothing, so a rename gives both names.
    pub fn changed_paths(&self, commit: &Commit) -> Vec<String> {
        let diff = || {
            let parent = commit.parents.first();
            let old = parent.map(|parent| self.raw.find_commit(parent.0)?.tree());
            let new = self.raw.find_tree(commit.tree.0)?;
            let mut options = git2::DiffOptions::new();
            options.include_typechange(true);
            (self.raw).diff_tree_to_tree(old.transpose()?.as_ref(), Some(&new), Some(&mut options))
        };
        let Ok(diff) = diff() else {
            return Vec::new();
        };
        let paths = diff.deltas().filter_map(|it| it.new_file().path_bytes());
        paths.map(|path| path.to_str_lossy().into_owned()).collect()
    }
}

fn parse(record: &[u8]) -> Option<ListedMessage> {
    let record = record.to_str_lossy();
    let mut fields = record.trim_start().splitn(4, ',');
    Some(ListedMessage {
        commit: CommitId::parse(fields.next()?)?,
        time: fields.next()?.parse().unwrap_or_default(),
        is_merge: fields.next()?.contains(' '),
        text: fields.next()?.to_owned(),
    })
}
