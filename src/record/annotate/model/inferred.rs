//! Reuses a model's text for a copy of a commit that makes the very same change.

use crate::note::{Note, Region};

/// Returns the copy's note with the source's inferred text on its own regions.
pub fn adopt(source: &Note, copy: &Note) -> Note {
    let mut note = copy.clone();
    note.forget_inferred();
    note.summary.clone_from(&source.summary);
    note.timestamp.clone_from(&source.timestamp);
    note.cross_cutting.clone_from(&source.cross_cutting);
    note.provenance
        .annotator
        .clone_from(&source.provenance.annotator);
    // Hunks are named by their lines, which may have moved, so they pair up in order.
    let is_counterpart = |a: &Region, b: &Region| {
        let is_hunk = a.ast_anchor.kind == crate::code::regions::HUNK;
        a.file == b.file
            && a.ast_anchor.kind == b.ast_anchor.kind
            && (is_hunk || a.ast_anchor.name == b.ast_anchor.name)
    };
    let mut unused: Vec<&Region> = source.regions.iter().collect();
    for region in &mut note.regions {
        let Some(old) = unused
            .iter()
            .position(|old| is_counterpart(old, region))
            .map(|at| unused.remove(at))
        else {
            continue;
        };
        region.intent.clone_from(&old.intent);
        region.reasoning.clone_from(&old.reasoning);
        region.risk_notes.clone_from(&old.risk_notes);
        region.constraints.clone_from(&old.constraints);
        region.tags.clone_from(&old.tags);
        region.semantic_dependencies.extend(
            old.semantic_dependencies
                .iter()
                .filter(|dependency| dependency.context.is_none())
                .cloned(),
        );
    }
    note
}
