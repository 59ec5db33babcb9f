//! Folds `fixup!` commits into their targets. It works in memory, so a conflict leaves nothing to
//! clean up.

use crate::error::{Error, Result};
use crate::git::{Commit, CommitId, ObjectId, Repo};
use crate::note::Operation;
use crate::store::config::Config;
use crate::store::queue::{Event, Job, Queue};
use crate::store::rewrite_log::Link;
use crate::sys::env::Env;

/// What folding needs to know of a commit, which in a dry run may not exist.
pub struct Step {
    pub id: Option<CommitId>,
    pub subject: String,
    /// The trees before and after its change.
    pub before: ObjectId,
    pub after: ObjectId,
}

impl Step {
    pub fn of(repo: &Repo, commit: &Commit) -> Result<Self> {
        let parent = repo.commit(commit.parents.first().copied().unwrap_or(commit.id))?;
        Ok(Self {
            id: Some(commit.id),
            subject: commit.subject().to_owned(),
            before: parent.tree,
            after: commit.tree,
        })
    }
}

/// A commit to be written again.
pub struct Folded {
    /// The indexes of its own step, and then of its fixups.
    steps: Vec<usize>,
    tree: ObjectId,
}

/// Returns the commits that folding would write, oldest first like `steps`. It fails on a conflict.
pub fn plan(repo: &Repo, steps: &[Step]) -> Result<Vec<Folded>> {
    let mut planned: Vec<Folded> = Vec::new();
    for group in group(steps)
        .into_iter()
        .skip_while(|group| group.len() == 1)
    {
        let mut tree = planned.last().map(|previous| previous.tree);
        for step in group.iter().map(|index| &steps[*index]) {
            tree = Some(tree.map_or(Ok(step.after), |onto| replay(repo, step, onto))?);
        }
        planned.extend(tree.map(|tree| Folded { steps: group, tree }));
    }
    match (planned.last(), steps.last()) {
        (Some(tip), Some(last)) if tip.tree != last.after => Err(conflict(
            "the folded commits would not add up to the same files",
        )),
        _ => Ok(planned),
    }
}

/// Folds the fixups among `commits`, which are oldest first. Returns the new tip and the number
/// folded in, or `None` if there were none.
pub fn run(
    repo: &Repo,
    config: &Config,
    env: &Env,
    commits: &[Commit],
) -> Result<Option<(CommitId, usize)>> {
    let steps = commits.iter().map(|commit| Step::of(repo, commit));
    let planned = plan(repo, &steps.collect::<Result<Vec<_>>>()?)?;
    let (mut tip, mut links) = (None, Vec::new());
    for Folded { steps, tree } in &planned {
        let pick = &commits[steps[0]];
        let copy = repo.copy_commit(pick.id, *tree, tip.or(pick.parents.first().copied()))?;
        let operation = match steps.len() {
            1 => Operation::Rebase,
            _ => Operation::Squash,
        };
        let sources = steps.iter().map(|index| commits[*index].id);
        links.extend(sources.map(|source| Link::new(source, copy, operation)));
        tip = Some(copy);
    }
    let Some(tip) = tip else {
        return Ok(None);
    };
    let folded = links.len() - planned.len();

    // Copy notes as a rebase would: first the user's own, and then ours.
    repo.copy_notes_as_rebase(links.iter().map(|link| (link.source, link.target)))?;
    if repo.read_ref(config.notes_ref())?.is_some() || !Queue::new(repo).is_empty() {
        Queue::new(repo).push(&Job::new(config, Event::Amend { links }), env)?;
        Queue::new(repo).wake_worker(env)?;
    }
    Ok(Some((tip, folded)))
}

/// Returns the index of each step that stays, followed by the indexes of its fixups.
fn group(steps: &[Step]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let name = step.subject.strip_prefix("fixup! ");
        let is_named = |other: &usize| {
            let Step { id, subject, .. } = &steps[*other];
            name.is_some_and(|name| {
                subject == name
                    || name.len() >= 7 && id.is_some_and(|id| id.to_string().starts_with(name))
            })
        };
        match groups.iter_mut().find(|group| group.iter().any(is_named)) {
            Some(group) => group.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

fn replay(repo: &Repo, step: &Step, onto: ObjectId) -> Result<ObjectId> {
    repo.apply_change(step.before, step.after, onto)?
        .ok_or_else(|| conflict(&format!("'{}' would conflict", step.subject)))
}

fn conflict(cause: &str) -> Error {
    Error::new(format!("cannot fold the fixups in: {cause}"))
        .hint("nothing was changed; leave out --and-rebase to keep them as commits")
}
