//! What earlier reads of a file worked out.
//!
//! Each part is kept with what it depends on, and is redone alone when that changes. So one more
//! commit costs only that commit, and a new note only that note.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::commits::CommitFacts;
use super::history::LineHistory;
use super::moved_notes::MovedNote;
use super::span::NamedSpan;
use crate::git::{CommitId, Repo};
use crate::note::short_hash;
use crate::sys::cache;

/// Raised whenever the meaning of the cached data changes.
const FORMAT: u32 = 2;

#[derive(Default, Serialize, Deserialize)]
pub struct FileCache {
    /// All of it is void when this changes.
    conditions: String,
    /// The definitions of the text with this hash.
    pub text_hash: String,
    pub definitions: Vec<NamedSpan>,
    pub history: Option<LineHistory>,
    /// The commit that was read, and the notes commit that the rest was read from.
    pub tip: Option<CommitId>,
    pub notes_tip: Option<CommitId>,
    pub commits: BTreeMap<CommitId, CommitFacts>,
    pub moved_notes: Vec<MovedNote>,
}

impl FileCache {
    /// A file has two caches, since chosen lines are followed further than a whole file's.
    pub fn file(repo: &Repo, path: &str, is_focused: bool) -> PathBuf {
        let kind = if is_focused { "lines" } else { "file" };
        repo.shared_state(&format!("cache/{kind}-{}", short_hash(path)))
    }

    /// `conditions` is whatever else the history depends on, such as the ignored commits.
    pub fn load(file: &std::path::Path, conditions: &str) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        let conditions = short_hash(&format!("{FORMAT} {version} {conditions}"));
        let stored = cache::load(file).filter(|stored: &Self| stored.conditions == conditions);
        stored.unwrap_or(Self {
            conditions,
            ..Self::default()
        })
    }
}
