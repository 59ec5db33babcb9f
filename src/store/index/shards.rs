//! The index on disk: 256 files of `KEY COMMIT` lines, chosen by the key's first byte.
//! A broad key has a file of its own, so that no other look-up has to read its many lines.
//!
//! The latest lines are kept in the state file until they are many. Creating 256 files would take
//! longer than all the rest of building a small index.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::keys::BROAD;
use crate::git::CommitId;
use crate::sys::cache;
use crate::sys::files::{self, Lock};

/// Raised whenever the keys change, which has the index rebuilt. It is stored as a hash, so that a
/// build which hashes the keys in another way rebuilds the index too.
const VERSION: &str = "version 7";
const STATE: &str = "state";
/// Every reader loads these lines, which takes under a millisecond.
const MAX_RECENT_BYTES: usize = 256 << 10;
const BLOCK_BYTES: usize = 128 << 10;
/// A look-up tries this many of a file's last blocks first. They hold over 2,000 lines.
const LAST_BLOCKS: usize = 2;

/// Written last, so that it never promises lines that are not there.
#[derive(Default, Serialize, Deserialize)]
struct State {
    version: u64,
    tip: Option<CommitId>,
    shards: BTreeMap<String, Saved>,
    /// The lines of each shard that are not in its file yet.
    recent: BTreeMap<String, String>,
}

/// The part of a shard's file that counts. A crash may leave more after it.
#[derive(Default, Serialize, Deserialize)]
struct Saved {
    size: usize,
    /// One for each block, so that the end of a long file can be read alone.
    checksums: Vec<u32>,
}

impl Saved {
    fn append(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let used = self.size % BLOCK_BYTES;
            let (fitting, rest) = bytes.split_at(bytes.len().min(BLOCK_BYTES - used));
            let so_far = self.checksums.pop_if(|_| used > 0);
            let mut checksum = crc32fast::Hasher::new_with_initial(so_far.unwrap_or(0));
            checksum.update(fitting);
            self.checksums.push(checksum.finalize());
            self.size += fitting.len();
            bytes = rest;
        }
    }
}

pub struct Shards {
    folder: PathBuf,
    state: State,
}

impl Shards {
    pub fn open(folder: &Path) -> Self {
        let state = cache::load::<State>(&folder.join(STATE));
        Self {
            folder: folder.to_owned(),
            state: state
                .filter(|state| state.version == cache::key(VERSION))
                .unwrap_or_default(),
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
        names.all(|name| self.saved_lines(name, 0).is_some())
    }

    pub fn add(&mut self, key: &str, commit: &str) {
        let lines = self.state.recent.entry(shard(key).to_owned());
        (lines.or_default()).extend([key, " ", commit, "\n"]);
    }

    /// Moves the recent lines to their files. What fails stays in memory.
    pub fn flush(&mut self, _lock: &Lock) -> io::Result<()> {
        files::create_folder(&self.folder)?;
        while let Some(recent) = self.state.recent.first_entry() {
            let (name, lines) = (recent.key(), recent.get().as_bytes());
            let saved = self.state.shards.entry(name.clone()).or_default();
            let path = self.folder.join(name);
            let mut file = File::options().create(true).append(true).open(&path)?;
            files::share(&path);
            file.set_len(saved.size as u64)?;
            file.write_all(lines)?;
            saved.append(lines);
            recent.remove();
        }
        Ok(())
    }

    pub fn save(&mut self, tip: Option<CommitId>, lock: &Lock) -> io::Result<()> {
        if self.state.recent.values().map(String::len).sum::<usize>() > MAX_RECENT_BYTES {
            self.flush(lock)?;
        }
        (self.state.version, self.state.tip) = (cache::key(VERSION), tip);
        cache::store(&self.folder.join(STATE), &self.state);
        Ok(())
    }

    /// The key's commits, last added first; `None` when its file is damaged.
    pub fn find(&self, key: &str, limit: usize) -> Option<Vec<CommitId>> {
        let saved = self.state.shards.get(shard(key));
        let blocks = saved.map_or(0, |saved| saved.checksums.len());
        let skipped = blocks.saturating_sub(LAST_BLOCKS);
        match self.find_after(skipped, key, limit)? {
            found if found.len() == limit || skipped == 0 => Some(found),
            _ => self.find_after(0, key, limit),
        }
    }

    /// Works like `find`, but skips so many blocks at the start of the file.
    fn find_after(&self, skipped: usize, key: &str, limit: usize) -> Option<Vec<CommitId>> {
        let name = shard(key);
        let saved = self.saved_lines(name, skipped)?;
        let recent = self.state.recent.get(name).map_or("", String::as_str);
        let start = format!("{key} ");
        let commits = [recent.as_bytes(), &saved].into_iter().flat_map(|text| {
            text.rfind_iter(&start).filter_map(|at| {
                let commit = text.get(at + start.len()..)?.lines().next()?;
                CommitId::parse(commit.to_str().ok()?)
            })
        });
        let mut seen = HashSet::new();
        let once_each = commits.filter(|commit| seen.insert(*commit));
        Some(once_each.take(limit).collect())
    }

    fn saved_lines(&self, name: &str, skipped: usize) -> Option<Vec<u8>> {
        let Some(saved) = self.state.shards.get(name).filter(|saved| saved.size > 0) else {
            return Some(Vec::new());
        };
        let mut file = File::open(self.folder.join(name)).ok()?;
        let start = skipped * BLOCK_BYTES;
        file.seek(SeekFrom::Start(start as u64)).ok()?;
        let mut lines = Vec::new();
        file.read_to_end(&mut lines).ok()?;
        lines.truncate(saved.size.checked_sub(start)?);
        let found = lines.chunks(BLOCK_BYTES).map(crc32fast::hash);
        let expected = saved.checksums.iter().copied().skip(skipped);
        found.eq(expected).then_some(lines)
    }
}

fn shard(key: &str) -> &str {
    key.get(..2)
        .filter(|_| !key.starts_with(BROAD))
        .unwrap_or(key)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::time::Duration;

    use super::*;

    #[test]
    fn lines_are_found_in_order_before_and_after_they_move_to_a_file() {
        let folder = tempfile::tempdir().unwrap();
        let lock = Lock::take(&folder.path().join("lock"), Duration::ZERO).unwrap();
        let commit = |number: usize| CommitId::parse(&format!("{number:040}")).unwrap();
        let add = |numbers: std::ops::Range<usize>| {
            let mut shards = Shards::open(folder.path());
            numbers.for_each(|number| shards.add("ab12", &commit(number).to_string()));
            shards.save(None, &lock).unwrap();
        };
        let latest = || Shards::open(folder.path()).find("ab12", 2);
        let file = folder.path().join("ab");

        add(1..3);
        assert!(!file.exists());
        assert_eq!(latest(), Some(vec![commit(2), commit(1)]));
        add(3..10_000);
        add(10_000..10_001);
        assert_eq!(latest(), Some(vec![commit(10_000), commit(9_999)]));
        let all = || Shards::open(folder.path()).find("ab12", usize::MAX);
        assert_eq!(all(), Some((1..10_001).rev().map(commit).collect()));

        let mut bytes = fs::read(&file).unwrap();
        bytes[10] ^= 1;
        fs::write(&file, bytes).unwrap();
        assert_eq!(latest(), Some(vec![commit(10_000), commit(9_999)]));
        assert_eq!(all(), None);
        fs::write(file, "damaged").unwrap();
        assert_eq!(latest(), None);
    }
}
