//! The index on disk: 256 files of `KEY COMMIT` lines, chosen by the key's first byte.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::git::CommitId;
use crate::sys::cache;
use crate::sys::files::{self, Lock};

/// Raised whenever the keys change, which has the index rebuilt.
const VERSION: u32 = 5;
const STATE: &str = "state";

/// Written last, so that it never promises lines that are not there.
#[derive(Default, Serialize, Deserialize)]
struct State {
    version: u32,
    tip: Option<CommitId>,
    shards: BTreeMap<String, Saved>,
}

/// The part of a shard's file that counts. A crash may leave more after it.
#[derive(Default, Clone, Copy, Serialize, Deserialize)]
struct Saved {
    size: usize,
    checksum: u32,
}

pub struct Shards {
    folder: PathBuf,
    state: State,
    unsaved: BTreeMap<String, String>,
}

impl Shards {
    pub fn open(folder: &Path) -> Self {
        let state = cache::load::<State>(&folder.join(STATE));
        Self {
            folder: folder.to_owned(),
            state: state
                .filter(|state| state.version == VERSION)
                .unwrap_or_default(),
            unsaved: BTreeMap::new(),
        }
    }

    pub fn tip(&self) -> Option<CommitId> {
        self.state.tip
    }

    pub fn forget(&mut self) {
        self.state = State::default();
    }

    /// Whether every file is as it was written.
    pub fn is_intact(&self) -> bool {
        let mut names = self.state.shards.keys();
        names.all(|name| self.saved_lines(name).is_some())
    }

    pub fn add(&mut self, key: &str, commit: CommitId) {
        *self.unsaved.entry(shard(key).to_owned()).or_default() += &format!("{key} {commit}\n");
    }

    /// Moves the new lines from memory to disk. What fails stays in memory.
    pub fn flush(&mut self, _lock: &Lock) -> io::Result<()> {
        files::create_folder(&self.folder)?;
        while let Some(unsaved) = self.unsaved.first_entry() {
            let (name, lines) = (unsaved.key(), unsaved.get().as_bytes());
            let saved = self.state.shards.entry(name.clone()).or_default();
            let path = self.folder.join(name);
            let mut file = File::options().create(true).append(true).open(&path)?;
            files::share(&path);
            file.set_len(saved.size as u64)?;
            file.write_all(lines)?;
            let mut checksum = crc32fast::Hasher::new_with_initial(saved.checksum);
            checksum.update(lines);
            saved.size += lines.len();
            saved.checksum = checksum.finalize();
            unsaved.remove();
        }
        Ok(())
    }

    pub fn save(&mut self, tip: Option<CommitId>, lock: &Lock) -> io::Result<()> {
        self.flush(lock)?;
        (self.state.version, self.state.tip) = (VERSION, tip);
        cache::store(&self.folder.join(STATE), &self.state);
        Ok(())
    }

    /// The key's commits, last added first; `None` when its file is damaged.
    pub fn find(&self, key: &str, limit: usize) -> Option<Vec<CommitId>> {
        let name = shard(key);
        let saved = self.saved_lines(name)?;
        let unsaved = self.unsaved.get(name).map_or("", String::as_str);
        let start = format!("{key} ");
        let commits = [unsaved.as_bytes(), &saved].into_iter().flat_map(|text| {
            text.rfind_iter(&start).filter_map(|at| {
                let commit = text.get(at + start.len()..)?.lines().next()?;
                CommitId::parse(commit.to_str().ok()?)
            })
        });
        let mut seen = HashSet::new();
        let once_each = commits.filter(|commit| seen.insert(*commit));
        Some(once_each.take(limit).collect())
    }

    fn saved_lines(&self, name: &str) -> Option<Vec<u8>> {
        let Some(saved) = self.state.shards.get(name).filter(|saved| saved.size > 0) else {
            return Some(Vec::new());
        };
        let mut lines = fs::read(self.folder.join(name)).ok()?;
        lines.truncate(saved.size);
        (crc32fast::hash(&lines) == saved.checksum).then_some(lines)
    }
}

fn shard(key: &str) -> &str {
    key.get(..2).unwrap_or(key)
}
