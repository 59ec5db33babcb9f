//! The tree of a notes commit: a map from commit to blob.
//!
//! libgit2's own notes code never fans out and misses entries in a tree of mixed
//! depth. We read every depth, write at `aa/rest`, and remove the other depths.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsStr;
use std::path::Path;
use std::rc::Rc;

use git2::{ObjectType, Tree};

use super::notes_folder::NotesFolder;
use super::tree_edit::{self, BLOB, Changes, TREE};
use super::trees::{self, Difference};
use super::{CommitId, ObjectId, Repo};
use crate::error::Result;
use crate::sys::env::Env;

/// We write one level of folders, where git would use two past 65,000 notes. Both ends of a push
/// read every folder of the parent's tree, and a second level means a folder for each note.
const FAN_OUT: usize = 1;
/// Git itself would need billions of notes to fan out further.
const MAX_DEPTH: usize = 4;
/// How many entries the folders that are kept open may have together. Each takes about 140 bytes.
const MAX_OPEN_ENTRIES: usize = 200_000;

/// Who a notes commit is by.
pub struct Identity {
    name: String,
    email: String,
}

impl Identity {
    /// Returns our own identity, for commits that stay in the clone. The user need not have set
    /// one.
    pub fn ultragit() -> Self {
        Self {
            name: "Ultragit".to_owned(),
            email: "ultragit@localhost".to_owned(),
        }
    }

    /// Returns the committer that the user has set. One that git would guess from the machine does
    /// not count.
    pub fn of_user(repo: &Repo, env: &Env) -> Option<Self> {
        // Git counts the variable `EMAIL` as a guess, but somebody has set it.
        let no_guessing = format!("user.useConfigOnly={}", !env.is_set("EMAIL"));
        let ask = repo.git(["-c", &no_guessing, "var", "GIT_COMMITTER_IDENT"]);
        let line = ask.text().ok()?;
        let (name, rest) = line.split_once(" <")?;
        let (email, _) = rest.split_once('>')?;
        (!email.is_empty()).then(|| Self {
            name: name.to_owned(),
            email: email.to_owned(),
        })
    }
}

pub struct NotesTree<'r> {
    repo: &'r Repo,
    /// The notes commit, or `None` before the first.
    pub tip: Option<CommitId>,
    root: Option<Tree<'r>>,
    /// The folders that look-ups have opened, and how many entries they have. libgit2's own cache
    /// drops them when a long walk fills it with commits.
    open: RefCell<(HashMap<ObjectId, Rc<NotesFolder<'r>>>, usize)>,
}

impl<'r> NotesTree<'r> {
    pub fn at(repo: &'r Repo, tip: Option<CommitId>) -> Result<Self> {
        let root = tip
            .map(|tip| repo.raw.find_commit(tip.0)?.tree())
            .transpose()?;
        Ok(Self {
            repo,
            tip,
            root,
            open: RefCell::default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.root.as_ref().is_none_or(Tree::is_empty)
    }

    /// Returns the blobs stored for a commit: more than one only where git left duplicates.
    pub fn get(&self, commit: CommitId) -> Result<Vec<ObjectId>> {
        let name = commit.to_string();
        let (mut rest, mut blobs) = (name.as_str(), Vec::new());
        let mut next = self.root.as_ref().map(|root| ObjectId(root.id()));
        while let Some(id) = next {
            let current = self.folder(id)?;
            blobs.extend(current.find(rest, ObjectType::Blob));
            let Some((folder, tail)) = rest.split_at_checked(2) else {
                break;
            };
            next = current.find(folder, ObjectType::Tree);
            rest = tail;
        }
        Ok(blobs)
    }

    fn folder(&self, id: ObjectId) -> Result<Rc<NotesFolder<'r>>> {
        let (folders, entries) = &mut *self.open.borrow_mut();
        if let Some(folder) = folders.get(&id) {
            return Ok(Rc::clone(folder));
        }
        let folder = Rc::new(NotesFolder::new(self.repo.raw.find_tree(id.0)?));
        if *entries < MAX_OPEN_ENTRIES {
            *entries += folder.len();
            folders.insert(id, Rc::clone(&folder));
        }
        Ok(folder)
    }

    /// Returns the commits whose entries differ between the two trees, at the cost of the folders
    /// that differ.
    pub fn differences(&self, other: &NotesTree<'_>) -> Result<Vec<CommitId>> {
        let roots = [&self.root, &other.root].map(|root| Some(ObjectId(root.as_ref()?.id())));
        let may_hold_notes = |folder: &Path| {
            folder.iter().count() <= MAX_DEPTH && folder.iter().all(|name| name.len() == 2)
        };
        let load = |id| self.repo.stored_tree(id);
        let found = trees::differences_within(&load, roots, &may_hold_notes)?;
        let commit = |file: Difference| {
            let names = file.path.iter().map(OsStr::to_str);
            CommitId::parse(&names.collect::<Option<String>>()?)
        };
        let mut commits = Vec::from_iter(found.into_iter().filter_map(commit));
        commits.sort();
        commits.dedup();
        Ok(commits)
    }

    /// Writes a notes commit on `parents` in which these commits have these blobs, or no note.
    pub fn commit(
        &self,
        edits: &BTreeMap<CommitId, Option<ObjectId>>,
        parents: &[CommitId],
        message: &str,
        author: &Identity,
    ) -> Result<CommitId> {
        let raw = &self.repo.raw;
        let names: Vec<(String, Option<ObjectId>)> = edits
            .iter()
            .map(|(commit, blob)| (commit.to_string(), *blob))
            .collect();
        let root = match self.edit(self.root.as_ref(), &names, 0)? {
            Some(root) => root,
            None => self.repo.empty_tree()?.0,
        };
        let parents = parents
            .iter()
            .map(|id| raw.find_commit(id.0))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let author = git2::Signature::now(&author.name, &author.email)?;
        let id = raw.commit(
            None,
            &author,
            &author,
            message,
            &raw.find_tree(root)?,
            &parents.iter().collect::<Vec<_>>(),
        )?;
        Ok(self.repo.share_object(id))
    }

    /// Returns the edited tree, or `None` when it is empty. `edits` are sorted and share `depth`
    /// folders.
    fn edit(
        &self,
        tree: Option<&Tree<'_>>,
        edits: &[(String, Option<ObjectId>)],
        depth: usize,
    ) -> Result<Option<git2::Oid>> {
        fn folder(name: &str, depth: usize) -> &str {
            name.get(2 * depth..2 * depth + 2).unwrap_or_default()
        }
        let raw = &self.repo.raw;
        let mut changes = Changes::new();
        for group in edits.chunk_by(|a, b| folder(&a.0, depth) == folder(&b.0, depth)) {
            let name = group.first().map_or("", |edit| folder(&edit.0, depth));
            let below = tree
                .and_then(|tree| tree.get_name(name))
                .and_then(|entry| raw.find_tree(entry.id()).ok());
            if depth < FAN_OUT || below.is_some() {
                let id = self.edit(below.as_ref(), group, depth + 1)?;
                if id.is_some() || below.is_some() {
                    changes.insert(name.as_bytes(), id.map(|id| (TREE, id)));
                }
            }
        }
        for (name, blob) in edits {
            let rest = name.get(2 * depth..).unwrap_or_default();
            let blob = blob.filter(|_| depth == FAN_OUT);
            changes.insert(rest.as_bytes(), blob.map(|blob| (BLOB, blob.0)));
        }
        let bytes = tree_edit::edited(tree, &changes);
        (!bytes.is_empty())
            .then(|| self.repo.write_notes_folder(&bytes))
            .transpose()
    }
}
