//! Checks a model's reply against the commit, and keeps only what names real code.

use std::collections::HashSet;

use super::earlier::reason_text;
use super::reply::{self, Reply, clean};
use crate::code::outline::{Outline, is_named};
use crate::note::{Assumption, Constraint, CrossCutting, Note, Region, RegionRef, Source, Unknown};
use crate::record::annotate::assumptions::resolve;

const MAX_ITEMS: usize = 20;
/// A reply that keeps to its token limit has fewer regions than this.
const MAX_REGIONS: usize = 1000;
/// At most this many dependencies are checked for a commit, since each costs the parsing of a file.
const MAX_DEPENDENCIES: usize = 500;

/// How many of the regions and dependencies that a model named exist.
#[derive(Debug, Clone, Copy, Default)]
pub struct Grounding {
    kept: usize,
    dropped: usize,
}

impl Grounding {
    pub fn is_full(self) -> bool {
        self.kept > 0 && self.dropped == 0
    }

    fn count<T>(&mut self, found: Option<T>) -> Option<T> {
        *(if found.is_some() {
            &mut self.kept
        } else {
            &mut self.dropped
        }) += 1;
        found
    }
}

struct Checker<'a> {
    /// The terms that the author used.
    said: HashSet<&'a str>,
    outline: &'a dyn Fn(&str) -> Option<Outline>,
    dependencies_left: usize,
    grounding: Grounding,
}

/// Fills in the local note from the replies. It drops text about a region that the note lacks, and
/// dependencies on files that have no `outline`.
pub fn apply(
    replies: &[Reply],
    note: &mut Note,
    outline: &dyn Fn(&str) -> Option<Outline>,
) -> Grounding {
    let said: String = note.contexts.iter().map(reason_text).collect();
    let said = said.to_lowercase();
    let mut checker = Checker {
        said: terms(&said).collect(),
        outline,
        dependencies_left: MAX_DEPENDENCIES,
        grounding: Grounding::default(),
    };
    // Each part saw only its own files, so the commit's own subject sums several up best.
    if let [only] = replies
        && let Some(summary) = only.summary.trim().lines().next().and_then(clean)
    {
        note.summary = summary;
    }
    for reply in replies {
        for claimed in reply.regions.iter().take(MAX_REGIONS) {
            let found = find(note, &claimed.file, &claimed.anchor);
            if let Some(at) = checker.grounding.count(found) {
                checker.fill(&mut note.regions[at], claimed);
            }
        }
        for claimed in reply.cross_cutting.iter().take(MAX_ITEMS) {
            let concern = checker.concern(note, claimed);
            note.cross_cutting.extend(concern);
        }
    }
    checker.grounding
}

impl Checker<'_> {
    fn fill(&mut self, region: &mut Region, claimed: &reply::Region) {
        for (field, text) in [
            (&mut region.intent, Some(&claimed.intent)),
            (&mut region.reasoning, claimed.reasoning.as_ref()),
            (&mut region.risk_notes, claimed.risk_notes.as_ref()),
        ] {
            *field = field.take().or_else(|| clean(text?));
        }
        for tag in claimed.tags.iter().take(MAX_ITEMS) {
            region.tags.extend(clean(tag));
        }
        for constraint in claimed.constraints.iter().take(MAX_ITEMS) {
            region.constraints.extend(self.constraint(constraint));
        }
        for dependency in claimed.semantic_dependencies.iter().take(MAX_ITEMS) {
            region
                .semantic_dependencies
                .extend(self.dependency(dependency));
        }
    }

    fn constraint(&self, claimed: &reply::Constraint) -> Option<Constraint> {
        let source = match claimed.source {
            Source::Author if rests_on(&claimed.text, &self.said) => Source::Author,
            _ => Source::Inferred,
        };
        Some(Constraint {
            text: clean(&claimed.text)?,
            source,
            unknown: Unknown::new(),
        })
    }

    fn dependency(&mut self, claimed: &reply::Dependency) -> Option<Assumption> {
        self.dependencies_left = self.dependencies_left.checked_sub(1)?;
        let nature = clean(&claimed.nature)?;
        let anchor = claimed
            .anchor
            .as_deref()
            .filter(|anchor| !anchor.is_empty());
        let found = (self.outline)(&claimed.file).and_then(|file| resolve::on(&file, anchor));
        Some(Assumption {
            nature,
            ..self.grounding.count(found)?
        })
    }

    fn concern(&mut self, note: &Note, claimed: &reply::Concern) -> Option<CrossCutting> {
        let places = claimed.regions.iter().take(MAX_ITEMS).filter_map(|place| {
            let at = self
                .grounding
                .count(find(note, &place.file, &place.anchor))?;
            Some(RegionRef {
                file: place.file.clone(),
                anchor: Some(note.regions[at].ast_anchor.name.clone()),
                ..RegionRef::default()
            })
        });
        let regions: Vec<RegionRef> = places.collect();
        let description = clean(&claimed.description).filter(|_| !regions.is_empty())?;
        Some(CrossCutting {
            description,
            regions,
            ..CrossCutting::default()
        })
    }
}

fn find(note: &Note, file: &str, anchor: &str) -> Option<usize> {
    let position = |test: &dyn Fn(&str) -> bool| {
        note.regions
            .iter()
            .position(|region| region.file == file && test(&region.ast_anchor.name))
    };
    position(&|name| name == anchor).or_else(|| position(&|name| is_named(name, anchor)))
}

/// Tells whether the author used most of the text's words, and all of its numbers.
fn rests_on(text: &str, said: &HashSet<&str>) -> bool {
    let text = text.to_lowercase();
    let (known, unknown): (Vec<&str>, Vec<&str>) =
        terms(&text).partition(|term| said.contains(term));
    known.len() > unknown.len()
        && !unknown
            .iter()
            .any(|term| term.starts_with(|c: char| c.is_ascii_digit()))
}

fn terms(text: &str) -> impl Iterator<Item = &str> {
    const FILLER: [&str; 9] = [
        "must", "should", "stay", "remain", "that", "this", "with", "always", "need",
    ];
    let words = text
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .map(|word| word.trim_end_matches('s'));
    words.filter(|word| {
        (word.len() > 3 || word.starts_with(|c: char| c.is_ascii_digit())) && !FILLER.contains(word)
    })
}
