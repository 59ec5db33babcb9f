//! The recorded assumptions that a change touches: the warning before the bug.

use std::collections::{BTreeMap, BTreeSet};

use super::locate::Version;
use super::recorded::has_moved;
use super::report::{AssumptionState, Changes, CheckReport, CheckRequest, Dependent};
use crate::code::syntax::short_name;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::read::reader::Reader;
use crate::read::view::View;
use crate::store::index::{Index, Key};
use crate::store::pending::Pending;

/// Each changed file's old name and new name.
pub type Files = Vec<(String, String)>;

/// The two ends of a range as a pull request has them: from the merge base to the tip. A single commit is its own change.
fn ends(repo: &Repo, range: &str) -> Result<(Option<CommitId>, CommitId)> {
    let Some((base, tip)) = range.split_once("...").or_else(|| range.split_once("..")) else {
        let tip = repo.resolve(range)?;
        return Ok((repo.commit(tip)?.parents.first().copied(), tip));
    };
    let resolve = |revision: &str| {
        repo.resolve(if revision.is_empty() {
            "HEAD"
        } else {
            revision
        })
    };
    let (base, tip) = (resolve(base)?, resolve(tip)?);
    let unrelated = || {
        Error::new(format!("the two ends of {range} share no commit"))
            .hint("in a shallow clone, fetch more history: git fetch --unshallow")
    };
    Ok((Some(repo.merge_base(base, tip).ok_or_else(unrelated)?), tip))
}

impl View<'_> {
    /// Finds the assumptions whose targets these changes touch.
    pub fn check(&self, request: &CheckRequest) -> Result<CheckReport> {
        let head = || self.repo.resolve("HEAD");
        let (base, tip) = match &request.changes {
            Changes::Range(range) => ends(self.repo, range)?,
            Changes::Commit(commit) => ends(self.repo, &commit.to_string())?,
            Changes::Branch => match self.config.fork_point(self.repo) {
                Some(base) => ends(self.repo, &format!("{base}..HEAD"))?,
                None => (Some(head()?), head()?),
            },
            Changes::Staged | Changes::Uncommitted => (Some(head()?), head()?),
        };
        let reader = Reader::new(self, tip)?;
        let mut findings = reader.touched_since(base)?;
        if !matches!(request.changes, Changes::Range(_) | Changes::Commit(_)) {
            findings.extend(self.findings_in_work(&self.repo.uncommitted_files()?)?);
        }
        let recorded = reader.recorded([Key::AnyAssumption].into_iter(), |_| true);
        Ok(CheckReport {
            findings,
            waived: Vec::new(),
            watched: recorded.len(),
            has_notes: reader.notes.tip().is_some(),
            base,
            tip,
        })
    }

    /// Every assumption in force at a revision, or with none in the working tree.
    pub fn assumptions(&self, rev: Option<&str>) -> Result<Vec<AssumptionState>> {
        let reader = Reader::new(self, self.repo.resolve(rev.unwrap_or("HEAD"))?)?;
        let dependents = reader.dependents_in("".as_ref(), rev.is_none())?;
        let state = |dependent: Dependent| match dependent.stale {
            true => AssumptionState::Changed(dependent),
            false => AssumptionState::Unchanged(dependent),
        };
        Ok(dependents.into_iter().map(state).collect())
    }

    /// The files in which a change after this commit can be a finding.
    pub fn watched_files(&self, commit: CommitId) -> Result<BTreeSet<String>> {
        let dependents = Reader::new(self, commit)?.dependents_in("".as_ref(), false)?;
        Ok(dependents.into_iter().map(|it| it.on.file).collect())
    }

    /// The findings of a range of commits, and its last commit.
    pub fn findings_in(&self, range: &str) -> Result<(Vec<Dependent>, CommitId)> {
        let (base, tip) = ends(self.repo, range)?;
        Ok((Reader::new(self, tip)?.touched_since(base)?, tip))
    }

    /// The findings of the working tree's changes to these files, apart from those that the
    /// pending context acknowledges.
    pub fn findings_in_work(&self, files: &Files) -> Result<Vec<Dependent>> {
        let pending = Pending::new(self.repo).peek().ok().flatten();
        let reader = Reader::new(self, self.repo.resolve("HEAD")?)?;
        reader.touched_by_work(files, &pending.unwrap_or_default().acknowledged)
    }

    /// Whether any note, on any branch, records an assumption with this id.
    pub fn knows_assumption(&self, id: &str) -> Result<bool> {
        let index = Index::open(self.repo, self.store(), &self.notes()?)?;
        Ok(!index.find(Key::Assumption(id), 1).is_empty())
    }
}

impl Reader<'_> {
    /// What the working tree's changes to these files touch, except the ids in `acknowledged`.
    fn touched_by_work(&self, files: &Files, acknowledged: &[String]) -> Result<Vec<Dependent>> {
        let tree = self.repo.commit(self.tip)?.tree;
        let mut touched = self.touched(
            files,
            &Version::new(self.repo, tree, false),
            &Version::new(self.repo, tree, true),
        );
        touched.retain(|dependent| !acknowledged.contains(&dependent.id));
        Ok(touched)
    }

    /// What the commits from `base` to the tip touch.
    fn touched_since(&self, base: Option<CommitId>) -> Result<Vec<Dependent>> {
        let Some(base) = base else {
            return Ok(Vec::new());
        };
        let (old, new) = (
            self.repo.commit(base)?.tree,
            self.repo.commit(self.tip)?.tree,
        );
        let files = self
            .repo
            .changes_between(Some(old), new)?
            .into_iter()
            .map(|change| (change.old_path, change.path))
            .collect();
        Ok(self.touched(
            &files,
            &Version::new(self.repo, old, false),
            &Version::new(self.repo, new, false),
        ))
    }

    fn touched(&self, files: &Files, before: &Version<'_>, after: &Version<'_>) -> Vec<Dependent> {
        if self.index.find(Key::AnyAssumption, 1).is_empty() {
            return Vec::new();
        }
        let mut touched = BTreeMap::new();
        for (old, new) in files {
            // By name too, since the definition may have come here from the file that was recorded.
            let outline = before.outline(old);
            let names: BTreeSet<&str> = outline
                .iter()
                .flat_map(|outline| &outline.definitions)
                .map(|found| short_name(&found.name))
                .collect();
            let keys = names
                .into_iter()
                .map(Key::ReliesOnName)
                .chain([Key::ReliesOnFile(old), Key::ReliesOnFile(new)]);
            let is_here = |dependency: &crate::note::Assumption| {
                [old, new].contains(&&dependency.file) || has_moved(dependency, old, before)
            };
            for recorded in self.recorded(keys, is_here) {
                let anchor = recorded.dependency.anchor.as_deref();
                let was = before.digest(old, anchor);
                let is_intact = |path: &String| after.digest(path, anchor) == was;
                let has_only_moved = || {
                    was.is_some()
                        && after.digest(new, anchor).is_none()
                        && files.iter().any(|(_, path)| is_intact(path))
                };
                if !is_intact(new) && !has_only_moved() {
                    touched.extend(
                        self.dependent(&recorded, new, after)
                            .filter(|dependent| dependent.stale)
                            .map(|dependent| (dependent.id.clone(), dependent)),
                    );
                }
            }
        }
        let mut touched: Vec<Dependent> = touched.into_values().collect();
        touched.sort_by(|a, b| (&a.on.file, &a.on.anchor).cmp(&(&b.on.file, &b.on.anchor)));
        touched
    }
}
