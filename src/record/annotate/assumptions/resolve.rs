//! Turns the sentences of a reason into the assumptions that a note stores.
//!
//! A new assumption has no `digest`. Version 0.1 would compare that field with a hash of its own,
//! and show the assumption as stale for ever. Without it, that version compares the target with the
//! note's commit by its own rules, and stays quiet about an anchor that it cannot find.

use std::collections::HashMap;

use super::attach;
use crate::code::outline::Outline;
use crate::code::targets::{Resolver, sentences};
use crate::error::Result;
use crate::git::{ObjectId, Repo};
use crate::note::{Assumption, Note, Reason};

/// Adds the assumptions that a reason's words make in this tree to the note, one for each target.
pub fn record(repo: &Repo, tree: ObjectId, reason: &Reason, note: &mut Note) -> Result<()> {
    attach::place_each(note, reason, &with_dependents(repo, tree, reason)?);
    Ok(())
}

/// Returns the assumptions that a reason's words make in this tree, one for each target.
pub fn resolve(repo: &Repo, tree: ObjectId, reason: &Reason) -> Result<Vec<Assumption>> {
    let found = with_dependents(repo, tree, reason)?.into_iter();
    Ok(found.map(|(assumption, _)| assumption).collect())
}

/// Returns each assumption with the names of the definitions that its sentence says rely on it.
fn with_dependents(
    repo: &Repo,
    tree: ObjectId,
    reason: &Reason,
) -> Result<Vec<(Assumption, Vec<String>)>> {
    let sentences = sentences(reason.dependencies.as_deref().unwrap_or_default());
    if sentences.is_empty() {
        return Ok(Vec::new());
    }
    let resolver = Resolver::new(repo, tree)?;
    let resolutions = resolver.resolve_all(&sentences, &reason.files)?;
    let mut targets: Vec<_> = resolutions.iter().flat_map(|it| &it.targets).collect();
    targets.sort_by_key(|target| &target.file);
    let digests: HashMap<_, _> = targets
        .iter()
        .map(|it| (it.to_string(), resolver.digest(it)))
        .collect();
    let mut found: Vec<(Assumption, Vec<String>)> = Vec::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for (sentence, resolution) in sentences.iter().zip(resolutions) {
        for target in &resolution.targets {
            let position = *positions.entry(target.to_string()).or_insert(found.len());
            if position == found.len() {
                let assumption = Assumption {
                    file: target.file.clone(),
                    anchor: target.anchor.clone(),
                    nature: (*sentence).to_owned(),
                    context: Some(reason.id.clone()),
                    tokens: digests.get(&target.to_string()).cloned().flatten(),
                    ..Assumption::default()
                };
                found.push((assumption, Vec::new()));
            }
            // Sentences about one target share an id, so they are one assumption.
            if let Some((assumption, dependents)) = found.get_mut(position) {
                if !assumption.nature.ends_with(sentence) {
                    let gap = if assumption.nature.ends_with('.') {
                        " "
                    } else {
                        "; "
                    };
                    assumption.nature.extend([gap, sentence]);
                }
                dependents.extend(
                    resolution
                        .dependents
                        .iter()
                        .filter_map(|it| it.anchor.clone()),
                );
            }
        }
    }
    Ok(found)
}

/// Returns an assumption on a file or on something in it, unless there is no such thing.
pub fn on(outline: &Outline, anchor: Option<&str>) -> Option<Assumption> {
    Some(Assumption {
        file: outline.path.clone(),
        anchor: anchor.map(str::to_owned),
        tokens: Some(outline.watch(anchor)?.digest),
        ..Assumption::default()
    })
}
