//! Chooses among the things that have one name.
//!
//! Each preference in turn keeps the candidates that meet it best. If several remain, the name is
//! ambiguous: a guess would watch the wrong thing, and nobody would notice.

use std::cmp::Reverse;

use super::candidate::Candidate;
use super::paths::{OwnFiles, Standing, is_in_module, is_stub};
use super::sentence::Sentence;
use crate::code::outline::segments;

/// The best candidates for the word at `at`, each once. One alone is the word's meaning.
pub fn best(
    mut all: Vec<Candidate>,
    sentence: &Sentence,
    at: usize,
    own: &OwnFiles<'_>,
) -> Vec<Candidate> {
    let others = || {
        sentence
            .names()
            .filter(|(other, _)| *other != at)
            .map(|(_, word)| word.text.as_str())
    };
    let written = sentence
        .words
        .get(at)
        .map_or("", |word| word.member.as_ref().unwrap_or(&word.text));
    let is_exact = |it: &Candidate| segments(it.name()).eq(segments(written));
    let qualifier = segments(written).rev().nth(1);
    let (kinds, hints) = (sentence.kinds_of(at), sentence.place_hints(at));
    let has = |all: &[Candidate], kinds: &[&str]| all.iter().any(|it| it.is_kind(kinds));

    // What the sentence says comes first.
    keep_max(&mut all, |it| {
        qualifier.is_some() && it.containers().next() == qualifier
    });
    keep_max(&mut all, |it| {
        it.containers()
            .filter(|name| others().any(|other| other == *name))
            .count()
    });
    // `stats.mean` is that module's function, and not a method of one of its classes.
    keep_max(&mut all, |it| {
        qualifier.is_some() && it.containers().next().is_none()
    });
    keep_max(&mut all, |it| it.is_kind(kinds));
    keep_max(&mut all, |it| {
        sentence.is(at + 1, "above below") && own.paths.contains(it.path())
    });
    keep_max(&mut all, |it| {
        hints
            .iter()
            .filter(|hint| is_in_module(it.path(), hint))
            .count()
    });

    keep_max(&mut all, |it| Reverse(it.standing().max(own.standing)));
    keep_max(&mut all, |it| !it.is_constructor() && !it.is_declaration());
    // A variant that wraps a type has its name, and so has a table's entry for a constant or
    // a function.
    if all.iter().any(Candidate::is_type) {
        keep_max(&mut all, |it| {
            !it.is_kind(&["variant", "field", "key", "entry"])
        });
    }
    if has(&all, &["const", "macro", "variant", "function"]) {
        keep_max(&mut all, |it| !it.is_kind(&["entry"]));
    }

    keep_max(&mut all, |it| own.paths.contains(it.path()));
    keep_max(&mut all, |it| {
        (Reverse(it.standing()), is_stub(it.path()) == own.are_stubs)
    });
    keep_max(&mut all, |it| {
        sentence.numbers().any(|number| it.holds(number))
    });
    keep_max(&mut all, |it| own.nearness(it.path()));
    keep_max(&mut all, |it| {
        others().any(|other| other.contains('_') && it.file.ending_with(other).next().is_some())
    });
    // A field is mostly filled from the constant or key of its name, which holds the value.
    keep_max(&mut all, |it| !it.is_kind(&["field", "module"]));
    if all
        .windows(2)
        .all(|pair| matches!(pair, [a, b] if a.path() == b.path()))
    {
        keep_max(&mut all, is_exact);
    }
    all.sort_by(|a, b| (a.path(), a.name()).cmp(&(b.path(), b.name())));
    all.dedup_by(|a, b| a.is_same(b));
    all
}

/// The files that a written path most likely means. A whole path means itself.
pub fn best_files<'p>(mut all: Vec<&'p str>, written: &str, own: &OwnFiles<'_>) -> Vec<&'p str> {
    keep_max(&mut all, |path| *path == written.trim_start_matches("./"));
    keep_max(&mut all, |path| {
        Reverse(Standing::of(path).max(own.standing))
    });
    keep_max(&mut all, |path| own.nearness(path));
    all
}

fn keep_max<T, Score: Ord>(all: &mut Vec<T>, score: impl Fn(&T) -> Score) {
    if all.len() > 1 {
        let best = all.iter().map(&score).max();
        all.retain(|it| Some(score(it)) == best);
    }
}
