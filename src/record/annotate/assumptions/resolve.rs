//! Turns the sentences of a reason into the assumptions that a note stores.

use crate::code::outline::Outline;
use crate::code::targets::{Resolver, sentences};
use crate::error::Result;
use crate::git::{ObjectId, Repo};
use crate::note::{Assumption, Reason};

/// The assumptions that a reason's words make in this tree, one for each target.
pub fn resolve(repo: &Repo, tree: ObjectId, reason: &Reason) -> Result<Vec<Assumption>> {
    let sentences = sentences(reason.dependencies.as_deref().unwrap_or_default());
    if sentences.is_empty() {
        return Ok(Vec::new());
    }
    let resolutions = Resolver::new(repo, tree)?.resolve_all(&sentences, &reason.files)?;
    let mut assumptions: Vec<Assumption> = Vec::new();
    for (sentence, resolution) in sentences.iter().zip(resolutions) {
        for target in resolution.targets {
            let is_known =
                |known: &Assumption| known.file == target.file && known.anchor == target.anchor;
            if !assumptions.iter().any(is_known) {
                assumptions.push(Assumption {
                    file: target.file,
                    anchor: target.anchor,
                    nature: (*sentence).to_owned(),
                    context: Some(reason.id.clone()),
                    ..Assumption::default()
                });
            }
        }
    }
    Ok(assumptions)
}

/// An assumption on a file or on something in it, unless there is no such thing.
pub fn on(outline: &Outline, anchor: Option<&str>) -> Option<Assumption> {
    outline.watch(anchor)?;
    Some(Assumption {
        file: outline.path.clone(),
        anchor: anchor.map(str::to_owned),
        ..Assumption::default()
    })
}
