//! Keeps each reason of a squash on the code that it was written for.
//!
//! When a reason is copied into a squash, [`of`] records what its own commit changed: hashes of the
//! lines, and names of the definitions. Neither depends on line numbers, so the record stays true
//! through later rewrites. A reader gives it to [`lines_of_each`] with the squash's diff.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;

use super::line_hashes::{has_words, line_hash};
use super::regions::{FILE, HUNK};
use crate::git::{CommitId, Patch, Repo};
use crate::note::{Region, Scope};

/// A larger change is known by its definitions alone, which keeps its note small.
const MAX_HASHES: usize = 1000;
const MAX_FILES: usize = 200;

/// Returns the hashes of the lines that a commit adds and removes; none if it cannot be read.
pub fn changed_lines(repo: &Repo, commit: CommitId) -> BTreeSet<String> {
    let changes = repo.commit(commit).and_then(|it| repo.changes(&it));
    let changes = changes.ok().flatten().unwrap_or_default();
    let mut hashes = BTreeSet::new();
    for change in changes.iter().filter(|_| changes.len() <= MAX_FILES) {
        if let Some(patch) = repo.patch(change) {
            hashes.extend(changed_in(&patch).into_iter().map(|line| line.hash));
        }
    }
    hashes
}

/// Makes the scope of a change with these lines and regions.
pub fn of<'a>(hashes: BTreeSet<String>, regions: impl Iterator<Item = &'a Region>) -> Scope {
    let hashes = Some(hashes).filter(|hashes| hashes.len() <= MAX_HASHES);
    let definitions = regions.filter(|region| is_definition(region));
    Scope {
        anchors: definitions.map(|it| it.ast_anchor.name.clone()).collect(),
        hashes: Vec::from_iter(hashes.into_iter().flatten()).join(" "),
        ..Scope::default()
    }
}

/// Returns for each scope the lines of one file of the squash that it covers, counted from 1.
///
/// A scope covers the lines that it wrote. In a definition that it changed, and where it removed
/// lines, it also covers what no other scope wrote. If others overwrote all that it did there, it
/// covers their lines. The set is empty where nothing in this file points to the scope.
pub fn lines_of_each(scopes: &[&Scope], patch: &Patch, regions: &[&Region]) -> Vec<BTreeSet<u32>> {
    let mut changed = changed_in(patch);
    // A line that the squash adds or removes twice cannot say which of the two is whose.
    let mut counts: HashMap<String, usize> = HashMap::new();
    for line in &changed {
        *counts.entry(line.hash.clone()).or_default() += 1;
    }
    changed.retain(|line| counts.get(&line.hash) == Some(&1));
    let own_of = |scope: &&Scope| {
        let hashes: HashSet<&str> = scope.hashes.split(' ').collect();
        Vec::from_iter((changed.iter()).filter(|line| hashes.contains(line.hash.as_str())))
    };
    let owned: Vec<Vec<&ChangedLine>> = scopes.iter().map(own_of).collect();
    let written = |own: &[&ChangedLine]| -> BTreeSet<u32> {
        let added = own.iter().filter(|line| line.is_added);
        added.map(|line| line.span.0).collect()
    };
    let taken: BTreeSet<u32> = owned.iter().flat_map(|own| written(own)).collect();
    let owners = innermost_definitions(regions, patch.new.lines().count());

    let cover = |(scope, own): (&&Scope, &Vec<&ChangedLine>)| {
        let mut lines = written(own);
        let owner_of = |line: &u32| owners.get(*line as usize).copied().flatten();
        let mut names: BTreeSet<&str> = lines.iter().filter_map(owner_of).collect();
        names.extend(scope.anchors.iter().map(String::as_str));
        let mut areas: HashMap<&str, Vec<u32>> = HashMap::new();
        for (line, owner) in (0..).zip(&owners) {
            if let Some(name) = owner.filter(|name| names.contains(name)) {
                areas.entry(name).or_default().push(line);
            }
        }
        let removals = own.iter().filter(|line| !line.is_added);
        let removals = removals.map(|line| {
            // A hunk may run on into a definition that is another commit's.
            let is_near = |line: &u32| owner_of(line).is_none_or(|name| names.contains(name));
            Vec::from_iter((line.span.0..=line.span.1).filter(is_near))
        });
        let own_lines = lines.clone();
        for area in areas.into_values().chain(removals) {
            let is_overwritten = !area.iter().any(|line| own_lines.contains(line));
            lines.extend((area.iter()).filter(|line| is_overwritten || !taken.contains(line)));
        }
        lines
    };
    scopes.iter().zip(&owned).map(cover).collect()
}

