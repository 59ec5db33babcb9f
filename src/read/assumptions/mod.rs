//! The recorded assumptions as they stand now: what relies on a file, and which changes are findings.

mod findings;
mod locate;
mod recorded;
mod report;

pub use report::{
    AssumptionState, ChangeKind, Changes, CheckReport, CheckRequest, Dependent, Target, Unwatched,
    Waived,
};
