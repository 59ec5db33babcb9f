//! Gives a reason to code as it stands.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::storing::{self, Recorded};
use crate::code::location::exactly_in;
use crate::code::outline::Outline;
use crate::code::regions::FILE;
use crate::error::{Error, Result};
use crate::git::{CommitId, MAX_FILE_BYTES};
use crate::note::{Assumption, Location, ReasonInput};
use crate::read::{Query, View};
use crate::record::annotate::assumptions::resolve::resolve;

/// How many of the last commits to the files are looked through.
const MAX_COMMITS: usize = 100;

/// Adds a reason to the file, definition or lines that the query names.
pub fn add(view: &View<'_>, code: &Query, input: &ReasonInput) -> Result<Recorded> {
    let input = input.clone().checked()?;
    if !input.has_text() {
        return Err(Error::usage("the reason has no words")
            .hint("give --reasoning, --rejected, --dependencies, --task or --tags"));
    }
    let mut location = view.chosen_code(code)?;
    let head = view.repo.commit(view.repo.resolve("HEAD")?)?;
    let mut reason = input.to_reason("", |_| false);
    reason.files.insert(location.file.clone());
    let mut assumptions = resolve(view.repo, head.tree, &reason)?;
    let commit = oldest_with_same_code(view, head.id, &mut location, &assumptions)?;

    let retracted = view.notes()?.get(commit)?.map(|note| note.retracted);
    reason.origin = commit.to_string();
    reason.timestamp = crate::note::stamp(view.env.now);
    reason.author = reason.author.or_else(|| view.repo.user_name(&view.env));
    reason.location = Some(Box::new(location));
    reason = reason.identified(|id| retracted.iter().any(|ids| ids.contains(id)));
    for assumption in &mut assumptions {
        assumption.context = Some(reason.id.clone());
    }
    reason.assumptions = assumptions;
    storing::write(view, |batch| {
        batch.append(commit, Some(reason.clone()), &[])?;
        storing::acknowledge(view, batch, &input.acknowledged)
    })?;
    Ok(Recorded {
        id: reason.id.clone(),
        commit,
        context: reason,
    })
}

/// Returns the commit since which the code and the targets have been as they are, and numbers the
/// location's lines as that commit does.
///
/// The check compares a target with the note's commit, so that must have today's. And a later
/// commit that only changed the same file could be dropped, or never be pushed.
fn oldest_with_same_code(
    view: &View<'_>,
    head: CommitId,
    location: &mut Location,
    assumptions: &[Assumption],
) -> Result<CommitId> {
    let repo = view.repo;
    let digests_in = |tree| {
        let digest = |it: &Assumption| {
            let outline = Outline::in_tree(repo, tree, &it.file)?;
            Some(outline.watch(it.anchor.as_deref())?.digest)
        };
        Vec::from_iter(assumptions.iter().map(digest))
    };
    let files = assumptions
        .iter()
        .map(|it| &it.file)
        .chain([&location.file]);
    let files = Vec::from_iter(BTreeSet::from_iter(files.map(PathBuf::from)));
    let today = digests_in(repo.commit(head)?.tree);
    let mut oldest = head;
    for commit in repo.commits_changing(head, &files, MAX_COMMITS)? {
        let tree = repo.commit(commit)?.tree;
        let Some(blob) = repo
            .entry(tree, &location.file)
            .filter(|_| digests_in(tree) == today)
        else {
            break;
        };
        if location.kind != FILE {
            let text = repo.fetched_blob(blob, MAX_FILE_BYTES)?.unwrap_or_default();
            let Some(lines) = exactly_in(location, &text) else {
                break;
            };
            // The same few lines may stand in another definition, which was there before.
            let lines = (lines.start as u32 + 1, lines.end as u32);
            let then = crate::code::location::of(&Outline::new(&location.file, text), Some(lines));
            if (&then.anchor, then.whole) != (&location.anchor, location.whole) {
                break;
            }
            *location = then;
        }
        oldest = commit;
    }
    Ok(oldest)
}
