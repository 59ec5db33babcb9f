//! The commits that the project has asked blame to look past.

use std::collections::BTreeSet;
use std::path::Path;

use bstr::ByteSlice;

use crate::git::{CommitId, Repo};
use crate::sys::files::{self, MIB};

const FILE: &str = ".git-blame-ignore-revs";

/// Those in `.git-blame-ignore-revs`, and in the file that `blame.ignoreRevsFile` names.
pub fn ignored_commits(repo: &Repo, tip: CommitId) -> BTreeSet<CommitId> {
    let on_disk = |name: &Path| {
        let file = Some(repo.work_tree()?.join(name)).filter(|file| file.is_file())?;
        files::read_text(&file, MIB).ok()?
    };
    let committed = || {
        let blob = repo.entry(repo.commit(tip).ok()?.tree, FILE)?;
        Some(repo.blob(blob, MIB).ok()??.to_str_lossy().into_owned())
    };
    let configured = repo.config_path("blame.ignoreRevsFile");
    let lists = [
        on_disk(FILE.as_ref()).or_else(committed),
        configured.and_then(|file| on_disk(&file)),
    ];
    let lines = lists.iter().flatten().flat_map(|list| list.lines());
    lines
        .filter_map(|line| CommitId::parse(line.split('#').next()?.trim()))
        .collect()
}
