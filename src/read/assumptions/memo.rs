//! Remembers the results of pure functions from one run to the next.
//!
//! A key must hold everything that its result depends on, such as a blob's id and a name. After a
//! line with the conditions, the file has one entry for each result: the key's hash and the
//! result's bytes. A result is decoded only when it is asked for, so those of other files and
//! branches cost next to nothing.
//!
//! The format is postcard, since one `read` can ask for thousands of results. It stores no names of
//! fields, so a result's type must not skip or flatten any.

use std::cell::RefCell;
use std::hash::Hash;
use std::ops::Range;
use std::path::PathBuf;

use foldhash::HashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Result;
use crate::sys::cache;

/// The results that this run did not use are dropped once the file is this many times the size of
/// those that it did, and larger than [`MIN_BYTES_TO_PRUNE`].
const MAX_GROWTH: usize = 6;
const MIN_BYTES_TO_PRUNE: usize = 1 << 20;

pub struct Memo {
    file: PathBuf,
    header: String,
    entries: RefCell<Entries>,
}

#[derive(Default)]
struct Entries {
    bytes: Vec<u8>,
    by_key: HashMap<u64, Entry>,
    has_news: bool,
    /// Whether new results are of no use to a later run, and so no reason to write the file.
    is_passing: bool,
}

struct Entry {
    /// Where it is in the bytes, with its key.
    range: Range<usize>,
    is_used: bool,
}

/// An entry as the file holds it: the key's hash, and the encoded result.
type Stored<'a> = (u64, &'a [u8]);

impl Memo {
    /// `conditions` is one line that says what all results depend on. They are void when it changes.
    pub fn load(file: PathBuf, conditions: &str) -> Self {
        let header = format!("{conditions}\n");
        let bytes = cache::read(&file).filter(|bytes| bytes.starts_with(header.as_bytes()));
        let bytes = bytes.unwrap_or_else(|| header.clone().into_bytes());
        let (mut found, mut start) = (Vec::new(), header.len());
        while let Ok(((key, _), rest)) = postcard::take_from_bytes::<Stored<'_>>(&bytes[start..]) {
            let (range, is_used) = (start..bytes.len() - rest.len(), false);
            start = range.end;
            found.push((key, Entry { range, is_used }));
        }
        let entries = RefCell::new(Entries {
            bytes,
            by_key: HashMap::from_iter(found),
            ..Entries::default()
        });
        Self {
            file,
            header,
            entries,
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
        self.entries.borrow().by_key.contains_key(&cache::key(key))
    }

    pub fn get<T: DeserializeOwned>(&self, key: impl Hash) -> Option<T> {
        let Entries { bytes, by_key, .. } = &mut *self.entries.borrow_mut();
        let entry = by_key.get_mut(&cache::key(key))?;
        entry.is_used = true;
        let (_, result): Stored<'_> = postcard::from_bytes(bytes.get(entry.range.clone())?).ok()?;
        postcard::from_bytes(result).ok()
    }

    pub fn put(&self, key: impl Hash, result: &impl Serialize) {
        let key = cache::key(key);
        let with_key = |result: Vec<u8>| postcard::to_allocvec::<Stored<'_>>(&(key, &result));
        let Ok(stored) = postcard::to_allocvec(result).and_then(with_key) else {
            return;
        };
        let entries = &mut *self.entries.borrow_mut();
        let start = entries.bytes.len();
        entries.bytes.extend(stored);
        let (range, is_used) = (start..entries.bytes.len(), true);
        entries.by_key.insert(key, Entry { range, is_used });
        entries.has_news |= !entries.is_passing;
    }

    /// Says that the results from here on may depend on text that the next keystroke replaces.
    pub fn expect_passing_results(&self) {
        self.entries.borrow_mut().is_passing = true;
    }

    pub fn clear(&self) {
        self.entries.replace(Entries {
            bytes: self.header.clone().into_bytes(),
            has_news: true,
            ..Entries::default()
        });
    }
}

impl Drop for Memo {
    fn drop(&mut self) {
        let mut entries = self.entries.take();
        if !entries.has_news {
            return;
        }
        let used = || entries.by_key.values().filter(|entry| entry.is_used);
        let used_bytes: usize = used().map(|entry| entry.range.len()).sum();
        if entries.bytes.len() > MIN_BYTES_TO_PRUNE.max(MAX_GROWTH * used_bytes) {
            let kept = used().filter_map(|entry| entries.bytes.get(entry.range.clone()));
            entries.bytes = bstr::concat([self.header.as_bytes()].into_iter().chain(kept));
        }
        cache::write(&self.file, entries.bytes);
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
