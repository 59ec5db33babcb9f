//! Reads the record that `git filter-repo` leaves of which commit became which.
//!
//! That tool fires no hook, expires the reflogs and prunes the old commits, so its `commit-map` is
//! all that connects the old notes to the new history.

use std::collections::HashMap;

use bstr::ByteSlice;

use crate::git::{CommitId, Repo};
use crate::sys::files::{self, MIB};

/// This is enough for a history of three million commits.
const MAX_MAP_BYTES: u64 = 256 * MIB;

/// Maps each new commit to the old ones that it was made from.
pub type CommitMap = HashMap<CommitId, Vec<CommitId>>;

/// Reads the map, which is empty if the file is missing or unreadable.
pub fn load(repo: &Repo) -> CommitMap {
    let path = repo.common_dir().join("filter-repo/commit-map");
    let bytes = files::read(&path, MAX_MAP_BYTES).inspect_err(|error| log::debug!("{error}"));
    parse(&bytes.ok().flatten().unwrap_or_default())
}

/// Each line after the heading is an old name and a new one, which is all zeros for a dropped
/// commit.
fn parse(bytes: &[u8]) -> CommitMap {
    let pair = |line: &[u8]| {
        let (old, new) = line.to_str().ok()?.split_once(' ')?;
        CommitId::parse(old).zip(CommitId::parse(new.trim()))
    };
    let mut map = CommitMap::new();
    for (old, new) in bytes.lines().filter_map(pair) {
        if old != new && new.bytes().iter().any(|byte| *byte != 0) {
            map.entry(new).or_default().push(old);
        }
    }
    map
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rewritten_commits_are_mapped() {
        let [zero, a, b, c, d] = ["0", "a", "b", "c", "d"].map(|digit| digit.repeat(40));
        let text = format!("old   new\n{a} {b}\r\n{c} {c}\n{d} {zero}\n{d} cut");
        let id = |name: &str| CommitId::parse(name).unwrap();
        assert_eq!(parse(text.as_bytes()), [(id(&b), vec![id(&a)])].into());
    }
}
