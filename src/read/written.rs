//! The lines that a commit wrote in one file.

use bstr::ByteSlice;

use crate::git::{CommitId, FILE_LIMIT, ObjectId, Patch, Repo};
use crate::note::Region;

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
        blob.map_or(Some(Vec::new()), |blob| repo.blob(blob, FILE_LIMIT).ok()?)
    };
    compare(text(old)?, text(new)?)
}

/// Diffs only the part that differs, since libgit2 hashes all that it is given.
fn compare(old: Vec<u8>, new: Vec<u8>) -> Option<Patch> {
    const BLOCK: usize = 256;
    /// Blocks kept around the change, so that a hunk can slide to its natural place.
    const MARGIN: usize = 2;
    let is_same = |(old, new): &(&[u8], &[u8])| old == new;
    let bytes = |blocks: usize| blocks.saturating_sub(MARGIN) * BLOCK;
    let same = bytes(
        old.chunks(BLOCK)
            .zip(new.chunks(BLOCK))
            .take_while(is_same)
            .count(),
    );
    let head = old.get(..same)?.rfind_byte(b'\n').map_or(0, |at| at + 1);
    let (old_rest, new_rest) = (old.get(head..)?, new.get(head..)?);
    let same = bytes(
        old_rest
            .rchunks(BLOCK)
            .zip(new_rest.rchunks(BLOCK))
            .take_while(is_same)
            .count(),
    );
    let tail = old_rest
        .get(old_rest.len() - same..)?
        .find_byte(b'\n')
        .map_or(0, |at| same - at - 1);
    let middle = |rest: &[u8]| Some(rest.get(..rest.len() - tail)?.to_vec());
    let mut hunks = Patch::between(middle(old_rest)?, middle(new_rest)?)
        .ok()??
        .hunks;
    let skipped = old.get(..head)?.find_iter("\n").count();
    for lines in hunks
        .iter_mut()
        .flat_map(|hunk| [&mut hunk.old, &mut hunk.new])
    {
        *lines = lines.start + skipped..lines.end + skipped;
    }
    Some(Patch { old, new, hunks })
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
    // A diff may pair a new definition's closing line with an old one's.
    Written {
        is_whole: !own.is_empty() && 5 * own.len() >= 4 * end.saturating_sub(start),
        lines: own,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comparing_only_the_middle_finds_the_same_hunks() {
        let lines: Vec<String> = (0..400).map(|n| format!("line number {n}\n")).collect();
        for at in (0..=398).step_by(7).chain([398]) {
            for (removed, added) in [(0, "new\n"), (2, ""), (1, "one\ntwo")] {
                let mut edited = lines.clone();
                edited.splice(at..at + removed, [added.to_owned()]);
                let (old, new) = (lines.concat().into_bytes(), edited.concat().into_bytes());
                let spans = |patch: Patch| -> Vec<_> {
                    patch
                        .hunks
                        .into_iter()
                        .map(|hunk| (hunk.old, hunk.new))
                        .collect()
                };
                let whole = Patch::between(old.clone(), new.clone()).unwrap().unwrap();
                assert_eq!(spans(compare(old, new).unwrap()), spans(whole));
            }
        }
    }
}
