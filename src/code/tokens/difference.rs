//! Finds the first stretch in which two token trees differ.
//!
//! It leaves out the siblings that both have, and goes into what remains for as long as that is
//! the same construct on both sides. It stops at a short line, because `total // 2 → total // 3`
//! tells a reader more than `2 → 3`.

use std::collections::HashSet;
use std::ops::Range;

use super::node::{Hash, Node, Order, extent, in_normal_order};
use super::render::Source;

/// Two versions of a construct that are no longer than this are shown whole.
const SHORT_BYTES: usize = 40;

/// The bytes that differ in each version. One side is empty for an addition or a removal.
pub fn stretch(old: (&Source, &[Node]), new: (&Source, &[Node])) -> (Range<usize>, Range<usize>) {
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
    a.kind == b.kind && (is_paired || a_first.hash(None) == b_first.hash(None))
}

/// What remains of each list without their common start and end, and the free nodes that both have.
fn changed<'a>(before: &'a [Node], after: &'a [Node]) -> (Vec<&'a Node>, Vec<&'a Node>) {
    let (old, new) = (in_normal_order(before, None), in_normal_order(after, None));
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
