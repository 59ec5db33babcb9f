//! Whether the code that made an assumption is still there, and where.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use bstr::ByteSlice;

use crate::code::outline::{Outline, occurrences, words};
use crate::code::regions::{FILE, HUNK};
use crate::code::syntax::short_name;
use crate::git::{Change, CommitId, Hunk, MAX_FILE_BYTES, ObjectId, Repo, Status};
use crate::note::Region;
use crate::read::source::working_text;
use crate::read::written::{patch_of, written};

/// How many changed files are searched for code that has moved.
const SEARCHED: usize = 200;
/// The percent of its words that code must keep to count as still there: as an edit to a
/// definition, as lines outside any, and as a definition with another name.
const KEPT_OF_EDIT: usize = 34;
const KEPT_OF_HUNK: usize = 50;
const KEPT_OF_RENAMED: usize = 80;

/// A tree, or the working tree over it.
pub struct Version<'r> {
    repo: &'r Repo,
    tree: ObjectId,
    is_working: bool,
    outlines: RefCell<HashMap<String, Option<Rc<Outline>>>>,
}

impl<'r> Version<'r> {
    pub fn new(repo: &'r Repo, tree: ObjectId, is_working: bool) -> Self {
        Self {
            repo,
            tree,
            is_working,
            outlines: RefCell::default(),
        }
    }

    pub fn outline(&self, path: &str) -> Option<Rc<Outline>> {
        let load = || {
            // Paths come from notes, so only a plain relative one is looked for on disk.
            let is_plain = std::path::Path::new(path)
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_)));
            let on_disk = self
                .repo
                .work_tree()
                .filter(|_| self.is_working && is_plain)
                .map(|top| working_text(&top.join(path)));
            match on_disk {
                Some(Ok(Some(text))) if text.len() as u64 <= MAX_FILE_BYTES => {
                    Some(Outline::new(path, text))
                }
                Some(Ok(None)) if !self.repo.is_sparse() => None,
                _ => Outline::in_tree(self.repo, self.tree, path),
            }
        };
        self.outlines
            .borrow_mut()
            .entry(path.to_owned())
            .or_insert_with(|| load().map(Rc::new))
            .clone()
    }

    pub fn digest(&self, path: &str, anchor: Option<&str>) -> Option<String> {
        Some(self.outline(path)?.watch(anchor)?.digest)
    }

    /// The file and definition that now hold what `commit` wrote in this region, unless that is gone.
    pub fn locate(&self, commit: CommitId, region: &Region) -> Option<(String, Option<String>)> {
        let patch = patch_of(self.repo, commit, &region.file).unwrap_or_default();
        let lines: Vec<&[u8]> = patch.new.lines().collect();
        let written = written(&patch, &lines, region);
        let is_inside = |hunk: &&Hunk| {
            hunk.new.start <= region.lines.end as usize
                && region.lines.start as usize <= hunk.new.end + 1
        };
        let old: Vec<&[u8]> = patch.old.lines().collect();
        let replaced = words(
            patch
                .hunks
                .iter()
                .filter(is_inside)
                .filter_map(|hunk| old.get(hunk.old.clone()))
                .flatten()
                .copied(),
        );
        let all = words(written.lines.iter().copied());
        // A new definition lives as long as its name; an edit, as long as some of what it brought.
        let brought: HashSet<&[u8]> = if written.is_whole && replaced.is_empty() {
            HashSet::new()
        } else {
            &all - &replaced
        };

        let name = Some(region.ast_anchor.name.as_str())
            .filter(|_| ![FILE, HUNK].contains(&region.ast_anchor.kind.as_str()));
        let keeps = |outline: &Outline, start, end, of: &HashSet<&[u8]>, percent: usize| {
            100 * words(outline.lines(start, end)).intersection(of).count() >= percent * of.len()
        };
        let find = |outline: Rc<Outline>| {
            let Some(name) = name else {
                return keeps(&outline, 1, u32::MAX, &(&all - &replaced), KEPT_OF_HUNK)
                    .then(|| (outline.path.clone(), None));
            };
            let mut same = outline
                .definitions
                .iter()
                .filter(|found| found.name == name)
                .peekable();
            let found = match same.peek() {
                Some(_) => same
                    .find(|found| keeps(&outline, found.start, found.end, &brought, KEPT_OF_EDIT)),
                None => outline.definitions.iter().rfind(|found| {
                    all.len() > 4
                        && found.kind == region.ast_anchor.kind
                        && keeps(&outline, found.start, found.end, &all, KEPT_OF_RENAMED)
                }),
            };
            found.map(|found| (outline.path.clone(), Some(found.name.clone())))
        };
        let home = self.outline(&region.file);
        let is_defined =
            |outline: &Rc<Outline>| name.is_none_or(|name| !outline.named(name).is_empty());
        if home.as_ref().is_some_and(is_defined) {
            return home.and_then(find);
        }
        home.and_then(find).or_else(|| {
            self.new_homes(commit, &region.file, name)
                .into_iter()
                .find_map(|path| find(self.outline(&path)?))
        })
    }

    /// The files, changed since `commit`, to which this file or definition may have moved.
    fn new_homes(&self, commit: CommitId, file: &str, name: Option<&str>) -> Vec<String> {
        let Ok(then) = self.repo.commit(commit).map(|commit| commit.tree) else {
            return Vec::new();
        };
        let mut changes = self
            .repo
            .changes_between(Some(then), self.tree)
            .unwrap_or_default();
        changes.sort_by_key(|change| (change.old_path != file, change.status != Status::Added));
        let has_name = |id: Option<ObjectId>, name: &str| {
            let text = id
                .and_then(|id| self.repo.blob(id, MAX_FILE_BYTES).ok()?)
                .unwrap_or_default();
            occurrences(&text, short_name(name)).next().is_some()
        };
        let was_there = |path: &str, name: &str| {
            Outline::in_tree(self.repo, then, path)
                .is_some_and(|outline| !outline.named(name).is_empty())
        };
        let is_home = |change: &Change| {
            change.old_path == file
                || name.is_some_and(|name| {
                    has_name(change.new, name) && !was_there(&change.old_path, name)
                })
        };
        let searched = changes.into_iter().take(SEARCHED);
        let mut homes: Vec<String> = searched.filter(is_home).map(|change| change.path).collect();
        let edited = self
            .is_working
            .then(|| self.repo.uncommitted_files().ok())
            .flatten();
        for (old, new) in edited.into_iter().flatten().take(SEARCHED) {
            let has_gained = |name| {
                self.outline(&new)
                    .is_some_and(|outline| !outline.named(name).is_empty())
                    && !was_there(&old, name)
            };
            if old == file || homes.contains(&old) || name.is_some_and(has_gained) {
                homes.push(new);
            }
        }
        homes
    }
}
