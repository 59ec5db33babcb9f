//! Remembers the results of pure functions from one run to the next.
//!
//! A key must hold everything that its result depends on, such as a blob's id and a name. The file
//! has one line for each result: the key's hash, then JSON. A result is parsed only when it is
//! asked for, so those of other files and branches cost next to nothing.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;
use std::path::PathBuf;

use bstr::ByteSlice;
use foldhash::{HashMap, HashMapExt};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::sys::cache;

const KEY_DIGITS: usize = 16;
/// The results that this run did not use are dropped once the file is this many times the size of
/// those that it did, and larger than [`MIN_BYTES_TO_PRUNE`].
const MAX_GROWTH: usize = 6;
const MIN_BYTES_TO_PRUNE: usize = 2 << 20;

pub struct Memo {
    file: PathBuf,
    header: String,
    lines: RefCell<Lines>,
}

#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    by_key: HashMap<u64, Line>,
    has_news: bool,
    /// Whether new results are of no use to a later run, and so no reason to write the file.
    is_passing: bool,
}

struct Line {
    /// Where it is in the bytes, with its key and its line end.
    range: Range<usize>,
    is_used: bool,
}

impl Memo {
    /// `conditions` is one line that says what all results depend on. They are void when it changes.
    pub fn load(file: PathBuf, conditions: &str) -> Self {
        let header = format!("{conditions}\n");
        let bytes = cache::read(&file).filter(|bytes| bytes.starts_with(header.as_bytes()));
        let bytes = bytes.unwrap_or_else(|| header.clone().into_bytes());
        let mut by_key = HashMap::with_capacity(memchr::memchr_iter(b'\n', &bytes).count());
        let mut start = header.len();
        for line in bytes.lines_with_terminator().skip(1) {
            let range = start..start + line.len();
            start = range.end;
            let digits = line.get(..KEY_DIGITS).and_then(|key| key.to_str().ok());
            if let Some(key) = digits.and_then(|key| u64::from_str_radix(key, 16).ok()) {
                let is_used = false;
                by_key.insert(key, Line { range, is_used });
            }
        }
        let lines = RefCell::new(Lines {
            bytes,
            by_key,
            ..Lines::default()
        });
        Self {
            file,
            header,
            lines,
        }
    }

    /// The remembered result, or else that of `compute`. A failure is not remembered.
    pub fn get_or<T: Serialize + DeserializeOwned>(
        &self,
        key: impl Hash,
        compute: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = self.get(&key) {
            return Ok(known);
        }
        compute().inspect(|result| self.put(&key, result))
    }

    pub fn has(&self, key: impl Hash) -> bool {
        self.lines.borrow().by_key.contains_key(&cache::key(key))
    }

    pub fn get<T: DeserializeOwned>(&self, key: impl Hash) -> Option<T> {
        let Lines { bytes, by_key, .. } = &mut *self.lines.borrow_mut();
        let line = by_key.get_mut(&cache::key(key))?;
        line.is_used = true;
        serde_json::from_slice(bytes.get(line.range.start + KEY_DIGITS..line.range.end)?).ok()
    }

    pub fn put(&self, key: impl Hash, result: &impl Serialize) {
        let Ok(json) = serde_json::to_string(result) else {
            return;
        };
        let (key, lines) = (cache::key(key), &mut *self.lines.borrow_mut());
        let start = lines.bytes.len();
        (lines.bytes).extend(format!("{key:0KEY_DIGITS$x}{json}\n").as_bytes());
        let (range, is_used) = (start..lines.bytes.len(), true);
        lines.by_key.insert(key, Line { range, is_used });
        lines.has_news |= !lines.is_passing;
    }

    /// Says that the results from here on may depend on text that the next keystroke replaces.
    pub fn expect_passing_results(&self) {
        self.lines.borrow_mut().is_passing = true;
    }

    pub fn clear(&self) {
        self.lines.replace(Lines {
            bytes: self.header.clone().into_bytes(),
            has_news: true,
            ..Lines::default()
        });
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        let mut lines = self.lines.take();
        if !lines.has_news {
            return;
        }
        let used = || lines.by_key.values().filter(|line| line.is_used);
        let used_bytes: usize = used().map(|line| line.range.len()).sum();
        if lines.bytes.len() > MIN_BYTES_TO_PRUNE.max(MAX_GROWTH * used_bytes) {
            let kept = used().filter_map(|line| lines.bytes.get(line.range.clone()));
            lines.bytes = bstr::concat([self.header.as_bytes()].into_iter().chain(kept));
        }
        cache::write(&self.file, lines.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Error;

    #[test]
    fn results_last_while_the_conditions_hold_and_failures_do_not() {
        let folder = tempfile::tempdir().unwrap();
        let open = |conditions| Memo::load(folder.path().join("memo"), conditions);
        let memo = open("1");
        assert_eq!(memo.get_or("a", || Ok("x\ny".to_owned())).unwrap(), "x\ny");
        assert!(memo.get_or::<u8>("b", || Err(Error::new("no"))).is_err());
        drop(memo);
        assert_eq!(open("1").get::<String>("a").unwrap(), "x\ny");
        assert_eq!(open("1").get::<u8>("b"), None);
        assert_eq!(open("2").get::<String>("a"), None);
    }

    #[test]
    fn unused_results_go_once_they_are_most_of_a_large_file() {
        let folder = tempfile::tempdir().unwrap();
        let open = || Memo::load(folder.path().join("memo"), "1");
        open().put("old", &"x".repeat(MIN_BYTES_TO_PRUNE));
        assert!(open().get::<String>("old").is_some());
        open().put("new", &1);
        assert_eq!(open().get::<String>("old"), None);
        assert_eq!(open().get("new"), Some(1));
    }
}
