//! Reads trees from their stored bytes, and compares them without opening the folders that are the
//! same in both.
//!
//! libgit2 parses and allocates every entry of a tree that it opens, and its diff visits every file
//! of both sides. A walk through history opens tens of thousands of trees for one entry each, and
//! that parsing was more than half of its time.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use git2::Oid;

use super::{ObjectId, Repo};
use crate::error::{Error, Result};
use crate::sys::files;

/// Git refuses deeper trees too.
const MAX_DEPTH: usize = 2048;

pub(super) struct Tree {
    bytes: Vec<u8>,
    id_length: usize,
}

/// An entry is stored as its mode in octal, a space, its name, a NUL and its id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Entry<'a> {
    mode: &'a [u8],
    pub name: &'a [u8],
    id: &'a [u8],
}

/// A file or submodule that differs between two trees, perhaps only in its mode.
pub(super) struct Difference {
    pub path: PathBuf,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
    /// Whether it is a submodule on the old side, and on the new one.
    pub is_submodule: [bool; 2],
}

/// Reads one tree. Only some callers may have git fetch it.
pub(super) type Load<'a> = &'a dyn Fn(ObjectId) -> Result<Tree>;

impl Repo {
    pub(super) fn stored_tree(&self, id: ObjectId) -> Result<Tree> {
        Ok(Tree {
            bytes: self.raw.odb()?.read(id.0)?.data().to_vec(),
            id_length: id.bytes().len(),
        })
    }

    /// Has git fetch the tree if a partial clone lacks it.
    pub(super) fn fetched_tree(&self, id: ObjectId) -> Result<Tree> {
        self.stored_tree(id).or_else(|_| {
            self.git(["cat-file", "-e", &id.to_string()]).run()?;
            self.stored_tree(id)
        })
    }
}

impl Tree {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        let mut rest = &self.bytes[..];
        std::iter::from_fn(move || {
            let space = rest.iter().position(|byte| *byte == b' ')?;
            let end = rest.find_byte(0)?;
            let (mode, name) = (&rest[..space], rest.get(space + 1..end)?);
            let id;
            (id, rest) = rest[end + 1..].split_at_checked(self.id_length)?;
            Some(Entry { mode, name, id })
        })
    }
}

impl Entry<'_> {
    pub fn id(&self) -> Result<ObjectId> {
        Ok(ObjectId(Oid::from_bytes(self.id)?))
    }

    pub fn is_folder(&self) -> bool {
        // Old tools wrote the leading zero.
        matches!(self.mode, b"40000" | b"040000")
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == b"160000"
    }

    fn order(&self, other: &Self) -> Ordering {
        sort_key(self.name, self.is_folder()).cmp(sort_key(other.name, other.is_folder()))
    }
}

/// Git sorts a folder as if its name ended with a slash.
pub(super) fn sort_key(name: &[u8], is_folder: bool) -> impl Iterator<Item = &u8> {
    name.iter().chain(is_folder.then_some(&b'/'))
}

/// Returns up to `limit` differences, in git's order. A missing tree counts as empty.
pub(super) fn differences(
    load: Load<'_>,
    trees: [Option<ObjectId>; 2],
    limit: usize,
) -> Result<Vec<Difference>> {
    compare(load, trees, &|_| true, limit)
}

/// Returns all differences, but opens only the folders that it `enters`.
pub(super) fn differences_within(
    load: Load<'_>,
    trees: [Option<ObjectId>; 2],
    enters: &dyn Fn(&Path) -> bool,
) -> Result<Vec<Difference>> {
    compare(load, trees, enters, usize::MAX)
}

fn compare(
    load: Load<'_>,
    trees: [Option<ObjectId>; 2],
    enters: &dyn Fn(&Path) -> bool,
    limit: usize,
) -> Result<Vec<Difference>> {
    let mut comparison = Comparison {
        load,
        enters,
        limit,
        found: Vec::new(),
    };
    comparison.folders(Path::new(""), trees, 0)?;
    Ok(comparison.found)
}

struct Comparison<'a> {
    load: Load<'a>,
    enters: &'a dyn Fn(&Path) -> bool,
    limit: usize,
    found: Vec<Difference>,
}

impl Comparison<'_> {
    fn folders(&mut self, folder: &Path, trees: [Option<ObjectId>; 2], depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(Error::new(format!(
                "a commit has folders more than {MAX_DEPTH} deep"
            )));
        }
        let [old, new] = trees.map(|id| id.map(self.load).transpose());
        let (old, new) = (old?, new?);
        let mut old = old.iter().flat_map(Tree::entries).peekable();
        let mut new = new.iter().flat_map(Tree::entries).peekable();
        while self.found.len() < self.limit {
            // Both lists are in order, so the lesser entry is missing from the other.
            let order = match (old.peek(), new.peek()) {
                (None, None) => break,
                (Some(was), Some(is)) if was == is => {
                    _ = (old.next(), new.next());
                    continue;
                }
                (Some(was), Some(is)) => was.order(is),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            let was = old.next_if(|_| order.is_le());
            let is = new.next_if(|_| order.is_ge());
            let Some(entry) = is.or(was) else { break };
            let path = folder.join(files::path_from_bytes(entry.name));
            let id = |entry: Option<Entry<'_>>| entry.map(|it| it.id()).transpose();
            let (old, new) = (id(was)?, id(is)?);
            if entry.is_folder() {
                if (self.enters)(&path) {
                    self.folders(&path, [old, new], depth + 1)?;
                }
            } else {
                self.found.push(Difference {
                    path,
                    old,
                    new,
                    is_submodule: [was, is].map(|it| it.is_some_and(|it| it.is_submodule())),
                });
            }
        }
        Ok(())
    }
}
