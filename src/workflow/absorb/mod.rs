//! Turning staged hunks into fixups of the commits that they correct.
//!
//! Commits are built in the object store and the branch moves once, at the end. The index and
//! the working tree are never written, so what is not absorbed simply stays as it was.

mod fold;

use std::cell::OnceCell;
use std::collections::HashSet;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::fixup_targets::{Fixup, Stack, lines_of, target};
use crate::error::{Error, Result};
use crate::git::{Commit, CommitId, Hunk, Patch, Repo, Status};
use crate::note::Lines;
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;
use fold::Step;

const LAST_RUN: &str = "absorb.json";

pub struct Options {
    pub base: Option<CommitId>,
    pub force: bool,
    pub dry_run: bool,
    pub and_rebase: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub fixups: Vec<Fixup>,
    /// What stays staged.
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

#[derive(Serialize, Deserialize)]
struct Run {
    branch: Option<String>,
    before: CommitId,
    after: CommitId,
}

/// A staged file, with the target of each hunk.
struct Staged {
    path: String,
    patch: Patch,
    targets: Vec<Option<CommitId>>,
}

pub fn run(repo: &Repo, config: &Config, env: &Env, options: &Options) -> Result<Outcome> {
    refuse_mid_operation(repo)?;
    let head = repo.commit(repo.resolve("HEAD")?)?;
    let stack = Stack::new(
        repo,
        head.id,
        options.base.or_else(|| config.fork_point(repo)),
    )?;
    let unpushed = stack.unpushed()?;
    let may_change = |id: CommitId| options.force || unpushed.contains(&id);
    let (mut outcome, staged) = sort_hunks(repo, &head, &stack, &may_change)?;
    if outcome.fixups.is_empty() && outcome.left.is_empty() && !options.and_rebase {
        return Err(Error::new("nothing is staged")
            .hint("stage the corrections with git add, then try again"));
    }
    let fixups = plan_fixups(repo, &head, &stack, &staged)?;
    let changeable = (stack.commits.iter().rev()).filter(|commit| may_change(commit.id));
    if options.dry_run {
        if options.and_rebase {
            let steps = changeable.map(|commit| Step::of(repo, commit));
            let steps: Result<Vec<_>> = steps.chain(fixups.into_iter().map(Ok)).collect();
            fold::plan(repo, &steps?)?;
        }
        return Ok(outcome);
    }
    let mut tip = head.id;
    for fixup in fixups {
        tip = repo.new_commit(fixup.after, tip, &format!("{}\n", fixup.subject))?;
        outcome.commits.push(tip);
    }
    if options.and_rebase {
        let made = std::mem::take(&mut outcome.commits)
            .into_iter()
            .map(|id| repo.commit(id))
            .collect::<Result<Vec<_>>>()?;
        let commits: Vec<Commit> = changeable.cloned().chain(made).collect();
        (tip, outcome.folded) = fold::run(repo, config, env, &commits)?.unwrap_or((tip, 0));
    }
    if tip != head.id {
        files::write_json(
            &repo.worktree_state(LAST_RUN),
            &Run {
                branch: repo.branch(),
                before: head.id,
                after: tip,
            },
        )?;
        repo.move_head(head.id, tip, "absorb: fix up")?;
    }
    Ok(outcome)
}

/// Moves the branch back. The index has not changed, so the hunks are staged again.
pub fn undo(repo: &Repo) -> Result<CommitId> {
    refuse_mid_operation(repo)?;
    let path = repo.worktree_state(LAST_RUN);
    let head = repo.head()?;
    // A killed run leaves its record with the branch unmoved, and so does a killed undo.
    let run = files::read_json::<Run>(&path)?.filter(|run| head != Some(run.before));
    let run = run.ok_or_else(|| Error::new("there is no absorb to undo"))?;
    if head != Some(run.after) || repo.branch() != run.branch {
        let error = Error::new("the branch has moved since the last absorb");
        return Err(error.hint(format!(
            "to go back all the same, keeping your changes staged: git reset --soft {}",
            run.before.short()
        )));
    }
    repo.move_head(run.after, run.before, "absorb: undo")?;
    files::remove(&path).map(|_| run.before)
}

fn refuse_mid_operation(repo: &Repo) -> Result<()> {
    let refusal = |operation| {
        Error::new(format!("git {operation} is in progress"))
            .hint("finish it first; git ultragit workflow says how")
    };
    repo.stopped_operation().map(refusal).map_or(Ok(()), Err)
}

fn sort_hunks(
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
            repo.patch(&change)?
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

/// `owners` are those of [`Stack::blame_past_merge`].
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

/// One `fixup!` commit for each target, the oldest target first.
fn plan_fixups(
    repo: &Repo,
    head: &Commit,
    stack: &Stack<'_>,
    staged: &[Staged],
) -> Result<Vec<Step>> {
    let (mut tree, mut steps, mut done) = (head.tree, Vec::new(), HashSet::new());
    for target in stack.commits.iter().rev() {
        done.insert(target.id);
        let files = staged
            .iter()
            .filter(|file| file.targets.contains(&Some(target.id)));
        let contents: Vec<_> = files
            .map(|file| (file.path.as_str(), file.with(|id| done.contains(&id))))
            .collect();
        if !contents.is_empty() {
            let before = tree;
            tree = repo.tree_with(before, &contents)?;
            // Git finds the target by its subject, unless that is ambiguous.
            let is_clear = stack
                .commits
                .iter()
                .filter(|other| other.subject() == target.subject())
                .count()
                == 1
                && !target.subject().is_empty();
            let name = if is_clear {
                target.subject().to_owned()
            } else {
                target.id.to_string()
            };
            steps.push(Step {
                id: None,
                subject: format!("fixup! {name}"),
                before,
                after: tree,
            });
        }
    }
    Ok(steps)
}

impl Staged {
    /// The committed file with the hunks of the chosen targets applied.
    fn with(&self, is_chosen: impl Fn(CommitId) -> bool) -> Vec<u8> {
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
