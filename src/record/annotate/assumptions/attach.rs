//! Which of a commit's regions rely on an assumption.

use crate::code::outline::is_named;
use crate::code::regions::{FILE, HUNK};
use crate::note::{Assumption, Note, Reason, Region};

/// How many of a commit's regions are recorded as relying on one assumption.
const REGIONS: usize = 3;

/// Records the dependencies on the regions that most plausibly rely on them.
pub fn place(note: &mut Note, context: &Reason, dependencies: &[Assumption], preferred: &[String]) {
    for dependency in dependencies {
        let rank = |region: &Region| {
            let anchor = &region.ast_anchor;
            let is_target = region.file == dependency.file
                && dependency
                    .anchor
                    .as_ref()
                    .is_none_or(|name| is_named(&anchor.name, name));
            let is_code = matches!(anchor.kind.as_str(), "function" | "method");
            let is_test =
                region.file.contains("test") || anchor.name.to_lowercase().contains("test");
            (
                is_target,
                !preferred.contains(&anchor.name),
                is_test,
                !is_code,
                anchor.kind == FILE,
                anchor.kind == HUNK,
            )
        };
        let mut regions: Vec<&mut Region> = note
            .regions
            .iter_mut()
            .filter(|region| context.files.contains(&region.file))
            .collect();
        regions.sort_by_key(|region| rank(region));
        let best = regions.first().map(|region| rank(region));
        for region in regions
            .into_iter()
            .take(REGIONS)
            .filter(|region| Some(rank(region)) == best)
        {
            region.semantic_dependencies.push(dependency.clone());
        }
    }
}

/// Takes a copied context's dependencies along. They keep their digests, so that
/// a rebase onto a change of the thing relied on leaves them stale.
pub fn carry(source: &Note, note: &mut Note, context: &Reason) {
    let is_its = |dependency: &&Assumption| dependency.context.as_ref() == Some(&context.id);
    let relying: Vec<&Region> = source
        .regions
        .iter()
        .filter(|region| {
            region
                .semantic_dependencies
                .iter()
                .any(|found| is_its(&found))
        })
        .collect();
    let dependencies: Vec<Assumption> = relying
        .iter()
        .flat_map(|region| &region.semantic_dependencies)
        .filter(is_its)
        .cloned()
        .collect();
    place(
        note,
        context,
        &dependencies,
        &relying
            .iter()
            .map(|region| region.ast_anchor.name.clone())
            .collect::<Vec<_>>(),
    );
}
