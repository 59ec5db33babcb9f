//! The result of a check, in the one shape that every format reads.

use crate::git::CommitId;
use crate::read::{AssumptionState, CheckReport, Dependent, Ended, Unwatched, Waived};

pub struct Verdict {
    pub findings: Vec<Dependent>,
    pub waived: Vec<Waived>,
    pub ended: Vec<Ended>,
    /// With `--all`: every assumption in force, the findings among them.
    pub all: Option<Vec<AssumptionState>>,
    /// How many assumptions have a target.
    pub watched: usize,
    /// False when only commit messages were checked.
    pub has_notes: bool,
    pub base: Option<CommitId>,
    pub tip: CommitId,
}

impl From<CheckReport> for Verdict {
    fn from(report: CheckReport) -> Self {
        Self {
            findings: report.findings,
            waived: report.waived,
            ended: report.ended,
            all: None,
            watched: report.watched,
            has_notes: report.has_notes,
            base: report.base,
            tip: report.tip,
        }
    }
}

impl Verdict {
    /// The verdict of `--all`, in which every changed assumption is a finding.
    pub fn of_all(states: Vec<AssumptionState>, tip: CommitId, has_notes: bool) -> Self {
        let changed = states.iter().filter_map(|state| match state {
            AssumptionState::Changed(dependent) => Some(dependent.clone()),
            _ => None,
        });
        let is_watching =
            |state: &&AssumptionState| !matches!(state, AssumptionState::WatchingNothing(_));
        Self {
            findings: changed.collect(),
            waived: Vec::new(),
            ended: Vec::new(),
            watched: states.iter().filter(is_watching).count(),
            all: Some(states),
            has_notes,
            base: None,
            tip,
        }
    }

    pub(super) fn unchanged(&self) -> Vec<&Dependent> {
        let states = self.all.iter().flatten();
        let unchanged = states.filter_map(|state| match state {
            AssumptionState::Unchanged(dependent) => Some(dependent),
            _ => None,
        });
        unchanged.collect()
    }

    pub(super) fn unwatched(&self) -> Vec<&Unwatched> {
        let states = self.all.iter().flatten();
        let unwatched = states.filter_map(|state| match state {
            AssumptionState::WatchingNothing(unwatched) => Some(unwatched),
            _ => None,
        });
        unwatched.collect()
    }
}
