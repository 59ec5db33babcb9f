//! What earlier reads of a file worked out.
//!
//! Each part is kept with what it depends on, and is redone alone when that changes. So one more
//! commit costs only that commit, and a new note only that note.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::commits::CommitFacts;
use super::history::LineHistory;
use super::moved_notes::MovedNotes;
use super::span::NamedSpan;
use crate::git::{CommitId, ObjectId, Repo};
use crate::note::short_hash;
use crate::sys::cache;

/// Raised whenever the meaning of the cached data changes.
const FORMAT: u32 = 3;
const MAX_KEPT: usize = 8;

thread_local! {
    /// The caches that a server used last, with their files. Loading one is half of a hover's time.
    static KEPT: RefCell<VecDeque<(PathBuf, FileCache)>> = RefCell::default();
}

#[derive(Default, Serialize, Deserialize)]
pub struct FileCache {
    /// All of it is void when this changes.
    conditions: String,
    /// The definitions of the text with this hash.
    pub text_hash: u64,
    /// The blob with that very text, if it was the committed one.
    pub text_blob: Option<ObjectId>,
    pub definitions: Vec<NamedSpan>,
    pub history: Option<LineHistory>,
    /// The commit that was read, and the notes commit that the rest was read from.
    pub tip: Option<CommitId>,
    pub notes_tip: Option<CommitId>,
    pub commits: BTreeMap<CommitId, CommitFacts>,
    pub moved_notes: MovedNotes,
}

impl FileCache {
    /// A file has two caches, since chosen lines are followed further than a whole file's.
    pub fn file(repo: &Repo, path: &str, is_focused: bool) -> PathBuf {
        let kind = if is_focused { "lines" } else { "file" };
        repo.shared_state(&format!("cache/{kind}-{}", short_hash(path)))
    }

    /// `conditions` is whatever else the history depends on, such as the ignored commits.
    pub fn load(file: &Path, conditions: &str) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        let conditions = short_hash(&format!("{FORMAT} {version} {conditions}"));
        let holds = |stored: &Self| stored.conditions == conditions;
        let kept = KEPT.with_borrow_mut(|kept| {
            let at = kept.iter().position(|(other, _)| other == file)?;
            kept.remove(at).map(|(_, cached)| cached)
        });
        let stored = (kept.filter(holds)).or_else(|| cache::load(file).filter(holds));
        stored.unwrap_or(Self {
            conditions,
            ..Self::default()
        })
    }

    /// Keeps it in memory for this thread's next [`Self::load`] of that file.
    pub fn keep(self, file: PathBuf) {
        KEPT.with_borrow_mut(|kept| {
            kept.truncate(MAX_KEPT - 1);
            kept.push_front((file, self));
        });
    }
}