struct ChangedLine {
    /// It starts with `-` for a removed line.
    hash: String,
    is_added: bool,
    /// The first and last line that stand for it in the new text.
    span: (u32, u32),
}

fn changed_in(patch: &Patch) -> Vec<ChangedLine> {
    let [old, new] = [&patch.old, &patch.new].map(|text| Vec::from_iter(text.lines()));
    let mut changed = Vec::new();
    for hunk in &patch.hunks {
        let (start, end) = (hunk.new.start as u32, hunk.new.end as u32);
        for at in hunk.old.clone() {
            let line = old.get(at).filter(|line| has_words(line));
            changed.extend(line.map(|line| ChangedLine {
                hash: format!("-{}", line_hash(line)),
                is_added: false,
                span: match hunk.new.len() {
                    0 => (start.max(1), start + 1),
                    // Lines that were replaced one for one keep their order.
                    count if count == hunk.old.len() => {
                        let line = start + 1 + (at - hunk.old.start) as u32;
                        (line, line)
                    }
                    _ => (start + 1, end),
                },
            }));
        }
        for at in hunk.new.clone() {
            let line = new.get(at).filter(|line| has_words(line));
            changed.extend(line.map(|line| ChangedLine {
                hash: line_hash(line),
                is_added: true,
                span: (at as u32 + 1, at as u32 + 1),
            }));
        }
    }
    changed
}

/// Returns the name of the innermost changed definition around each line, by the line's number.
fn innermost_definitions<'a>(regions: &[&'a Region], length: usize) -> Vec<Option<&'a str>> {
    let mut definitions = Vec::from_iter(regions.iter().filter(|it| is_definition(it)));
    definitions.sort_by_key(|it| std::cmp::Reverse(it.lines.end.saturating_sub(it.lines.start)));
    let mut owners = vec![None; length + 1];
    for region in definitions {
        let lines = owners.iter_mut().take(region.lines.end as usize + 1);
        for owner in lines.skip(region.lines.start as usize) {
            *owner = Some(region.ast_anchor.name.as_str());
        }
    }
    owners
}

fn is_definition(region: &Region) -> bool {
    ![FILE, HUNK].contains(&region.ast_anchor.kind.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Squashes the steps between these versions of a file that has no definitions.
    fn covered(versions: &[&str]) -> Vec<Vec<u32>> {
        let patch = |old: &str, new: &str| Patch::between(old.into(), new.into()).unwrap();
        let scope = |pair: &[&str]| {
            let changed = changed_in(&patch(pair[0], pair[1])).into_iter();
            of(changed.map(|line| line.hash).collect(), [].into_iter())
        };
        let scopes = Vec::from_iter(versions.windows(2).map(scope));
        let whole = patch(versions[0], versions[versions.len() - 1]);
        let lines = lines_of_each(&Vec::from_iter(&scopes), &whole, &[]);
        lines.into_iter().map(Vec::from_iter).collect()
    }

    #[test]
    fn neighbouring_lines_keep_their_own_reasons() {
        let versions = ["a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 2\nb: 2\n"];
        assert_eq!(covered(&versions), [[1], [2]]);
    }

    #[test]
    fn an_overwritten_change_covers_the_line_in_its_place() {
        let versions = ["a: 1\nb: 1\n", "a: 2\nb: 1\n", "a: 3\nb: 1\n"];
        assert_eq!(covered(&versions), [[1], [1]]);
    }
}
