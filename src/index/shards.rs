//! The index on disk: 256 files of `KEY COMMIT` lines, chosen by the key's first byte.

use std::collections::{BTreeMap, HashSet};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::files::{self, Lock};
use crate::git::CommitId;

/// Raised whenever the keys change, which has the index rebuilt.
const VERSION: u32 = 2;

/// Written last, so that it never promises lines that are not there.
#[derive(Default, Serialize, Deserialize)]
struct State {
    version: u32,
    tip: Option<CommitId>,
    sizes: BTreeMap<String, u64>,
}

pub struct Shards {
    folder: PathBuf,
    state: State,
    unsaved: BTreeMap<String, String>,
}

impl Shards {
    pub fn open(folder: &Path) -> Self {
        let is_whole = |state: &State| {
            let has_lines = |(name, size): (&String, &u64)| {
                ends_line_at(&folder.join(name), *size).unwrap_or(false)
            };
            state.version == VERSION && state.sizes.iter().all(has_lines)
        };
        let state = files::read_json(&folder.join("state.json"))
            .ok()
            .flatten()
            .filter(is_whole)
            .unwrap_or_default();
        Self {
            folder: folder.to_owned(),
            state,
            unsaved: BTreeMap::new(),
        }
    }

    pub fn open_to_write(folder: &Path) -> (Self, Option<Lock>) {
        let lock = Lock::take(&folder.with_extension("lock"), Duration::from_secs(30)).ok();
        (Self::open(folder), lock)
    }

    pub fn tip(&self) -> Option<CommitId> {
        self.state.tip
    }

    pub fn forget(&mut self) {
        self.state = State::default();
    }

    pub fn add(&mut self, key: &str, commit: CommitId) {
        *self.unsaved.entry(shard(key).to_owned()).or_default() += &format!("{key} {commit}\n");
    }

    /// Moves the new lines from memory to disk.
    pub fn flush(&mut self, _lock: &Lock) -> Result<()> {
        while let Some(unsaved) = self.unsaved.first_entry() {
            let (name, lines) = (unsaved.key(), unsaved.get());
            let path = self.folder.join(name);
            match self.state.sizes.contains_key(name) {
                // The empty line ends one that a crash may have torn.
                true => files::append(&path, format!("\n{lines}").as_bytes())?,
                false => files::write(&path, lines.as_bytes())?,
            }
            self.state.sizes.insert(
                name.clone(),
                path.metadata().map_or(u64::MAX, |file| file.len()),
            );
            unsaved.remove();
        }
        Ok(())
    }

    pub fn save(&mut self, tip: Option<CommitId>, lock: &Lock) -> Result<()> {
        self.flush(lock)?;
        (self.state.version, self.state.tip) = (VERSION, tip);
        files::write_json(&self.folder.join("state.json"), &self.state)
    }

    pub fn find(&self, key: &str, limit: usize) -> Vec<CommitId> {
        let name = shard(key);
        let saved = self
            .state
            .sizes
            .get(name)
            .and_then(|_| std::fs::read(self.folder.join(name)).ok())
            .unwrap_or_default();
        let unsaved = self
            .unsaved
            .get(name)
            .map_or(&[][..], |lines| lines.as_bytes());
        let finder = bstr::FinderReverse::new(key);
        let commits = [unsaved, &saved].into_iter().flat_map(|mut text| {
            let finder = &finder;
            let lines = std::iter::from_fn(move || {
                let (before, line) = text.split_at_checked(finder.rfind(text)?)?;
                text = before;
                line.lines().next()
            });
            lines.filter_map(|line| CommitId::parse(line.get(key.len()..)?.to_str().ok()?.trim()))
        });
        let mut seen = HashSet::new();
        commits
            .filter(|commit| seen.insert(*commit))
            .take(limit)
            .collect()
    }
}

/// A power cut can leave a file short, or of the right length and full of zeros.
fn ends_line_at(path: &Path, size: u64) -> std::io::Result<bool> {
    let (mut file, mut last) = (std::fs::File::open(path)?, [0]);
    file.seek(SeekFrom::Start(size.saturating_sub(1)))?;
    file.read_exact(&mut last).map(|()| last == *b"\n")
}

fn shard(key: &str) -> &str {
    key.get(..2).unwrap_or(key)
}
