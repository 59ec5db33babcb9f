//! Reads a folder: the reasons of the last commits in it, and the code that relies on its files.
//!
//! Following every line of every file would take too long, so a commit counts for as long as a
//! file that it changed is still there. Recent commits, and those that stay in the folder, rank first.

use std::collections::BTreeSet;
use std::path::Path;

use super::history::Role;
use super::pull_request::Links;
use super::reader::Reader;
use super::reading::{Reading, Scope};
use crate::error::{Error, Result};

/// How far back a folder's history is read.
const MAX_COMMITS: usize = 500;
const MAX_FILES_PER_COMMIT: usize = 10_000;
/// A commit counts half as much once this many later ones have changed the folder.
const HALF_WEIGHT_AFTER: f64 = 20.0;

impl Reader<'_> {
    /// The entries are in no order yet.
    pub fn read_folder(&self, folder: &Path, in_revision: bool) -> Result<Reading> {
        let (repo, links) = (self.repo, Links::new(self.repo, &self.view.env));
        let tree = repo.commit(self.tip)?.tree;
        let mut entries = Vec::new();
        for (age, commit) in (0..).zip(repo.commits_in(self.tip, folder, MAX_COMMITS)?) {
            let changed = repo
                .changed_files(commit, MAX_FILES_PER_COMMIT)?
                .into_iter();
            let files: BTreeSet<String> = changed
                .filter(|it| it.path.starts_with(folder) && repo.entry(tree, &it.path).is_some())
                .map(|it| it.path.to_string_lossy().into_owned())
                .collect();
            let mut facts = self.facts_of(commit, None)?;
            facts.count_files(self.repo, commit)?;
            if let Some(fault) = &facts.fault {
                self.view.warn(Error::new(fault));
            }
            if files.is_empty() {
                continue;
            }
            let mut entry = facts.into_entry(commit, &links);
            (entry.contexts).retain(|it| it.files.is_empty() || !it.files.is_disjoint(&files));
            entry.regions.retain(|region| files.contains(&region.file));
            entry.standing.role = Some(Role::Wrote);
            entry.standing.weight = files.len() as f64 / (1.0 + f64::from(age) / HALF_WEIGHT_AFTER);
            entry.files = Vec::from_iter(files);
            entries.push(entry);
        }
        entries.extend(self.added_entries_in(folder)?);
        let name = folder.to_string_lossy();
        Ok(Reading {
            file: if name.is_empty() { "." } else { &name }.to_owned(),
            entries,
            dependents: self.dependents_in(folder, !in_revision)?,
            scope: Scope::Folder,
            ..Reading::default()
        })
    }
}
