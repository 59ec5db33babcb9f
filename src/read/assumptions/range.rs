//! The commits that a check covers.

use super::catalog::shallow_history;
use super::engine::BlindSpots;
use super::report::Changes;
use crate::error::{Error, Result};
use crate::git::{Commit, CommitId};
use crate::read::view::View;

pub struct Range {
    /// `None` when the range starts with the first commit.
    pub base: Option<CommitId>,
    pub tip: CommitId,
    /// The branch's own last commit, when the tip is a merge that a CI system made to test it.
    pub tested: Option<CommitId>,
}

impl Range {
    pub fn of(view: &View<'_>, changes: &Changes, blind_spots: BlindSpots) -> Result<Self> {
        let repo = view.repo;
        let resolve = |name: &str| repo.resolve(if name.is_empty() { "HEAD" } else { name });
        match changes {
            Changes::Commit(commit) => Self::of_commit(view, *commit),
            Changes::Range(range) => match range.split_once("...").or(range.split_once("..")) {
                Some((base, tip)) => {
                    let ends = resolve(base).and_then(|base| Ok((base, resolve(tip)?)));
                    let (base, tip) = ends.map_err(|error| with_depth_hint(view, error))?;
                    Self::between(view, base, tip)
                }
                None => Self::of_commit(view, repo.resolve(range)?),
            },
            Changes::Staged | Changes::Uncommitted => Ok(Self::empty(resolve("")?)),
            Changes::Branch => {
                let head = resolve("")?;
                Self::of_branch(view, head).or_else(|error| {
                    blind_spots.report(view, error)?;
                    Ok(Self::empty(head))
                })
            }
        }
    }

    fn empty(head: CommitId) -> Self {
        Self {
            base: Some(head),
            tip: head,
            tested: None,
        }
    }

    fn of_commit(view: &View<'_>, tip: CommitId) -> Result<Self> {
        let commit = view.repo.commit(tip)?;
        let base = commit.parents.first().copied();
        if base.is_some_and(|base| !view.repo.has_commit(base)) {
            return Err(shallow_history());
        }
        let tested = (commit.parents.get(1).copied()).filter(|_| is_github_test_merge(&commit));
        Ok(Self { base, tip, tested })
    }

    fn of_branch(view: &View<'_>, head: CommitId) -> Result<Self> {
        let repo = view.repo;
        if let Some(base) = view.config.base(repo) {
            return Self::between(view, base.commit, head);
        }
        let commit = repo.commit(head)?;
        if is_github_test_merge(&commit) {
            return Self::of_commit(view, head);
        }
        // The only branch that there is has no commits of its own.
        if repo.branch().is_some() && repo.branch_tips()? == [head] {
            return Ok(Self::empty(head));
        }
        let error = Error::new("cannot tell which branch this work is meant for")
            .hint("fetch that branch, or name it: git config ultragit.base BRANCH")
            .hint("or give a range: git ultragit check BASE..HEAD");
        Err(with_depth_hint(view, error))
    }

    /// The range as a pull request has it: from the merge base to the tip.
    fn between(view: &View<'_>, base: CommitId, tip: CommitId) -> Result<Self> {
        let repo = view.repo;
        let Some(base) = repo.merge_base(base, tip) else {
            let error = format!("{} and {} share no commit", base.short(), tip.short());
            return Err(with_depth_hint(
                view,
                Error::new(error).hint("check the range"),
            ));
        };
        let commit = repo.commit(tip)?;
        let (base, tested) = match commit.parents[..] {
            // The branch that it was merged into may have moved on since the base was named.
            [first, second] if is_github_test_merge(&commit) && base != tip => {
                (first, Some(second))
            }
            [first, second] if first == base && !repo.tips("refs/heads/")?.contains(&tip) => {
                (first, Some(second))
            }
            _ => (base, None),
        };
        let base = Some(base);
        Ok(Self { base, tip, tested })
    }
}

/// GitHub names its test merges `Merge TIP into BASE`, with the full ids.
fn is_github_test_merge(commit: &Commit) -> bool {
    matches!(commit.parents[..], [base, tip] if commit.subject() == format!("Merge {tip} into {base}"))
}

fn with_depth_hint(view: &View<'_>, error: Error) -> Error {
    match view.repo.shallow_boundary().is_empty() {
        true => error,
        false => error.hint("this clone is shallow; get the rest with: git fetch --unshallow"),
    }
}
