//! A file's diff, with the definitions around its hunks, in pieces that fit a request.

use std::borrow::Cow;

use bstr::ByteSlice;

use crate::git::{Change, Patch, Status};
use crate::note::Region;
use crate::sys::redact::redact;

const CONTEXT_LINES: usize = 3;
/// A longer definition is shown only around its hunks.
const MAX_DEFINITION_LINES: u32 = 120;
const MAX_LINE_BYTES: usize = 400;

#[derive(Default)]
pub struct Excerpt {
    pub diff: String,
    pub changed_lines: usize,
    /// The regions that it shows, each as a line of JSON.
    pub regions: Vec<String>,
    pub earlier: Vec<String>,
}

/// One line of a diff, and its index in the new file.
struct Row<'a> {
    sign: char,
    text: &'a [u8],
    at: usize,
}

pub fn of(
    change: &Change,
    patch: Option<&Patch>,
    regions: &[&Region],
    max_lines: usize,
    max_bytes: usize,
    max_excerpts: usize,
) -> Vec<Excerpt> {
    let header = match change.status {
        Status::Added => format!("=== new file {:?}\n", change.path),
        Status::Deleted => format!("=== deleted file {:?}\n", change.path),
        Status::Renamed => format!(
            "=== file {:?}, renamed from {:?}\n",
            change.path, change.old_path
        ),
        Status::Modified => format!("=== file {:?}\n", change.path),
    };
    let rows = patch.map(|patch| rows(patch, regions)).unwrap_or_default();
    let mut excerpts = Vec::new();
    let mut rest = rows.as_slice();
    // More pieces than any commit may send are not worth making.
    while excerpts.is_empty() || !rest.is_empty() && excerpts.len() <= max_excerpts {
        let mut excerpt = Excerpt {
            diff: header.clone(),
            ..Excerpt::default()
        };
        let (first, mut next) = (rest.first().map_or(0, |row| row.at), None);
        while let Some((row, tail)) = rest.split_first() {
            let is_changed = usize::from(row.sign != ' ');
            if next.is_some()
                && (excerpt.changed_lines + is_changed > max_lines
                    || excerpt.diff.len() + 2 * MAX_LINE_BYTES > max_bytes)
            {
                break;
            }
            if next != Some(row.at) {
                excerpt.diff += &format!("@@ line {}\n", row.at + 1);
            }
            excerpt.diff += &format!("{}{}\n", row.sign, clip(row.text));
            excerpt.changed_lines += is_changed;
            (rest, next) = (tail, Some(row.at + usize::from(row.sign != '-')));
        }
        let is_shown = |region: &&&Region| {
            region.lines.end == 0
                || region.lines.end as usize >= first
                    && region.lines.start as usize <= next.unwrap_or(0) + 1
        };
        let listed = |region: &&Region| {
            serde_json::json!({"file": region.file, "anchor": region.ast_anchor.name}).to_string()
        };
        excerpt.regions = regions.iter().filter(is_shown).map(listed).collect();
        excerpts.push(excerpt);
    }
    excerpts
}

fn rows<'a>(patch: &'a Patch, regions: &[&Region]) -> Vec<Row<'a>> {
    let (old, new) = (
        lines_without_keys(&patch.old),
        lines_without_keys(&patch.new),
    );
    let mut shown = vec![false; new.len()];
    let short = regions.iter().filter(|region| {
        region.lines.end.saturating_sub(region.lines.start) < MAX_DEFINITION_LINES
    });
    let around = patch.hunks.iter().map(|hunk| {
        (
            hunk.new.start.saturating_sub(CONTEXT_LINES),
            hunk.new.end + CONTEXT_LINES,
        )
    });
    for (start, end) in short
        .map(|region| {
            (
                (region.lines.start as usize).saturating_sub(1),
                region.lines.end as usize,
            )
        })
        .chain(around)
    {
        shown
            .iter_mut()
            .take(end)
            .skip(start)
            .for_each(|line| *line = true);
    }
    let kept = |lines: std::ops::Range<usize>| {
        lines
            .filter(|at| shown.get(*at) == Some(&true))
            .filter_map(|at| {
                Some(Row {
                    sign: ' ',
                    text: new.get(at)?,
                    at,
                })
            })
            .collect::<Vec<_>>()
    };
    let (mut rows, mut next) = (Vec::new(), 0);
    for hunk in &patch.hunks {
        rows.extend(kept(next..hunk.new.start));
        rows.extend(hunk.old.clone().filter_map(|at| {
            Some(Row {
                sign: '-',
                text: old.get(at)?,
                at: hunk.new.start,
            })
        }));
        rows.extend(hunk.new.clone().filter_map(|at| {
            Some(Row {
                sign: '+',
                text: new.get(at)?,
                at,
            })
        }));
        next = hunk.new.end;
    }
    rows.extend(kept(next..new.len()));
    rows
}

/// Splits a file into lines, with private keys blanked. This must see the whole file, because a
/// hunk in the middle of a key shows neither of its ends.
fn lines_without_keys(text: &[u8]) -> Vec<&[u8]> {
    let mut inside = false;
    let lines = text.lines().map(|line| {
        let has = |mark: &str| line.contains_str(mark) && line.contains_str("PRIVATE KEY");
        let is_key = inside || has("-----BEGIN");
        inside = is_key && !has("-----END");
        if is_key { b"[REDACTED]" } else { line }
    });
    lines.collect()
}

fn clip(line: &[u8]) -> Cow<'_, str> {
    let text = line.to_str_lossy();
    if text.len() <= MAX_LINE_BYTES {
        return text;
    }
    let mut text = redact(&text).into_owned();
    text.truncate(text.floor_char_boundary(MAX_LINE_BYTES));
    Cow::Owned(text + "…")
}
