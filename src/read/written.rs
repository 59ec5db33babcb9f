//! The lines that a commit wrote in one file.

use crate::git::{CommitId, MAX_FILE_BYTES, ObjectId, Patch, Repo};
use crate::note::Region;

/// A commit that wrote this share of a region's lines wrote the whole of it. A diff may pair a new
/// definition's closing line with an old one's, so the share is not all.
const MIN_PERCENT_FOR_WHOLE: usize = 80;

/// The lines that a commit wrote in one region.
pub struct Written<'a> {
    pub lines: Vec<&'a [u8]>,
    /// Whether they are nearly all of the region.
    pub is_whole: bool,
}

/// What the commit did to one file, which it knew by this name.
pub fn patch_of(repo: &Repo, commit: CommitId, path: &str) -> Option<Patch> {
    let commit = repo.commit(commit).ok()?;
    let parent = commit
        .parents
        .first()
        .map(|parent| repo.commit(*parent))
        .transpose()
        .ok()?;
    let (old, new) = (
        parent.and_then(|parent| repo.entry(parent.tree, path)),
        repo.entry(commit.tree, path),
    );
    // With no old side it may be a rename, whose lines are not the commit's own.
    let old = match old {
        Some(old) => Some(old),
        None => {
            let mut changes = repo.changes(&commit).ok()??.into_iter();
            changes.find(|change| change.path == path)?.old
        }
    };
    let text = |blob: Option<ObjectId>| {
        blob.map_or(Some(Vec::new()), |blob| {
            repo.blob(blob, MAX_FILE_BYTES).ok()?
        })
    };
    Patch::between(text(old)?, text(new)?)
}

/// `lines` are those of the patch's new side.
pub fn written<'a>(patch: &Patch, lines: &[&'a [u8]], region: &Region) -> Written<'a> {
    let (start, end) = (
        (region.lines.start as usize).saturating_sub(1),
        region.lines.end as usize,
    );
    let parts = patch
        .hunks
        .iter()
        .filter_map(|hunk| lines.get(hunk.new.start.max(start)..hunk.new.end.min(end)));
    let own: Vec<&[u8]> = parts.flatten().copied().collect();
    Written {
        is_whole: !own.is_empty()
            && 100 * own.len() >= MIN_PERCENT_FOR_WHOLE * end.saturating_sub(start),
        lines: own,
    }
}
