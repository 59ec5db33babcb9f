//! Finds the first stretch in which two token trees differ.
//!
//! It leaves out the siblings that both have, and goes into what remains for as long as that is
//! the same construct on both sides. It stops at a short line, because `total // 2 → total // 3`
//! tells a reader more than `2 → 3`.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::declarations::value_of;
use super::inputs::{Inputs, Label, Part};
use super::node::{Hash, Node, Order, extent, hash_all, in_normal_order};
use super::render::{self, Source};
use super::watched::Difference;
use crate::code::syntax::short_name;

/// Two versions of a construct that are no longer than this are shown whole.
const SHORT_BYTES: usize = 40;

/// How the first part that has changed differs. Of a target that `is_value`, only the value is shown.
pub fn between(
    old: (&Source, &Inputs),
    new: (&Source, &Inputs),
    is_value: bool,
) -> Option<Difference> {
    let nothing = Part::default();
    let parts =
        |label: &Label| [old.1, new.1].map(|inputs| inputs.parts.get(label).unwrap_or(&nothing));
    let labels: BTreeSet<&Label> = old.1.parts.keys().chain(new.1.parts.keys()).collect();
    let label = labels.into_iter().find(|label| {
        let [before, after] = parts(label);
        before.hash(None) != after.hash(None)
    })?;
    let [before, after] = parts(label);
    let own = *new.1.parts.get(&Label::Own)?.runs.first()?;
    let mut line = new.0.lines(extent(own)).0;

    let (mut before, mut after) = match (before.position, after.position) {
        (Some(from), Some(to)) if from != to => {
            (format!("position {from}"), format!("position {to}"))
        }
        _ => {
            let (mut before, mut after) = differing_runs(before, after);
            if *label == Label::Own
                && is_value
                && let (Some(a), Some(b)) = (value_of(before), value_of(after))
                && hash_all(a, None) != hash_all(b, None)
            {
                (before, after) = (a, b);
            }
            let (from, to) = stretch((old.0, before), (new.0, after));
            if !after.is_empty() {
                line = new.0.lines(to.clone()).0;
            }
            render::contrast(old.0.slice(from), new.0.slice(to))
        }
    };
    // A finding names the target, but nothing else would name its input.
    if let Label::Input(name, _) = label {
        let name = short_name(name);
        for text in [&mut before, &mut after] {
            if !text.is_empty() && !text.contains(name) {
                *text = format!("{name}: {text}");
            }
        }
    }
    Some(Difference {
        before,
        after,
        line,
    })
}

/// The first run that only the earlier part has, and the first that only the later one has.
fn differing_runs<'a>(before: &Part<'a>, after: &Part<'a>) -> (&'a [Node], &'a [Node]) {
    let hashes =
        |part: &Part| -> Vec<Hash> { part.runs.iter().map(|run| hash_all(run, None)).collect() };
    let (old, new) = (hashes(before), hashes(after));
    let same = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let run = |part: &Part<'a>| part.runs.get(same).copied().unwrap_or_default();
    match (old.get(same..), new.get(same..)) {
        (Some(old), Some([_, new @ ..])) if old == new => (&[], run(after)),
        (Some([_, old @ ..]), Some(new)) if old == new => (run(before), &[]),
        _ => (run(before), run(after)),
    }
}

/// The bytes that differ in each version. One side is empty for an addition or a removal.
fn stretch(old: (&Source, &[Node]), new: (&Source, &[Node])) -> (Range<usize>, Range<usize>) {
    let (mut before, mut after) = (old.1, new.1);
    let is_short = |source: &Source, node: &Node| {
        node.bytes.len() <= SHORT_BYTES && !source.slice(node.bytes.clone()).contains(&b'\n')
    };
    loop {
        let (removed, added) = changed(before, after);
        match (removed.as_slice(), added.as_slice()) {
            ([a], [b]) if is_short(old.0, a) && is_short(new.0, b) => {
                return (a.bytes.clone(), b.bytes.clone());
            }
            ([a, ..], [b, ..]) if is_same_construct(a, b, removed.len() == added.len()) => {
                (before, after) = (&a.children, &b.children);
            }
            _ => {
                let place = |nodes: Vec<&Node>, all: &[Node]| match nodes.as_slice() {
                    [] => extent(all).start..extent(all).start,
                    // What may swap places need not stand together.
                    [first, ..] if first.order != Order::Fixed => first.bytes.clone(),
                    _ => extent(nodes),
                };
                return (place(removed, before), place(added, after));
            }
        }
    }
}

fn is_same_construct(a: &Node, b: &Node, is_paired: bool) -> bool {
    let (Some(a_first), Some(b_first)) = (a.children.first(), b.children.first()) else {
        return false;
    };
    let is_paired = is_paired && a.order == Order::Fixed;
    a.kind == b.kind && (is_paired || a_first.hash() == b_first.hash())
}

/// What remains of each list without their common start and end, and the free nodes that both have.
fn changed<'a>(before: &'a [Node], after: &'a [Node]) -> (Vec<&'a Node>, Vec<&'a Node>) {
    let hashed = |nodes: &'a [Node]| -> Vec<(&'a Node, Hash)> {
        let sorted = in_normal_order(nodes, None).into_iter();
        sorted.map(|node| (node, node.hash())).collect()
    };
    let (old, new) = (hashed(before), hashed(after));
    let (mut old, mut new) = (old.as_slice(), new.as_slice());
    while let ([a, old_rest @ ..], [b, new_rest @ ..]) = (old, new)
        && a.1 == b.1
    {
        (old, new) = (old_rest, new_rest);
    }
    while let ([old_rest @ .., a], [new_rest @ .., b]) = (old, new)
        && a.1 == b.1
    {
        (old, new) = (old_rest, new_rest);
    }
    let only_in = |own: &[(&'a Node, Hash)], other: &[(&'a Node, Hash)]| -> Vec<&'a Node> {
        let other: HashSet<Hash> = other.iter().map(|it| it.1).collect();
        let own = own
            .iter()
            .filter(|it| it.0.order == Order::Fixed || !other.contains(&it.1));
        own.map(|it| it.0).collect()
    };
    match (only_in(old, new), only_in(new, old)) {
        // Two pairs with one key have swapped places.
        (a, b) if a.is_empty() && b.is_empty() => (only_in(old, &[]), only_in(new, &[])),
        remaining => remaining,
    }
}
