//! Sorts the staged hunks into those that correct one commit of the branch, and those that stay
//! staged.

use std::cell::OnceCell;

use bstr::ByteSlice;
use serde::Serialize;

use crate::error::Result;
use crate::git::{Commit, CommitId, Hunk, Patch, Repo, Status};
use crate::note::Lines;
use crate::workflow::fixup_targets::{Fixup, Stack, lines_of, target};

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub fixups: Vec<Fixup>,
    /// The changes that stay staged.
    pub left: Vec<Left>,
    /// The new `fixup!` commits, unless they were folded in.
    pub commits: Vec<CommitId>,
    /// How many `fixup!` commits were folded in.
    pub folded: usize,
}

#[derive(Debug, Serialize)]
pub struct Left {
    pub file: String,
    pub lines: Option<Lines>,
    pub reason: String,
}

/// A staged file, with the target of each hunk.
pub(super) struct Staged {
    pub path: String,
    patch: Patch,
    pub targets: Vec<Option<CommitId>>,
}

pub(super) fn sort_hunks(
    repo: &Repo,
    head: &Commit,
    stack: &Stack<'_>,
    may_change: &dyn Fn(CommitId) -> bool,
) -> Result<(Outcome, Vec<Staged>)> {
    let (mut outcome, mut staged) = (Outcome::default(), Vec::new());
    for change in repo.changes_between(Some(head.tree), repo.staged_tree()?)? {
        let mut leave = |lines, reason: &str| {
            outcome.left.push(Left {
                file: change.path.clone(),
                lines,
                reason: reason.to_owned(),
            })
        };
        let patch = if change.status == Status::Modified {
            repo.patch(&change)
        } else {
            None
        };
        let Some(patch) = patch.filter(|patch| !patch.hunks.is_empty()) else {
            leave(None, "it is not an edit of lines in an existing text file");
            continue;
        };
        let (mut targets, whole_blame) = (Vec::new(), OnceCell::new());
        for (hunk, fixup) in patch.hunks.iter().zip(stack.fixups(&change.path, &patch)) {
            targets.push(
                fixup
                    .as_ref()
                    .map(|fixup| fixup.target)
                    .filter(|target| may_change(*target)),
            );
            match fixup {
                Some(fixup) if may_change(fixup.target) => outcome.fixups.push(fixup),
                Some(_) => leave(
                    Some(lines_of(hunk)),
                    "its commit is pushed; --force changes it anyway",
                ),
                None => {
                    let owners = whole_blame.get_or_init(|| stack.blame_past_merge(&change.path));
                    leave(Some(lines_of(hunk)), &why_no_target(stack, owners, hunk));
                }
            }
        }
        staged.push(Staged {
            path: change.path,
            patch,
            targets,
        });
    }
    Ok((outcome, staged))
}

/// Explains why a hunk has no target. `owners` comes from [`Stack::blame_past_merge`].
fn why_no_target(stack: &Stack<'_>, owners: &[Option<CommitId>], hunk: &Hunk) -> String {
    let owner = target(owners, hunk).filter(|id| stack.commits.iter().all(|own| own.id != *id));
    match (owner, &stack.merge) {
        (Some(owner), Some(merge)) => {
            let place = match owner == merge.id {
                true => "it comes from".to_owned(),
                false => format!("its commit, {}, is from before", owner.short()),
            };
            let (id, subject) = (merge.id.short(), merge.subject());
            format!("{place} the merge {id} ({subject}), and absorb does not rewrite merges")
        }
        _ => "no single commit of this branch is behind it".to_owned(),
    }
}

impl Staged {
    /// Returns the committed file with the hunks of the chosen targets applied.
    pub fn with(&self, is_chosen: impl Fn(CommitId) -> bool) -> Vec<u8> {
        let [old, new] = [&self.patch.old, &self.patch.new]
            .map(|text| text.lines_with_terminator().collect::<Vec<_>>());
        let (mut lines, mut next) = (Vec::<&[u8]>::new(), 0);
        for (hunk, _) in self
            .patch
            .hunks
            .iter()
            .zip(&self.targets)
            .filter(|(_, target)| target.is_some_and(&is_chosen))
        {
            lines.extend(old.get(next..hunk.old.start).unwrap_or_default());
            lines.extend(new.get(hunk.new.clone()).unwrap_or_default());
            next = hunk.old.end;
        }
        lines.extend(old.get(next..).unwrap_or_default());
        lines.concat()
    }
}
