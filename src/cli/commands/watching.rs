//! Tells whoever records an assumption what it watches, or why it watches nothing.
//!
//! Every function here returns lines of text, for [`print`] or for a tool's reply. None fails: the
//! words are recorded already, so a fault becomes one of the lines.

use std::collections::BTreeSet;

use crate::cli::output;
use crate::code::targets::{Resolver, sentences};
use crate::error::Result;
use crate::git::{CommitId, MAX_FILE_BYTES, ObjectId, Repo};
use crate::note::ReasonInput;
use crate::sys::files;

/// Untracked files past this many are taken for build output, and are not searched.
const MAX_UNTRACKED_FILES: usize = 500;

pub fn print(lines: &[String]) {
    lines.iter().for_each(output::remark);
}

/// Describes sentences that are about `own_files` in a tree.
pub fn lines(
    repo: &Repo,
    tree: ObjectId,
    own_files: &BTreeSet<String>,
    sentences: &[&str],
) -> Vec<String> {
    unless_empty(sentences, || {
        describe(&Resolver::new(repo, tree)?, own_files, sentences)
    })
}

/// Describes the assumptions of a reason that was given to a commit.
pub fn of_commit(repo: &Repo, commit: CommitId, reason: &ReasonInput) -> Vec<String> {
    let sentences = sentences(reason.dependencies.as_deref().unwrap_or_default());
    unless_empty(&sentences, || {
        let commit = repo.commit(commit)?;
        let changes = repo.changes(&commit)?.unwrap_or_default();
        let own_files: BTreeSet<String> = changes.into_iter().map(|change| change.path).collect();
        if own_files.is_empty() {
            let why = "this commit changes no file, so no code relies on its assumptions";
            return Ok(vec![format!(
                "[ultragit] Nothing is watched: {why}. Your words are kept."
            )]);
        }
        Ok(lines(repo, commit.tree, &own_files, &sentences))
    })
}

/// Describes the assumptions of a reason that waits for the commit of the work in progress.
pub fn of_uncommitted_work(repo: &Repo, reason: &ReasonInput) -> Vec<String> {
    let sentences = sentences(reason.dependencies.as_deref().unwrap_or_default());
    unless_empty(&sentences, || {
        let top = repo.require_work_tree("context")?;
        let head = repo.head()?.map(|head| repo.commit(head)).transpose()?;
        let (untracked, tracked): (Vec<_>, Vec<_>) = repo
            .dirty_files()?
            .into_iter()
            .partition(|it| it.status == "??");
        let (mut edits, mut own_files) = (Vec::new(), BTreeSet::new());
        for dirty in tracked
            .into_iter()
            .chain(untracked.into_iter().take(MAX_UNTRACKED_FILES))
        {
            // What cannot be read, such as a large file, can still be watched as a whole.
            let text =
                files::read(&top.join(&dirty.file), MAX_FILE_BYTES).unwrap_or(Some(Vec::new()));
            let text = text.map(|bytes| files::decode(&bytes).map_or(bytes, String::into_bytes));
            edits.extend(dirty.renamed_from.map(|old_path| (old_path, None)));
            edits.push((dirty.file.clone(), text));
            own_files.insert(dirty.file);
        }
        let resolver = Resolver::with_edits(repo, head.map(|head| head.tree), edits)?;
        describe(&resolver, &own_files, &sentences)
    })
}

fn describe(
    resolver: &Resolver<'_>,
    own_files: &BTreeSet<String>,
    sentences: &[&str],
) -> Result<Vec<String>> {
    let mut resolutions = resolver.resolve_all(sentences, own_files)?;
    resolver.suggest(&mut resolutions)?;
    Ok(output::watching::lines(sentences, &resolutions))
}

fn unless_empty(sentences: &[&str], describe: impl FnOnce() -> Result<Vec<String>>) -> Vec<String> {
    if sentences.is_empty() {
        return Vec::new();
    }
    describe().unwrap_or_else(|error| {
        let error = error.during("cannot tell what your assumptions watch");
        vec![format!("[ultragit] warning: {}", error.line())]
    })
}
