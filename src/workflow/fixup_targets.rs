//! Finds the commit of the current branch that each changed hunk corrects.
//!
//! A hunk is a fixup of a commit if that commit alone last changed its lines. [`Stack`] holds the
//! branch's commits, and blames lines by diffing them in memory.

use std::collections::HashSet;
use std::hash::Hash;

use bstr::ByteSlice;
use serde::Serialize;

use crate::error::Result;
use crate::git::{Commit, CommitId, Hunk, MAX_FILE_BYTES, ObjectId, Patch, Repo};
use crate::note::Lines;

const MAX_COMMITS: usize = 200;

/// The commits that the current branch adds to its base.
pub struct Stack<'r> {
    repo: &'r Repo,
    /// The commits, newest first, back to the base or to a merge.
    pub commits: Vec<Commit>,
    /// The merge at which `commits` end, where the branch goes on beyond them.
    pub merge: Option<Commit>,
    /// The branch's commits on both sides of that merge.
    own: HashSet<CommitId>,
}

/// A hunk that corrects an earlier commit.
#[derive(Debug, Clone, Serialize)]
pub struct Fixup {
    pub file: String,
    pub lines: Lines,
    pub target: CommitId,
    pub subject: String,
}

impl<'r> Stack<'r> {
    pub fn new(repo: &'r Repo, head: CommitId, base: Option<CommitId>) -> Result<Self> {
        let own: HashSet<CommitId> = repo
            .walk(&[head], base.as_slice(), 2 * MAX_COMMITS)?
            .into_iter()
            .collect();
        let plain = |id: &CommitId| {
            repo.commit(*id).ok().filter(|commit| {
                own.contains(id)
                    && commit.parents.len() <= 1
                    && commit.parents.iter().all(|parent| repo.has_commit(*parent))
            })
        };
        let commits: Vec<Commit> =
            std::iter::successors(plain(&head), |commit| plain(commit.parents.first()?))
                .take(MAX_COMMITS)
                .collect();
        let below = (commits.last()).map_or(Some(head), |oldest| oldest.parents.first().copied());
        let merge = below
            .filter(|id| own.contains(id))
            .and_then(|id| repo.commit(id).ok())
            .filter(|commit| commit.parents.len() > 1);
        Ok(Self {
            repo,
            commits,
            merge,
            own,
        })
    }

    /// Returns for each line the branch's commit that last changed it, looking past the merge. The
    /// result only serves to explain, so it is empty if there is no merge or git cannot tell.
    pub fn blame_past_merge(&self, path: &str) -> Vec<Option<CommitId>> {
        let Some(merge) = &self.merge else {
            return Vec::new();
        };
        let head = self.commits.first().unwrap_or(merge).id;
        let runs = self.repo.blame(head, path.as_ref(), false, None);
        (runs.unwrap_or_default().iter())
            .flat_map(|run| vec![self.own.get(&run.commit).copied(); run.count as usize])
            .collect()
    }

    /// Returns the commits that no remote-tracking branch reaches.
    pub fn unpushed(&self) -> Result<HashSet<CommitId>> {
        let head: Vec<CommitId> = self
            .commits
            .iter()
            .take(1)
            .map(|commit| commit.id)
            .collect();
        Ok(self
            .repo
            .walk(&head, &self.repo.tips("refs/remotes/")?, 2 * MAX_COMMITS)?
            .into_iter()
            .collect())
    }

    /// Returns the fixup for each hunk of a patch against the newest commit, or `None` for a hunk
    /// that has no single target.
    pub fn fixups(&self, path: &str, patch: &Patch) -> Vec<Option<Fixup>> {
        let owners = self.blame(path, &patch.old);
        let fixup = |hunk: &Hunk| {
            let commit = self.commits.get(target(&owners, hunk)?)?;
            Some(Fixup {
                file: path.to_owned(),
                lines: lines_of(hunk),
                target: commit.id,
                subject: commit.subject().to_owned(),
            })
        };
        patch.hunks.iter().map(fixup).collect()
    }

    /// Returns for each line the index of the commit that last changed it. A branch is short, so
    /// this is faster than running git.
    fn blame(&self, path: &str, text: &[u8]) -> Vec<Option<usize>> {
        let count = text.lines().count();
        let mut owners = vec![None; count];
        // Each line that has no owner yet is paired with its position in the version at hand.
        let mut open: Vec<(usize, usize)> = (0..count).map(|line| (line, line)).collect();
        let (mut path, mut text) = (path.to_owned(), text.to_vec());
        for (index, commit) in self.commits.iter().enumerate() {
            let Some(before) = self.version_before(commit, &mut path) else {
                continue;
            };
            let old = before.map_or(Some(Vec::new()), |blob| {
                self.repo.blob(blob, MAX_FILE_BYTES).ok()?
            });
            let Some(patch) = old.and_then(|old| Patch::between(old, std::mem::take(&mut text)))
            else {
                break;
            };
            open.retain_mut(|(line, at)| {
                let last = patch
                    .hunks
                    .partition_point(|hunk| hunk.new.start <= *at)
                    .checked_sub(1)
                    .and_then(|index| patch.hunks.get(index));
                match (last, owners.get_mut(*line)) {
                    (Some(hunk), Some(owner)) if hunk.new.contains(at) => *owner = Some(index),
                    (Some(hunk), _) => *at = *at - hunk.new.end + hunk.old.end,
                    (None, _) => {}
                }
                owners.get(*line) == Some(&None)
            });
            text = patch.old;
        }
        owners
    }

    /// Returns the file's blob before the commit, and follows a rename in `path`. The result is
    /// `None` if the commit leaves the file alone, and `Some(None)` if it adds the file.
    fn version_before(&self, commit: &Commit, path: &mut String) -> Option<Option<ObjectId>> {
        let parent = commit
            .parents
            .first()
            .and_then(|parent| self.repo.commit(*parent).ok());
        let (old, new) = (
            parent.and_then(|parent| self.repo.entry(parent.tree, &path)),
            self.repo.entry(commit.tree, &path),
        );
        if old.is_some() || new.is_none() {
            return (old != new).then_some(old);
        }
        let change = self
            .repo
            .changes(commit)
            .ok()??
            .into_iter()
            .find(|change| change.path == *path)?;
        *path = change.old_path;
        Some(change.old)
    }
}

/// Chooses a hunk's target. Changed lines must all come from one commit. Added lines go to the
/// commit that owns the lines beside them, if there is only one.
pub fn target<T: Copy + Eq + Hash>(owners: &[Option<T>], hunk: &Hunk) -> Option<T> {
    let candidates: HashSet<Option<T>> = if hunk.old.is_empty() {
        let beside = hunk.old.start.saturating_sub(1)..=hunk.old.start;
        beside
            .filter_map(|line| *owners.get(line)?)
            .map(Some)
            .collect()
    } else {
        owners.get(hunk.old.clone())?.iter().copied().collect()
    };
    match Vec::from_iter(candidates)[..] {
        [only] => only,
        _ => None,
    }
}

/// Returns a hunk's new lines, or for a removal the line before the gap.
pub fn lines_of(hunk: &Hunk) -> Lines {
    let end = hunk.new.end.max(1) as u32;
    Lines::new((hunk.new.start as u32 + 1).min(end), end)
}
