//! Writes the `fixup!` commits and moves the branch to them. It records the move, so that it can be
//! undone.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::fold::{self, Step};
use super::hunks::{Outcome, Staged, sort_hunks};
use crate::error::{Error, Result};
use crate::git::{Commit, CommitId, Repo};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;
use crate::workflow::fixup_targets::Stack;

const LAST_RUN: &str = "absorb.json";

pub struct Options {
    pub base: Option<CommitId>,
    pub force: bool,
    pub dry_run: bool,
    pub and_rebase: bool,
}

#[derive(Serialize, Deserialize)]
struct Run {
    branch: Option<String>,
    before: CommitId,
    after: CommitId,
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

/// Plans one `fixup!` commit for each target, the oldest target first.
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
