//! Erases a reason's words from every note, and leaves who did it and when.

use std::collections::BTreeSet;

use super::ending::Endings;
use super::storing;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Reason, Retraction, stamp};
use crate::read::{IdKind, Named, View};

/// Retracts a context with its earlier versions, which would otherwise show again. Later versions
/// stay. Returns its whole id, and the commits that held it: none if it was retracted before.
pub fn retract(view: &View<'_>, typed: &str) -> Result<(String, Vec<CommitId>)> {
    let (reason, holders) = match view.find_id(typed, &[IdKind::Context])? {
        Named::Context(reason, holders) => (reason, holders),
        Named::Retracted(id) => return Ok((id, Vec::new())),
        Named::Assumption(_) | Named::Commit(_) => return Ok((typed.to_owned(), Vec::new())),
    };
    let notes = view.notes()?;
    let holder = storing::in_history(view, &holders).or(holders.first().copied());
    let note = holder.map(|it| notes.get(it)).transpose()?.flatten();
    let is_erased = |it: &&Reason| reason.versions().any(|id| *id == it.id);
    let is_related = |it: &&Reason| reason.versions().any(|id| it.replaces.contains(id));
    let current = note.iter().flat_map(|note| note.reasons());
    let staying = Vec::from_iter(current.filter(|it| is_related(it) && !is_erased(it)));

    let mut seen = BTreeSet::new();
    let ending = note
        .iter()
        .flat_map(|note| note.assumptions())
        .filter(|it| {
            reason.makes(it) && !staying.iter().any(|edit| edit.makes(it)) && seen.insert(it.id())
        });
    let ending = Vec::from_iter(ending);
    // What an erased edit had dropped must not drop out of sight with it.
    let erased = note
        .iter()
        .flat_map(|note| &note.contexts)
        .filter(is_erased);
    let mut assumptions = Vec::from_iter(erased.flat_map(|it| it.dropped.clone()));
    if !ending.is_empty() {
        let endings = Endings::new(view)?;
        assumptions.extend(ending.into_iter().map(|it| endings.of(it)));
    }
    let retraction = Retraction {
        assumptions,
        author: view.repo.user_name(&view.env),
        context: reason.id.clone(),
        timestamp: stamp(view.env.now),
    };
    let holders = storing::write(view, |batch| {
        let (holders, _) = batch.retract(&reason.id, Some(&retraction))?;
        for id in &reason.replaces {
            batch.retract(id, None)?;
        }
        if staying.is_empty() {
            batch.retract_retirements_of(&reason, &retraction)?;
        }
        for edit in staying {
            batch.spread_edit(edit)?;
        }
        Ok(holders)
    })?;
    Ok((reason.id, holders))
}
