//! The files of a commit, of the index or of the working tree, all as git would store them.
//!
//! A file is known by its blob's id, also when it is not committed. So what is worked out about
//! a file holds for every version that has the same text.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::rc::Rc;

use crate::code::outline::Outline;
use crate::error::Result;
use crate::git::{CommitId, MAX_FILE_BYTES, ObjectId, Repo, UncommittedFile};
use crate::read::source::stored_text;

/// The parsed files are forgotten when their texts add up to more than this.
const MAX_PARSED_BYTES: usize = 8 << 20;
/// Code that has left its file is looked for in this many untracked files.
const MAX_UNTRACKED_FILES: usize = 1000;

/// A commit's files, perhaps with uncommitted edits over them.
pub struct Version {
    pub commit: CommitId,
    /// The blob of each edited file: `None` for a deleted one, and unset until it is read from disk.
    edits: RefCell<BTreeMap<String, OnceCell<Option<ObjectId>>>>,
    /// Whether this is the working tree, and its untracked files are not among the edits yet.
    lacks_untracked: std::cell::Cell<bool>,
}

impl Version {
    pub fn of(commit: CommitId) -> Self {
        Self {
            commit,
            edits: RefCell::default(),
            lacks_untracked: false.into(),
        }
    }

    pub fn staged(head: CommitId, files: &[UncommittedFile]) -> Self {
        let version = Self::of(head);
        for file in files.iter().filter(|file| file.is_staged) {
            version.set(&file.path, file.in_index);
        }
        version
    }

    pub fn working(head: CommitId, files: &[UncommittedFile]) -> Self {
        let version = Self::staged(head, files);
        let unstaged = files.iter().filter(|file| file.is_unstaged);
        let unread = unstaged.map(|file| (file.path.clone(), OnceCell::new()));
        version.edits.borrow_mut().extend(unread);
        version.lacks_untracked.set(true);
        version
    }

    pub fn set(&self, path: &str, blob: Option<ObjectId>) {
        self.edits.borrow_mut().insert(path.to_owned(), blob.into());
    }

    pub fn has_edits(&self) -> bool {
        !self.edits.borrow().is_empty()
    }
}

/// A file that differs between two versions. Renames are not looked for.
pub struct FileChange {
    pub path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
}

/// Reads and parses files, each once.
pub struct Files<'r> {
    repo: &'r Repo,
    committed: RefCell<HashMap<(CommitId, String), Option<ObjectId>>>,
    /// The texts of the blobs that only exist here.
    unstored: RefCell<HashMap<ObjectId, Vec<u8>>>,
    outlines: RefCell<HashMap<(ObjectId, String), Rc<Outline>>>,
    parsed_bytes: std::cell::Cell<usize>,
}

impl<'r> Files<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self {
            repo,
            committed: RefCell::default(),
            unstored: RefCell::default(),
            outlines: RefCell::default(),
            parsed_bytes: 0.into(),
        }
    }

    pub fn blob(&self, version: &Version, path: &str) -> Result<Option<ObjectId>> {
        if let Some(edit) = version.edits.borrow().get(path) {
            return match edit.get() {
                Some(blob) => Ok(*blob),
                None => self
                    .read_from_disk(path)
                    .inspect(|blob| _ = edit.set(*blob)),
            };
        }
        let key = (version.commit, path.to_owned());
        if let Some(blob) = self.committed.borrow().get(&key) {
            return Ok(*blob);
        }
        let blob = self.repo.path_version(key.0, path.as_ref())?.blob;
        self.committed.borrow_mut().insert(key, blob);
        Ok(blob)
    }

    pub fn read_from_disk(&self, path: &str) -> Result<Option<ObjectId>> {
        let (top, path) = (self.repo.require_work_tree("check")?, Path::new(path));
        match top.join(path).symlink_metadata() {
            Ok(found) if found.is_file() && found.len() > MAX_FILE_BYTES => {
                let blob = self.repo.hash_working_file(path)?;
                if self.repo.blob_size(blob).is_none() {
                    self.unstored.borrow_mut().insert(blob, stand_in(blob));
                }
                Ok(Some(blob))
            }
            Ok(found) if !found.is_file() && !found.is_symlink() => Ok(None),
            _ => {
                let text = stored_text(self.repo, top, path)?;
                text.map(|text| self.add(text)).transpose()
            }
        }
    }

    /// Makes a blob of the text, without writing to the repository.
    pub fn add(&self, text: Vec<u8>) -> Result<ObjectId> {
        let blob = self.repo.hash_blob(&text)?;
        let is_readable = text.len() as u64 <= MAX_FILE_BYTES;
        let text = if is_readable { text } else { stand_in(blob) };
        self.unstored.borrow_mut().insert(blob, text);
        Ok(blob)
    }

    pub fn text(&self, blob: ObjectId) -> Result<Vec<u8>> {
        if let Some(text) = self.unstored.borrow().get(&blob) {
            return Ok(text.clone());
        }
        let text = self.repo.fetched_blob(blob, MAX_FILE_BYTES)?;
        Ok(text.unwrap_or_else(|| stand_in(blob)))
    }

    pub fn outline(&self, path: &str, blob: ObjectId) -> Result<Rc<Outline>> {
        let key = (blob, path.to_owned());
        if let Some(outline) = self.outlines.borrow().get(&key) {
            return Ok(outline.clone());
        }
        let outline = Rc::new(Outline::new(path, self.text(blob)?));
        self.parsed_bytes.update(|bytes| bytes + outline.text.len());
        if self.parsed_bytes.get() > MAX_PARSED_BYTES {
            self.outlines.take();
            self.parsed_bytes.set(outline.text.len());
        }
        self.outlines.borrow_mut().insert(key, outline.clone());
        Ok(outline)
    }

    pub fn outline_in(&self, version: &Version, path: &str) -> Result<Option<Rc<Outline>>> {
        let blob = self.blob(version, path)?;
        blob.map(|blob| self.outline(path, blob)).transpose()
    }

    /// The files that differ between a commit and a later version.
    pub fn changes(&self, old: CommitId, new: &Version) -> Result<Vec<FileChange>> {
        if new.lacks_untracked.take() {
            // Code is often moved to a file that has not been added yet.
            let untracked = self.repo.untracked_paths()?.into_iter();
            for path in untracked.take(MAX_UNTRACKED_FILES) {
                new.edits.borrow_mut().entry(path).or_default();
            }
        }
        let committed = self.repo.files_changed_between(old, new.commit)?;
        let committed = committed.iter().map(|file| file.path.to_string_lossy());
        let mut paths: Vec<String> = committed.map(String::from).collect();
        paths.extend(new.edits.borrow().keys().cloned());
        paths.sort();
        paths.dedup();
        let mut changes = Vec::new();
        for path in paths {
            let (old, new) = (self.blob(&Version::of(old), &path)?, self.blob(new, &path)?);
            changes.extend((old != new).then_some(FileChange { path, old, new }));
        }
        Ok(changes)
    }
}

/// A file that is too large to read is compared by its id.
fn stand_in(blob: ObjectId) -> Vec<u8> {
    blob.to_string().into_bytes()
}
