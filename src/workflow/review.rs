//! Reviewing uncommitted work: its concerns, the commits that it corrects, and its findings.

use super::Report;
use super::fixup_targets::Stack;
use crate::code::concerns::{self, Changed};
use crate::error::Result;
use crate::git::{CommitId, DirtyFile, MAX_FILE_BYTES, Patch, UncommittedFile};
use crate::read::{Changes, CheckRequest, View};
use crate::sys::files;

/// The most changed files that are compared with `HEAD`.
const MAX_FILES: usize = 100;

/// Looks at the uncommitted change: its concerns, the commits that it corrects, and the assumptions that it touches.
pub(super) fn review(
    view: &View<'_>,
    head: Option<CommitId>,
    stack: Option<&Stack<'_>>,
    report: &mut Report,
) -> Result<()> {
    let repo = view.repo;
    let tree = head
        .map(|head| repo.commit(head))
        .transpose()?
        .map(|commit| commit.tree);
    let top = repo.require_work_tree("workflow")?;
    let patch = |dirty: &DirtyFile| {
        let old = tree
            .and_then(|tree| repo.entry(tree, dirty.old_path()))
            .map_or(Some(Vec::new()), |blob| {
                repo.blob(blob, MAX_FILE_BYTES).ok()?
            })?;
        let path = Some(top.join(&dirty.file)).filter(|path| !path.is_symlink())?;
        let mut new = files::read(&path, MAX_FILE_BYTES).ok()?.unwrap_or_default();
        // Git may check a file out with other line ends than it stores.
        if !old.contains(&b'\r') {
            new = bstr::ByteSlice::replace(&new[..], "\r\n", "\n");
        }
        Patch::between(old, new)
    };
    let dirty = &report.state.changes;
    let changed = dirty.iter().enumerate().map(|(index, dirty)| Changed {
        path: dirty.file.clone(),
        old_path: dirty.old_path().to_owned(),
        patch: (index < MAX_FILES).then(|| patch(dirty)).flatten(),
    });
    let changed: Vec<Changed> = changed.collect();
    report.concerns = Some(concerns::detect(repo, head, &changed))
        .filter(|found| found.len() > 1)
        .unwrap_or_default();
    let (Some(stack), false) = (stack, changed.is_empty()) else {
        return Ok(());
    };

    let edits = changed
        .iter()
        .filter(|file| file.path == file.old_path)
        .filter_map(|file| {
            Some((
                file,
                file.patch.as_ref().filter(|patch| !patch.new.is_empty())?,
            ))
        });
    report.fixups = edits
        .flat_map(|(file, patch)| stack.fixups(&file.path, patch))
        .flatten()
        .collect();
    if !report.fixups.is_empty() {
        let unpushed = stack.unpushed()?;
        report
            .fixups
            .retain(|fixup| unpushed.contains(&fixup.target));
    }
    report.touched = view.findings(&CheckRequest {
        uncommitted: Some(UncommittedFile::among(&report.state.changes)),
        ..CheckRequest::of(Changes::Uncommitted)
    })?;
    Ok(())
}
