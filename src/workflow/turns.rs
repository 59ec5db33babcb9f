//! Remembers which work was uncommitted when the user's latest prompt arrived.
//!
//! A new prompt often starts a new concern. If the agent then leaves the earlier files alone and
//! edits others, the earlier work can still be committed by itself. Only the names, sizes and times
//! of files are kept, in `turn.json`. The prompt is never looked at.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, DirtyFile, Repo};
use crate::note::short_hash;
use crate::sys::files;

const FILE: &str = "turn.json";
const UNTRACKED: &str = "??";
/// With more uncommitted files than this, no command could name them, so none is remembered.
const MAX_FILES: usize = 1000;

/// A file's size and the time of its last change. A deleted file has none.
type Stamp = Option<(u64, Duration)>;

/// The working tree as the latest prompt found it.
#[derive(Serialize, Deserialize)]
pub struct Boundary {
    /// A hash of the session's id.
    session: String,
    pub head: Option<CommitId>,
    /// The files that were untracked before the session's first prompt. They may be the user's
    /// scratch files or secrets, so an agent is never told to commit them.
    strays: Option<BTreeSet<String>>,
    work: BTreeMap<String, Stamp>,
}

impl Boundary {
    /// Loads the boundary. A damaged file counts as none, and the next prompt replaces it.
    pub fn load(repo: &Repo) -> Option<Self> {
        files::read_json(&repo.worktree_state(FILE)).ok().flatten()
    }

    /// Records that a prompt has arrived.
    pub fn mark(repo: &Repo, session: &str) -> Result<()> {
        let top = repo.require_work_tree("workflow")?;
        let (session, dirty) = (short_hash(session), repo.dirty_files()?);
        let untracked = || {
            let untracked = dirty.iter().filter(|file| file.status == UNTRACKED);
            untracked.map(|file| file.file.clone()).collect()
        };
        let earlier = Self::load(repo).filter(|earlier| earlier.session == session);
        let strays: Option<BTreeSet<String>> = (dirty.len() <= MAX_FILES)
            .then(|| earlier.and_then(|it| it.strays).unwrap_or_else(untracked));
        let is_work =
            |file: &&DirtyFile| (strays.as_ref()).is_some_and(|strays| !is_stray(strays, file));
        let work = (dirty.iter().filter(is_work))
            .map(|file| (file.file.clone(), stamp(top, &file.file)))
            .collect();
        let boundary = Self {
            session,
            head: repo.head()?,
            strays,
            work,
        };
        files::write_compact_json(&repo.worktree_state(FILE), &boundary)
    }

    /// Returns the files of the earlier work, if they are as the prompt found them and others have
    /// changed since. A renamed file is given by both names.
    pub(super) fn earlier_work(&self, top: &Path, dirty: &[DirtyFile]) -> Vec<String> {
        let Some(strays) = &self.strays else {
            return Vec::new();
        };
        let (earlier, later): (Vec<&DirtyFile>, Vec<&DirtyFile>) = (dirty.iter())
            .filter(|file| !is_stray(strays, file))
            .partition(|file| self.work.contains_key(&file.file));
        let is_untouched =
            |file: &&DirtyFile| self.work.get(&file.file) == Some(&stamp(top, &file.file));
        if later.is_empty() || !earlier.iter().all(is_untouched) {
            return Vec::new();
        }
        let names = (earlier.iter()).flat_map(|file| [file.file.as_str(), file.old_path()]);
        let names: BTreeSet<&str> = names.collect();
        names.into_iter().map(str::to_owned).collect()
    }
}

fn is_stray(strays: &BTreeSet<String>, file: &DirtyFile) -> bool {
    file.status == UNTRACKED && strays.contains(&file.file)
}

fn stamp(top: &Path, file: &str) -> Stamp {
    let metadata = top.join(file).symlink_metadata().ok()?;
    let time = metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    Some((metadata.len(), time))
}
