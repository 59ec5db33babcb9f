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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Touch(pub u32, pub u32, pub Role);

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Touches {
    /// Empty for a commit that changed the file, but none of the lines that are left.
    #[serde(with = "runs")]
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
    /// The lines that were followed, counted from 1, in order.
    pub followed: Vec<u32>,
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

/// Stores touches as runs of neighbouring lines, since one for each line took most of the time that
/// a cached read spent on loading.
mod runs {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Role, Touch};

    /// The fields of the first touch, and how many there are.
    type Run = (u32, u32, Role, u32);

    pub fn serialize<S: Serializer>(touches: &[Touch], to: S) -> Result<S::Ok, S::Error> {
        let runs = touches.chunk_by(|a, b| Touch(a.0 + 1, a.1 + 1, a.2) == *b);
        let runs = runs.map(|run| (run[0].0, run[0].1, run[0].2, run.len() as u32));
        Vec::<Run>::from_iter(runs).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Touch>, D::Error> {
        let expand = |(line, then, role, count): Run| {
            (0..count).map(move |step| Touch(line + step, then + step, role))
        };
        Ok(Vec::deserialize(from)?
            .into_iter()
            .flat_map(expand)
            .collect())
    }
}
