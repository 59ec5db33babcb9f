//! What each commit did to the lines of a file as they are now.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::git::{CommitId, ObjectId};

/// A commit's part in one line. The first in this list says the most about the line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It gave the line its present meaning.
    Wrote,
    /// It wrote a version that a later commit overwrote.
    Earlier,
    /// It removed code right after the line.
    Removed,
    /// It changed only the comment beside the code.
    Commented,
    /// It brought the line here from another file.
    Moved,
    /// It was the last to touch the line, but changed only its layout.
    Formatted,
}

/// A line now, its number in that commit (both from 1), and the commit's part in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Touch(pub u32, pub u32, pub Role);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Touches {
    /// Empty for a commit that changed the file, but none of the lines that are left.
    pub lines: Vec<Touch>,
    /// The names that these lines' files had in the commit.
    pub paths: BTreeSet<String>,
    /// The last merge of a pull request on the way to the commit. It may have brought it.
    pub merge: Option<CommitId>,
}

/// The commits behind some lines of one version of a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LineHistory {
    pub path: String,
    pub blob: ObjectId,
    /// The commit that was asked about, and the last one that changed the file. A later walk
    /// that comes to either can take the rest from here.
    pub valid_at: BTreeSet<CommitId>,
    /// The lines that were followed, counted from 1.
    pub followed: BTreeSet<u32>,
    pub commits: BTreeMap<CommitId, Touches>,
    /// Whether a deadline ended the walk. Such a history is never cached.
    #[serde(skip)]
    pub is_cut_short: bool,
}

impl LineHistory {
    /// The files that the lines have lived in.
    pub fn paths(&self) -> BTreeSet<String> {
        let touches = self.commits.values();
        let with_lines = touches.filter(|touches| !touches.lines.is_empty());
        with_lines.flat_map(|it| it.paths.clone()).collect()
    }
}
