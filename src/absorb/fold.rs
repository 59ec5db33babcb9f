//! Folding `fixup!` commits into their targets, in memory, so that a conflict leaves nothing to clean up.

use crate::config::Config;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::{Commit, CommitId, ObjectId, Repo};
use crate::links::Link;
use crate::note::Operation;
use crate::queue::{Event, Job, Queue};

/// `commits` are oldest first. Returns the new tip and how many were folded in, unless none was.
pub fn run(
    repo: &Repo,
    config: &Config,
    env: &Env,
    commits: &[Commit],
) -> Result<Option<(CommitId, usize)>> {
    let groups = group(commits);
    let Some(first) = groups.iter().position(|group| group.len() > 1) else {
        return Ok(None);
    };
    let (mut tip, mut links): (Option<(CommitId, ObjectId)>, Vec<Link>) = (None, Vec::new());
    for group in groups.iter().skip(first) {
        let Some((pick, fixups)) = group.split_first() else {
            continue;
        };
        let mut tree = tip.map_or(Ok(pick.tree), |(_, tree)| replay(repo, pick, tree))?;
        for fixup in fixups {
            tree = replay(repo, fixup, tree)?;
        }
        let copy = repo.copy_commit(
            pick.id,
            tree,
            tip.map(|(id, _)| id).or(pick.parents.first().copied()),
        )?;
        let operation = if fixups.is_empty() {
            Operation::Rebase
        } else {
            Operation::Squash
        };
        links.extend(
            group
                .iter()
                .map(|source| Link::new(source.id, copy, operation)),
        );
        tip = Some((copy, tree));
    }
    let Some((tip, _)) =
        tip.filter(|(_, tree)| commits.last().is_some_and(|last| last.tree == *tree))
    else {
        return Err(conflict(
            "the folded commits would not add up to the same files",
        ));
    };

    // As a rebase would, for the user's own notes and then for ours.
    let pairs: String = links
        .iter()
        .map(|link| format!("{} {}\n", link.source, link.target))
        .collect();
    repo.git(["notes", "copy", "--for-rewrite=rebase"])
        .input(pairs)
        .run()?;
    if repo.read_ref(config.notes_ref())?.is_some() || !Queue::new(repo).is_empty() {
        Queue::new(repo).push(&Job::new(config, Event::Amend { links }), env)?;
        Queue::new(repo).wake_worker(env)?;
    }
    Ok(Some((tip, commits.len() - groups.len())))
}

/// Each commit that stays, followed by its fixups.
fn group(commits: &[Commit]) -> Vec<Vec<&Commit>> {
    let mut groups: Vec<Vec<&Commit>> = Vec::new();
    for commit in commits {
        let name = commit.subject().strip_prefix("fixup! ");
        let is_named = |other: &&Commit| {
            name.is_some_and(|name| {
                other.subject() == name || name.len() >= 7 && other.id.to_string().starts_with(name)
            })
        };
        match groups.iter_mut().find(|group| group.iter().any(is_named)) {
            Some(group) => group.push(commit),
            None => groups.push(vec![commit]),
        }
    }
    groups
}

fn replay(repo: &Repo, commit: &Commit, onto: ObjectId) -> Result<ObjectId> {
    let parent = repo.commit(commit.parents.first().copied().unwrap_or(commit.id))?;
    repo.apply_change(parent.tree, commit.tree, onto)?
        .ok_or_else(|| conflict(&format!("'{}' would conflict", commit.subject())))
}

fn conflict(cause: &str) -> Error {
    Error::new(format!("cannot fold the fixups in: {cause}"))
        .hint("nothing was changed; leave out --and-rebase to keep them as commits")
}
