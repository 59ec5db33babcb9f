//! Gives a reason to a commit: to the next one, or to one that exists.

use super::storing;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::{Operation, ReasonInput};
use crate::read::View;
use crate::record::capture::Capture;
use crate::store::notes;
use crate::store::pending::{Origin, Pending, PendingFile};
use crate::sys::env::Env;

/// What became of the pending context.
pub struct PendingChange {
    /// The reason that waits now, if any field was given.
    pub reason: Option<ReasonInput>,
    pub was_cleared: bool,
}

/// Replaces the given fields of the reason that waits for the next commit, or all of it with
/// `clear`. Reasons for other work are held first, and stay as they are.
pub fn set_pending(
    repo: &Repo,
    env: &Env,
    given: ReasonInput,
    clear: bool,
    warn: &dyn Fn(Error),
) -> Result<PendingChange> {
    let origin = (!given.is_empty()).then(|| Origin::here(repo, env.now.as_second()));
    let pending = Pending::new(repo);
    let locked = pending.lock()?;
    let mut capture = Capture::new(repo, env);
    // A fault in the settings is for the commit to report.
    capture.warnings.clear();
    let sorted = capture.sort_waiting(&locked, None);
    capture.warnings.drain(..).for_each(warn);
    sorted?;
    let mut change = PendingChange {
        reason: None,
        was_cleared: clear && locked.clear()?,
    };
    if given.is_empty() {
        return Ok(change);
    }
    let mut warnings = Vec::new();
    let earlier = locked
        .read(&mut warnings)
        .filter(|waiting| waiting.commit_token.is_none())
        .unwrap_or_default();
    warnings.into_iter().for_each(warn);
    let waiting = PendingFile::new(given.override_fields(earlier.input).checked()?, origin);
    locked.write(&waiting)?;
    change.reason = Some(waiting.input);
    Ok(change)
}

/// Adds a reason to a commit's note, beside those that it has. No model is asked.
pub fn attach(view: &View<'_>, commit: CommitId, input: &ReasonInput) -> Result<()> {
    let input = ReasonInput {
        author: view.repo.user_name(&view.env),
        ..input.clone()
    };
    storing::write(view, |batch| {
        batch.annotate(commit, Some(&input), Operation::Initial, true)
    })?;
    notes::pack_if_due(view.repo);
    Ok(())
}
