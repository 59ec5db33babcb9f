//! Corrects a reason. The new version lies beside the old one, and names it in `replaces`.

use super::ending::Endings;
use super::storing::{self, Recorded};
use crate::code::outline::Outline;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::{Assumption, Note, Reason, ReasonInput, stamp};
use crate::read::{IdKind, Named, View};
use crate::record::annotate::assumptions::resolve::resolve;

/// A field of a reason that an edit can empty.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Task,
    Reasoning,
    Dependencies,
    Rejected,
    Tags,
}

/// Replaces the fields that `input` has, empties those in `cleared`, and keeps the rest.
pub fn edit(view: &View<'_>, id: &str, input: &ReasonInput, cleared: &[Field]) -> Result<Recorded> {
    let input = input.clone().checked()?;
    let (commit, note, old) = current_version(view, id)?;
    let mut new = revised(&old, &input, cleared)?;
    new.timestamp = stamp(view.env.now);
    new.author = (input.author.clone()).or_else(|| view.repo.user_name(&view.env));
    new = new.identified(|id| note.retracted.contains(id));

    let mut before = Vec::from_iter(note.assumptions().filter(|it| old.makes(it)).cloned());
    before.sort_by_key(Assumption::id);
    before.dedup();
    let mut acknowledged = input.acknowledged.clone();
    new.assumptions = before.clone();
    if new.dependencies != old.dependencies {
        let tree = view.repo.commit(commit)?.tree;
        new.assumptions = resolve(view.repo, tree, &new)?;
        for assumption in &mut new.assumptions {
            // An assumption on the same target keeps its id, and so its acknowledgements.
            match before.iter().find(|it| is_on_same_target(it, assumption)) {
                Some(kept) => {
                    *assumption = Assumption {
                        nature: std::mem::take(&mut assumption.nature),
                        ..kept.clone()
                    }
                }
                None if has_changed_since(view, commit, assumption)? => {
                    acknowledged.push(assumption.id());
                }
                None => {}
            }
        }
        before.retain(|it| {
            !new.assumptions
                .iter()
                .any(|kept| is_on_same_target(it, kept))
        });
        if !before.is_empty() {
            let endings = Endings::new(view)?;
            new.dropped = before.iter().map(|it| endings.of(it)).collect();
        }
    }
    storing::write(view, |batch| {
        batch.spread_edit(&new)?;
        storing::acknowledge(view, batch, &acknowledged)
    })?;
    Ok(Recorded {
        id: new.id.clone(),
        commit,
        context: new,
    })
}

/// Returns the version to edit, with a note that holds it. An earlier version's id leads to the
/// current one.
fn current_version(view: &View<'_>, typed: &str) -> Result<(CommitId, Note, Reason)> {
    let Named::Context(named, holders) = view.find_id(typed, &[IdKind::Context])? else {
        return Err(Error::new(format!("context {typed} was retracted"))
            .hint("give the code a new reason with: git ultragit reason add PATH"));
    };
    let id = &named.id;
    if named.retires.is_some() {
        return Err(
            Error::new(format!("{id} is a retirement, not a reason")).hint(format!(
                "undo it with: git ultragit annotate --retract {id}"
            )),
        );
    }
    let present = holders.iter().copied().find(|it| view.repo.has_commit(*it));
    let missing =
        || Error::new(format!("this clone lacks the commit of {id}")).hint("fetch it first");
    let commit = storing::in_history(view, &holders)
        .or(present)
        .ok_or_else(missing)?;
    let note = view.notes()?.get(commit)?.ok_or_else(missing)?;
    let current = note.reasons().filter(|it| it.versions().any(|it| it == id));
    let current = Vec::from_iter(current.cloned());
    match &current[..] {
        [one] => Ok((commit, note, one.clone())),
        several => {
            let ids = Vec::from_iter(several.iter().map(|it| it.id.as_str())).join(", ");
            Err(Error::new(format!("{id} was edited in two places at once"))
                .hint(format!("edit one of these, and retire the other: {ids}")))
        }
    }
}

/// Returns the new version, with no id, author or assumptions yet.
fn revised(old: &Reason, input: &ReasonInput, cleared: &[Field]) -> Result<Reason> {
    fn pick<T: Clone + Default + PartialEq>(given: &T, old: &T, is_cleared: bool) -> T {
        match is_cleared || *given != T::default() {
            true => given.clone(),
            false => old.clone(),
        }
    }
    let clears = |field| cleared.contains(&field);
    let new = Reason {
        task: pick(&input.task, &old.task, clears(Field::Task)),
        reasoning: pick(&input.reasoning, &old.reasoning, clears(Field::Reasoning)),
        dependencies: pick(
            &input.dependencies,
            &old.dependencies,
            clears(Field::Dependencies),
        ),
        rejected: pick(&input.rejected, &old.rejected, clears(Field::Rejected)),
        tags: pick(&input.tags, &old.tags, clears(Field::Tags)),
        ..old.clone()
    };
    let id = &old.id;
    if new == *old {
        return Err(Error::usage(format!("this changes nothing in {id}"))
            .hint("give --reasoning, --rejected, --dependencies, --task or --tags"));
    }
    if !new.has_text() {
        return Err(
            Error::usage(format!("this would leave {id} with no words")).hint(format!(
                "end it with: git ultragit reason retire {id} --because TEXT"
            )),
        );
    }
    Ok(Reason {
        replaces: old.replaces.iter().chain([id]).cloned().collect(),
        dropped: Vec::new(),
        ..new
    })
}

fn is_on_same_target(a: &Assumption, b: &Assumption) -> bool {
    (&a.file, &a.anchor) == (&b.file, &b.anchor)
}

/// A new sentence speaks of today's code, while the check would compare with the reason's commit.
fn has_changed_since(view: &View<'_>, commit: CommitId, assumption: &Assumption) -> Result<bool> {
    let digest_at = |commit| -> Result<_> {
        let outline = Outline::in_tree(view.repo, view.repo.commit(commit)?.tree, &assumption.file);
        let watched = outline.and_then(|it| it.watch(assumption.anchor.as_deref()));
        Ok(watched.map(|it| it.digest))
    };
    Ok(digest_at(commit)? != digest_at(view.repo.resolve("HEAD")?)?)
}
