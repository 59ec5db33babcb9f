//! Whether a target is as its assumption found it, as somebody last acknowledged it, or neither.
//!
//! An acknowledgement accepts the target as it is in the acknowledging commit. So it covers the
//! changes up to there, and no later one.

use super::engine::Engine;
use super::in_force::InForce;
use super::recorded::{Origin, Recorded};
use super::state::{State, Watch};
use crate::error::Result;
use crate::git::CommitId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Unchanged,
    Acknowledged(CommitId),
    Changed,
}

/// An assumption whose target was found.
pub struct Watched<'a> {
    pub assumption: &'a Recorded,
    pub watch: Watch,
    /// The target as the assumption found it.
    pub first: Moment,
}

/// A target's state, and the commit whose files show it. That is unknown when a rebase has left
/// only a digest of it.
#[derive(Clone)]
pub struct Moment {
    pub commit: Option<CommitId>,
    pub state: State,
}

impl Engine<'_> {
    /// `None` when the assumption watches nothing.
    pub fn watched<'a>(&self, assumption: &'a Recorded) -> Result<Option<Watched<'a>>> {
        let Some(watch) = self.watch(assumption)? else {
            return Ok(None);
        };
        let mut first = self.moment(&watch, assumption.commit)?;
        if let Some(digest) = &assumption.first_digest
            && first.state.digest() != Some(digest)
        {
            first = self.before_rebase(assumption, &watch, digest)?;
        }
        Ok(Some(Watched {
            assumption,
            watch,
            first,
        }))
    }

    /// The target as it was before the assumption's commit was rebased onto a change of it.
    fn before_rebase(&self, assumption: &Recorded, watch: &Watch, digest: &str) -> Result<Moment> {
        if let Origin::Reason {
            commit: Some(origin),
            ..
        } = assumption.origin
            && self.repo.has_commit(origin)
        {
            let then = self.moment(watch, origin)?;
            if then.state.digest() == Some(digest) {
                return Ok(then);
            }
        }
        let mut state = self.remembered_state(watch, watch.start.commit)?;
        if let Some(snapshot) = state.snapshot.as_mut().filter(|it| it.digest != digest) {
            (snapshot.digest, snapshot.value) = (digest.to_owned(), String::new());
        }
        let commit = None;
        Ok(Moment { commit, state })
    }

    pub fn moment(&self, watch: &Watch, commit: CommitId) -> Result<Moment> {
        Ok(Moment {
            commit: Some(commit),
            state: self.remembered_state(watch, commit)?,
        })
    }

    pub fn verdict(
        &self,
        in_force: &InForce,
        watched: &Watched<'_>,
        now: &State,
    ) -> Result<Verdict> {
        if now.is_same(&watched.first.state) {
            return Ok(Verdict::Unchanged);
        }
        for commit in self.last_acknowledgements(in_force, watched.assumption)? {
            if now.is_same(&self.remembered_state(&watched.watch, commit)?) {
                return Ok(Verdict::Acknowledged(commit));
            }
        }
        Ok(Verdict::Changed)
    }

    /// The acknowledging commits that no later one has replaced. Branches that were merged can
    /// each have one.
    pub fn last_acknowledgements(
        &self,
        in_force: &InForce,
        assumption: &Recorded,
    ) -> Result<Vec<CommitId>> {
        let all = self.acknowledgements_of(in_force, assumption)?;
        let mut last = Vec::new();
        'commits: for &commit in &all {
            // The same sentence may have been recorded, and acknowledged, once before.
            for &other in all.iter().chain([&assumption.commit]) {
                if other != commit && self.reaches(other, commit)? {
                    continue 'commits;
                }
            }
            last.push(commit);
        }
        Ok(last)
    }
}
