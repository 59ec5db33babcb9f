//! What the actions on a reason share: their answer, and how they write.

use serde::Serialize;

use crate::error::Result;
use crate::git::CommitId;
use crate::note::Reason;
use crate::read::View;
use crate::record::worker::Batch;

/// A context that was stored.
#[derive(Debug, Clone, Serialize)]
pub struct Recorded {
    pub id: String,
    /// The commit whose note holds it, in this history if any does.
    pub commit: CommitId,
    pub context: Reason,
}

/// Stores what `change` puts in a batch, with one ref update. A note that the store refuses is an
/// error, so that the caller can hand the words back.
pub fn write<T>(view: &View<'_>, change: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
    let mut batch = Batch::new(view.repo, &view.config)?;
    let outcome = change(&mut batch)?;
    let (refused, passed_over) = batch.store()?;
    passed_over.into_iter().for_each(|fault| view.warn(fault));
    refused.into_values().try_for_each(Err)?;
    Ok(outcome)
}

/// Acknowledges assumptions at `HEAD`, whose code is what the user has reviewed.
pub fn acknowledge(view: &View<'_>, batch: &mut Batch<'_>, ids: &[String]) -> Result<()> {
    match ids {
        [] => Ok(()),
        _ => batch.append(view.repo.resolve("HEAD")?, None, ids),
    }
}

/// Returns the first of the commits that `HEAD` reaches.
pub fn in_history(view: &View<'_>, commits: &[CommitId]) -> Option<CommitId> {
    let head = view.repo.head().ok()??;
    commits
        .iter()
        .copied()
        .find(|it| view.repo.reaches(head, *it))
}
