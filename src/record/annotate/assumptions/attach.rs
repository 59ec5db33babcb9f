//! Decides which of a commit's regions rely on an assumption.
//!
//! A sentence seldom names its dependent. Then the commit's functions are the best guess, before
//! its other definitions, its loose lines and its tests. The target itself comes last.

use std::collections::BTreeMap;

use crate::code::outline::is_named;
use crate::code::regions::{FILE, HUNK};
use crate::note::{Assumption, Note, Reason, Region};

/// How many of a commit's regions are recorded as relying on one assumption.
const MAX_DEPENDENTS: usize = 3;

/// Records assumptions on the regions that most plausibly rely on them. `dependents` names the
/// definitions that are known to.
pub fn place(note: &mut Note, reason: &Reason, assumptions: &[Assumption], dependents: &[String]) {
    let paired = assumptions
        .iter()
        .map(|it| (it.clone(), dependents.to_vec()));
    place_each(note, reason, &paired.collect::<Vec<_>>());
}

/// As [`place`], where each assumption has its own known dependents.
pub fn place_each(note: &mut Note, reason: &Reason, assumptions: &[(Assumption, Vec<String>)]) {
    let own = note
        .regions
        .iter_mut()
        .filter(|region| reason.files.contains(&region.file));
    let mut regions: Vec<_> = own.map(|region| (unlikeliness(region), region)).collect();
    for (assumption, dependents) in assumptions {
        let rank = |(unlikeliness, region): &(_, &mut Region)| {
            let name = &region.ast_anchor.name;
            let is_target = region.file == assumption.file
                && (assumption.anchor.as_ref()).is_none_or(|anchor| is_named(name, anchor));
            (is_target, !dependents.contains(name), *unlikeliness)
        };
        let best = regions.iter().map(rank).min();
        let chosen = regions
            .iter_mut()
            .filter(|region| Some(rank(region)) == best);
        for (_, region) in chosen.take(MAX_DEPENDENTS) {
            region.semantic_dependencies.push(assumption.clone());
        }
    }
}

/// Orders regions from the likeliest dependent to the least likely.
fn unlikeliness(region: &Region) -> [bool; 4] {
    let anchor = &region.ast_anchor;
    let is_test = region.file.contains("test") || anchor.name.to_lowercase().contains("test");
    let is_code = matches!(anchor.kind.as_str(), "function" | "method");
    [is_test, !is_code, anchor.kind == FILE, anchor.kind == HUNK]
}

/// Takes a copied reason's assumptions along as they are. So they keep their ids, and a rebase onto
/// a change of the target does not pass for an acknowledgement. Returns whether there were any.
pub fn carry(source: &Note, note: &mut Note, reason: &Reason) -> bool {
    let mut found: BTreeMap<String, (Assumption, Vec<String>)> = BTreeMap::new();
    for region in &source.regions {
        let own = region.semantic_dependencies.iter();
        for assumption in own.filter(|it| it.context.as_ref() == Some(&reason.id)) {
            let new = || (assumption.clone(), Vec::new());
            let (_, dependents) = found.entry(assumption.id()).or_insert_with(new);
            dependents.push(region.ast_anchor.name.clone());
        }
    }
    let found: Vec<_> = found.into_values().collect();
    place_each(note, reason, &found);
    !found.is_empty()
}
