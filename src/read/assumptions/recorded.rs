//! The recorded assumptions that rest on a file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use bstr::ByteSlice;

use super::locate::Version;
use super::report::{Dependent, Target};
use crate::code::outline::{Outline, assignment};
use crate::code::syntax::short_name;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Assumption, Region, Source};
use crate::read::reader::Reader;
use crate::read::source::SourceFile;
use crate::store::index::Key;

/// An assumption as a note has it.
pub struct Recorded {
    pub dependency: Assumption,
    commit: CommitId,
    summary: String,
    regions: Vec<Region>,
}

impl Dependent {
    /// Whether one of these lines sets the thing relied on, as a constructor does.
    pub fn is_set_in(&self, source: &SourceFile, is_wanted: impl Fn(&u32) -> bool) -> bool {
        let name = short_name(self.on.anchor.as_deref().unwrap_or_default());
        (1..)
            .zip(source.text.lines())
            .any(|(number, line)| is_wanted(&number) && assignment(line, name).is_some())
    }
}

impl Reader<'_> {
    /// `paths` are the files that the file's lines have lived in.
    pub fn dependents_of(
        &self,
        source: &SourceFile,
        paths: &BTreeSet<String>,
    ) -> Result<Vec<Dependent>> {
        let paths: BTreeSet<&str> = paths
            .iter()
            .chain([&source.path])
            .map(String::as_str)
            .collect();
        let now = Version::new(
            self.repo,
            self.repo.commit(self.tip)?.tree,
            source.is_working,
        );
        let recorded = self.recorded(
            paths.iter().map(|path| Key::ReliesOnFile(path)),
            |dependency| paths.contains(dependency.file.as_str()),
        );
        let is_here = |found: &Recorded| {
            found.dependency.file == source.path || has_moved(&found.dependency, &source.path, &now)
        };
        Ok(recorded
            .into_iter()
            .filter(is_here)
            .filter_map(|found| self.dependent(&found, &source.path, &now))
            .collect())
    }

    /// The dependents of the files in a folder.
    pub fn dependents_in(&self, folder: &Path, is_working: bool) -> Result<Vec<Dependent>> {
        let now = Version::new(self.repo, self.repo.commit(self.tip)?.tree, is_working);
        let is_inside = |assumption: &Assumption| Path::new(&assumption.file).starts_with(folder);
        let recorded = self.recorded([Key::AnyAssumption].into_iter(), is_inside);
        let dependent = |found: &Recorded| self.dependent(found, &found.dependency.file, &now);
        Ok(recorded.iter().filter_map(dependent).collect())
    }

    /// The assumptions in this history that the keys lead to, each once.
    pub fn recorded<'k>(
        &self,
        keys: impl Iterator<Item = Key<'k>>,
        wanted: impl Fn(&Assumption) -> bool,
    ) -> Vec<Recorded> {
        let commits: BTreeSet<CommitId> = keys
            .flat_map(|key| self.index.find(key, usize::MAX))
            .collect();
        let mut found: BTreeMap<(String, CommitId), Recorded> = BTreeMap::new();
        for (commit, note) in commits
            .into_iter()
            .filter_map(|commit| Some((commit, self.note_in_history(commit)?)))
        {
            for region in &note.regions {
                for dependency in region
                    .semantic_dependencies
                    .iter()
                    .filter(|dependency| wanted(dependency))
                {
                    let new = || Recorded {
                        dependency: dependency.clone(),
                        commit,
                        summary: note.title().to_owned(),
                        regions: Vec::new(),
                    };
                    found
                        .entry((dependency.id(), commit))
                        .or_insert_with(new)
                        .regions
                        .push(region.clone());
                }
            }
        }
        let mut found: Vec<Recorded> = found.into_values().collect();
        found.dedup_by(|a, b| a.dependency.id() == b.dependency.id());
        found
    }

    /// The assumption as it stands, with its target now in `path`; `None` when the code that made it is gone.
    pub fn dependent(
        &self,
        recorded: &Recorded,
        path: &str,
        now: &Version<'_>,
    ) -> Option<Dependent> {
        let dependency = &recorded.dependency;
        let (file, anchor) = recorded
            .regions
            .iter()
            .find_map(|region| now.locate(recorded.commit, region))?;
        Some(Dependent {
            id: dependency.id(),
            commit: recorded.commit,
            summary: recorded.summary.clone(),
            file,
            anchor,
            on: Target {
                file: path.to_owned(),
                anchor: dependency.anchor.clone(),
                lines: None,
            },
            lines: None,
            author: (self.repo.commit(recorded.commit).ok()?).author_name,
            reason: None,
            change: None,
            before: None,
            after: None,
            changed_by: None,
            nature: dependency.nature.clone(),
            source: if dependency.context.is_some() {
                Source::Author
            } else {
                Source::Inferred
            },
            stale: !self.is_accepted(
                recorded,
                path,
                now.digest(path, dependency.anchor.as_deref()),
            ),
        })
    }

    /// Whether the target is as it was when the assumption was recorded, or when a commit acknowledged it.
    fn is_accepted(&self, recorded: &Recorded, path: &str, digest: Option<String>) -> bool {
        let (dependency, id) = (&recorded.dependency, recorded.dependency.id());
        let digest_at = |commit: CommitId| {
            let tree = self.repo.commit(commit).ok()?.tree;
            [path, &dependency.file].into_iter().find_map(|path| {
                Some(
                    Outline::in_tree(self.repo, tree, path)?
                        .watch(dependency.anchor.as_deref())?
                        .digest,
                )
            })
        };
        let acknowledges = |commit: &CommitId| {
            self.note_in_history(*commit)
                .is_some_and(|note| note.acknowledged.contains(&id))
        };
        digest
            == dependency
                .digest
                .clone()
                .or_else(|| digest_at(recorded.commit))
            || self
                .index
                .find(Key::Acknowledges(&id), usize::MAX)
                .into_iter()
                .filter(acknowledges)
                .any(|commit| digest_at(commit) == digest)
    }
}

/// Whether the thing relied on has left the file it was recorded in, and `path` has it.
pub fn has_moved(dependency: &Assumption, path: &str, version: &Version<'_>) -> bool {
    let anchor = dependency.anchor.as_deref();
    version.digest(&dependency.file, anchor).is_none() && version.digest(path, anchor).is_some()
}
