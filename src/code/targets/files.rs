//! The files of one tree, found by the end of their path and parsed at most once.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use bstr::ByteSlice;

use super::paths::{Standing, file_name};
use crate::code::outline::{Outline, segments};
use crate::code::syntax::Definition;
use crate::error::Result;
use crate::git::{MAX_FILE_BYTES, ObjectId, Repo};

/// A generator says that it wrote a file within this many bytes of its start.
const HEADER_BYTES: usize = 500;

pub enum Content {
    Blob(ObjectId),
    /// The text of a file that is not committed yet.
    Text(Vec<u8>),
}

/// A file with its targets, listed by the last segment of their names.
pub struct ParsedFile {
    pub outline: Outline,
    pub standing: Standing,
    by_name: HashMap<String, Vec<usize>>,
}

impl ParsedFile {
    fn new(outline: Outline) -> Self {
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, target) in outline.targets().iter().enumerate() {
            if let Some(name) = segments(&target.name)
                .next_back()
                .filter(|_| target.kind != "impl")
            {
                by_name.entry(name.to_owned()).or_default().push(index);
            }
        }
        let header = outline.text.get(..HEADER_BYTES).unwrap_or(&outline.text);
        let standing = match header.contains_str("DO NOT EDIT") || header.contains_str("@generated")
        {
            true => Standing::Copied,
            false => Standing::of(&outline.path),
        };
        Self {
            outline,
            standing,
            by_name,
        }
    }

    /// The targets whose name ends with this segment.
    pub fn ending_with(&self, segment: &str) -> impl Iterator<Item = &Definition> {
        let indexes = self.by_name.get(segment).into_iter().flatten();
        indexes.filter_map(|index| self.outline.targets().get(*index))
    }
}

pub struct Files<'r> {
    pub repo: &'r Repo,
    pub tree: Option<ObjectId>,
    pub contents: BTreeMap<String, Content>,
    by_file_name: HashMap<String, Vec<String>>,
    parsed: RefCell<HashMap<String, Rc<ParsedFile>>>,
}

impl<'r> Files<'r> {
    /// The files of `tree`, with `edits` laid over them. An edit with no text deletes its file.
    pub fn new(
        repo: &'r Repo,
        tree: Option<ObjectId>,
        edits: Vec<(String, Option<Vec<u8>>)>,
    ) -> Result<Self> {
        let blobs = tree
            .map(|tree| repo.files(tree))
            .transpose()?
            .unwrap_or_default();
        let mut contents: BTreeMap<String, Content> = blobs
            .into_iter()
            .map(|(path, blob)| (path, Content::Blob(blob)))
            .collect();
        for (path, text) in edits {
            match text {
                Some(text) => contents.insert(path, Content::Text(text)),
                None => contents.remove(&path),
            };
        }
        let mut by_file_name: HashMap<String, Vec<String>> = HashMap::new();
        for path in contents.keys() {
            by_file_name
                .entry(file_name(path).to_owned())
                .or_default()
                .push(path.clone());
        }
        Ok(Self {
            repo,
            tree,
            contents,
            by_file_name,
            parsed: RefCell::default(),
        })
    }

    /// The files that a written path may mean: those whose path ends with it. Failing that, it may
    /// start with the project's own name, as an import path does.
    pub fn matching(&self, written: &str) -> Vec<&str> {
        let mut written = written;
        while let Some(rest) = ["./", "../", "/"]
            .iter()
            .find_map(|it| written.strip_prefix(it))
        {
            written = rest;
        }
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let named = self
            .by_file_name
            .get(file_name(written))
            .into_iter()
            .flatten();
        let named = named.map(String::as_str);
        let found: Vec<&str> = named
            .clone()
            .filter(|path| ends_with(path, written))
            .collect();
        if found.is_empty() {
            named
                .filter(|path| path.contains('/') && ends_with(written, path))
                .collect()
        } else {
            found
        }
    }

    /// Whether some file's name ends with a dot and this extension.
    pub fn has_extension(&self, extension: &str) -> bool {
        let has_it = |name: &String| name.rsplit_once('.').is_some_and(|(_, it)| it == extension);
        self.by_file_name.keys().any(has_it)
    }

    /// The text of a file. It is empty for one that is too large to read, or not in the tree.
    pub fn text(&self, path: &str) -> Result<Vec<u8>> {
        Ok(match self.contents.get(path) {
            Some(Content::Blob(blob)) => self
                .repo
                .fetched_blob(*blob, MAX_FILE_BYTES)?
                .unwrap_or_default(),
            Some(Content::Text(text)) => text.clone(),
            None => Vec::new(),
        })
    }

    pub fn parsed(&self, path: &str) -> Result<Rc<ParsedFile>> {
        if let Some(known) = self.parsed.borrow().get(path) {
            return Ok(Rc::clone(known));
        }
        let parsed = Rc::new(ParsedFile::new(Outline::new(path, self.text(path)?)));
        self.parsed
            .borrow_mut()
            .insert(path.to_owned(), Rc::clone(&parsed));
        Ok(parsed)
    }
}
