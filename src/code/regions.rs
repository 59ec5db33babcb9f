//! Turns the diff of a file into regions: the definitions that it changed.
//!
//! Each changed line belongs to the innermost definition around it. Lines outside every definition
//! become `hunk` regions, and a file that has no lines to show becomes one `file` region.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::syntax::{self, Definition};
use crate::git::{Change, Hunk, Patch, Status};
use crate::note::{Anchor, Lines, Region};
use crate::sys::redact::redact;

/// The anchor types of regions that are no definition.
pub const HUNK: &str = "hunk";
pub const FILE: &str = "file";
/// With more hunks than this outside definitions, one `file` region stands for them all.
const MAX_HUNK_REGIONS: usize = 200;

/// Returns the regions of one changed file. Without a `patch` the file is only listed.
pub fn of(change: &Change, patch: Option<&Patch>) -> Vec<Region> {
    let Some(patch) =
        patch.filter(|patch| change.status != Status::Deleted && !patch.hunks.is_empty())
    else {
        return vec![region(change, FILE, &change.path, None, (0, 0))];
    };
    let lines: Vec<&[u8]> = patch.new.lines().collect();
    let spans: Vec<(u32, u32)> = patch
        .hunks
        .iter()
        .map(|hunk| span(hunk, lines.len()))
        .collect();
    let definitions = syntax::definitions_touching(&change.path, &patch.new, &spans);
    let owners = owners(&definitions, &spans, lines.len());
    let owner = |line: u32| owners.get(line as usize).copied().flatten();
    let has_text = |line: &u32| {
        lines
            .get((*line as usize).wrapping_sub(1))
            .is_some_and(|text| !text.trim_ascii().is_empty())
    };

    let (mut touched, mut loose) = (BTreeSet::new(), Vec::new());
    for (hunk, &(start, end)) in patch.hunks.iter().zip(&spans) {
        let written: Vec<u32> = (start..=end).filter(has_text).collect();
        if hunk.new.is_empty() || written.is_empty() {
            // Removed or blank lines belong to the innermost definition around them.
            match definitions
                .iter()
                .rposition(|definition| definition.start <= start && end <= definition.end)
            {
                Some(index) => _ = touched.insert(index),
                None => loose.push((start, end)),
            }
            continue;
        }
        for run in written.chunk_by(|a, b| owner(*a) == owner(*b)) {
            if let (Some(&first), Some(&last)) = (run.first(), run.last()) {
                match owner(first) {
                    Some(index) => _ = touched.insert(index),
                    None => loose.push((first, last)),
                }
            }
        }
    }

    let named = touched
        .into_iter()
        .filter_map(|index| definitions.get(index));
    let mut regions: Vec<Region> = named
        .map(|found| {
            region(
                change,
                found.kind,
                &found.name,
                Some(&found.signature),
                (found.start, found.end),
            )
        })
        .collect();
    if loose.len() > MAX_HUNK_REGIONS {
        regions.push(region(
            change,
            FILE,
            &change.path,
            None,
            (1, lines.len() as u32),
        ));
    } else {
        regions.extend(loose.into_iter().map(|(start, end)| {
            region(
                change,
                HUNK,
                &format!("lines {start}-{end}"),
                None,
                (start, end),
            )
        }));
    }
    regions
}

/// Returns a hunk's new lines, counted from 1; for a pure removal, the two lines around the gap.
fn span(hunk: &Hunk, length: usize) -> (u32, u32) {
    let (start, end) = if hunk.new.is_empty() {
        (hunk.new.start, hunk.new.start + 1)
    } else {
        (hunk.new.start + 1, hunk.new.end)
    };
    (start.max(1).min(length) as u32, end.min(length) as u32)
}

/// Returns each line's innermost definition. A type that is new as a whole stands for its fields.
fn owners(definitions: &[Definition], spans: &[(u32, u32)], length: usize) -> Vec<Option<usize>> {
    let is_new = |whole: &Definition| {
        let after = spans.partition_point(|span| span.1 < whole.end);
        spans.get(after).is_some_and(|span| span.0 <= whole.start)
    };
    let mut owners = vec![None; length + 1];
    for (index, definition) in definitions.iter().enumerate() {
        let container = owners
            .get(definition.start as usize)
            .copied()
            .flatten()
            .and_then(|index| definitions.get(index));
        let is_member = matches!(definition.kind, "field" | "variant");
        if !(is_member && container.is_some_and(is_new)) {
            let through_end = owners.iter_mut().take(definition.end as usize + 1);
            for owner in through_end.skip(definition.start as usize) {
                *owner = Some(index);
            }
        }
    }
    owners
}

fn region(
    change: &Change,
    kind: &str,
    name: &str,
    signature: Option<&str>,
    (start, end): (u32, u32),
) -> Region {
    let signature = signature.map(|signature| redact(signature).into_owned());
    let ast_anchor = Anchor {
        kind: kind.to_owned(),
        name: name.to_owned(),
        signature,
        ..Anchor::default()
    };
    Region {
        file: change.path.clone(),
        ast_anchor,
        lines: Lines::new(start, end),
        ..Region::default()
    }
}
