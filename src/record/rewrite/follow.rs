//! Follows a rewrite that git, the user or a filter's record vouches for.
//!
//! The link is trusted, so every reason follows unless the rewrite removed its change. Where the
//! source's lines cannot be compared, the reasons follow by the files that they name.

use std::collections::BTreeSet;

use super::matcher::Matcher;
use super::traced_reason::Match;
use crate::error::Result;
use crate::note::{Operation, Reason};
use crate::store::notes::Overlay;
use crate::store::rewrite_log::Link;

impl Matcher<'_> {
    /// Returns the reasons of the link's source that belong on its target.
    pub fn follow(&self, notes: &Overlay<'_>, link: Link) -> Result<Match> {
        // A filter may change every path and line, and it usually prunes the source.
        if link.operation == Operation::Recovered || !self.repo.has_commit(link.source) {
            return self.follow_by_note(notes, link);
        }
        let source = self.fingerprint(link.source)?;
        let target = self.fingerprint(link.target)?;
        let is_unchanged = source.is_same_change(&target);
        let mut reasons = self.traced_reasons(notes, &source, &target);
        reasons.retain(|traced| {
            link.keeps_all_reasons || is_unchanged || self.survives(traced, &target)
        });
        Ok(Match {
            source: link.source,
            operation: link.operation,
            reasons: reasons
                .iter()
                .map(|traced| traced.narrowed(&target))
                .collect(),
            is_unchanged,
        })
    }

    /// Follows a link without the source's lines, by the files that its reasons name.
    fn follow_by_note(&self, notes: &Overlay<'_>, link: Link) -> Result<Match> {
        let changes = self.repo.changes(&self.repo.commit(link.target)?)?;
        let paths = changes.into_iter().flatten().map(|change| change.path);
        Ok(Match {
            source: link.source,
            operation: link.operation,
            reasons: narrow_by_path(
                notes.reasons(link.source),
                &paths.collect(),
                link.keeps_all_reasons,
            ),
            is_unchanged: false,
        })
    }
}

/// Gives each reason the new `paths` of its files. One whose files are all gone takes the paths
/// that no reason accounts for, as they may be renamed. With none, it stays only if `keep_all`.
fn narrow_by_path(reasons: Vec<Reason>, paths: &BTreeSet<String>, keep_all: bool) -> Vec<Reason> {
    let find = |reason: &Reason| -> BTreeSet<String> {
        let files = reason.files.iter();
        files
            .filter_map(|file| new_path(file, paths))
            .cloned()
            .collect()
    };
    let found: Vec<_> = reasons.iter().map(find).collect();
    let unaccounted = found
        .iter()
        .fold(paths.clone(), |rest, files| &rest - files);
    let narrow = |(reason, mut files): (Reason, BTreeSet<String>)| {
        if files.len() < reason.files.len() {
            files.extend(unaccounted.iter().cloned());
        }
        let stays = keep_all || reason.files.is_empty() || !files.is_empty();
        stays.then_some(Reason { files, ..reason })
    };
    reasons.into_iter().zip(found).filter_map(narrow).collect()
}

/// The same path, or one that differs only by leading folders.
fn new_path<'a>(old: &str, paths: &'a BTreeSet<String>) -> Option<&'a String> {
    let is_below = |long: &str, short: &str| {
        long.strip_suffix(short)
            .is_some_and(|folders| folders.ends_with('/'))
    };
    let moved = || {
        paths
            .iter()
            .find(|path| is_below(path, old) || is_below(old, path))
    };
    paths.get(old).or_else(moved)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn narrowed(files: &[&str], paths: &[&str]) -> Vec<String> {
        let reason = |file: &&str| Reason {
            files: [file.to_string()].into(),
            ..Reason::default()
        };
        let paths = paths.iter().map(|path| path.to_string()).collect();
        let reasons = narrow_by_path(files.iter().map(reason).collect(), &paths, false);
        reasons
            .into_iter()
            .map(|reason| Vec::from_iter(reason.files).join(" "))
            .collect()
    }

    #[test]
    fn files_are_found_in_other_folders_and_under_other_names() {
        assert_eq!(narrowed(&["a", "lib/b"], &["sub/a", "b"]), ["sub/a", "b"]);
        assert_eq!(narrowed(&["a", "b"], &["a", "renamed"]), ["a", "renamed"]);
    }

    #[test]
    fn a_reason_goes_with_its_filtered_files() {
        assert_eq!(narrowed(&["a", "secret"], &["a"]), ["a"]);
    }
}
