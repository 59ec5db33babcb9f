//! The files of one tree, found by the end of their path and parsed once.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use bstr::ByteSlice;

use super::paths::{Standing, file_name};
use crate::code::outline::{Outline, segments};
use crate::code::syntax::Definition;
use crate::code::tokens::{Document, Watched};
use crate::error::Result;
use crate::git::{MAX_FILE_BYTES, ObjectId, Repo};

/// A generator says that it wrote a file within this many bytes of its start.
const HEADER_BYTES: usize = 500;
/// The tokens of at most this much text are kept at once.
const MAX_TOKENIZED_BYTES: usize = 1 << 20;

pub enum Content {
    Blob(ObjectId),
    /// The text of a file that is not committed yet.
    Text(Vec<u8>),
}

/// A file with its targets. It does not keep their tokens, which are many times its size.
pub struct ParsedFile {
    pub path: String,
    /// The text, for reading lines.
    pub source: Outline,
    pub targets: Vec<Definition>,
    pub standing: Standing,
    /// The positions in `targets`, by the last segment of their names.
    by_name: HashMap<String, Vec<usize>>,
}

impl ParsedFile {
    fn new(path: &str, source: Outline, document: &Document) -> Self {
        let targets = document.targets().iter().filter(|it| it.kind != "impl");
        let targets: Vec<Definition> = targets.cloned().collect();
        let mut by_name: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, target) in targets.iter().enumerate() {
            if let Some(name) = segments(&target.name).next_back() {
                by_name.entry(name.to_owned()).or_default().push(index);
            }
        }
        let header = source.text.get(..HEADER_BYTES).unwrap_or(&source.text);
        let is_generated = header.contains_str("DO NOT EDIT") || header.contains_str("@generated");
        let standing = match is_generated {
            true => Standing::Copied,
            false => Standing::of(path),
        };
        Self {
            path: path.to_owned(),
            source,
            targets,
            standing,
            by_name,
        }
    }

    /// The targets whose name ends with this segment.
    pub fn ending_with(&self, segment: &str) -> impl Iterator<Item = &Definition> {
        let indexes = self.by_name.get(segment).into_iter().flatten();
        indexes.filter_map(|index| self.targets.get(*index))
    }
}

pub struct Files<'r> {
    pub repo: &'r Repo,
    pub tree: Option<ObjectId>,
    pub contents: BTreeMap<String, Content>,
    by_file_name: HashMap<String, Vec<String>>,
    parsed: RefCell<HashMap<String, Rc<ParsedFile>>>,
    /// The path, size and tokens of the files that were parsed last.
    documents: RefCell<VecDeque<(String, usize, Rc<Document>)>>,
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
            documents: RefCell::default(),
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
        // An outline without a path is decoded and split into lines, but not parsed.
        let source = Outline::new("", self.text(path)?);
        let document = self.document(path, &source.text);
        let parsed = Rc::new(ParsedFile::new(path, source, &document));
        self.parsed
            .borrow_mut()
            .insert(path.to_owned(), Rc::clone(&parsed));
        Ok(parsed)
    }

    /// What watching this anchor sees. It is `None` when the file has no such target.
    pub fn watch(&self, file: &ParsedFile, anchor: Option<&str>) -> Option<Watched> {
        self.document(&file.path, &file.source.text).watch(anchor)
    }

    /// The tokens of a file. Those of the last few files are kept.
    fn document(&self, path: &str, text: &[u8]) -> Rc<Document> {
        let mut recent = self.documents.borrow_mut();
        if let Some((.., known)) = recent.iter().find(|(known, ..)| known == path) {
            return Rc::clone(known);
        }
        let mut bytes = text.len() + recent.iter().map(|(_, size, _)| size).sum::<usize>();
        while bytes > MAX_TOKENIZED_BYTES
            && let Some((_, size, _)) = recent.pop_front()
        {
            bytes -= size;
        }
        let document = Rc::new(Document::new(path, text));
        recent.push_back((path.to_owned(), text.len(), Rc::clone(&document)));
        document
    }
}
