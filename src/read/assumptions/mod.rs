//! The recorded assumptions as they stand now: what relies on a file, and which changes are findings.
//!
//! The work goes in four steps.
//!
//! 1. List the assumptions and acknowledgements of a history, from its notes and its messages
//!    (`catalog`, `sources`, `in_force`).
//! 2. Follow each target and dependent from the commit that recorded it to the version in
//!    question (`presence`, `moves`, `follow`).
//! 3. Compare the target with what it was then, and with what was acknowledged (`state`, `verdict`).
//! 4. Put that into a report (`findings`, `listing`, `reading`).
//!
//! Nearly every step is a function of commits and blobs, which never change. So its result is
//! kept in a `memo`, and no cache ever needs to be brought up to date.

mod catalog;
mod describe;
mod engine;
mod findings;
mod follow;
mod in_force;
mod listing;
mod memo;
mod moves;
mod presence;
mod range;
mod reading;
mod recorded;
mod report;
mod sentences;
mod sources;
mod state;
mod verdict;
mod version;

pub use report::{
    AssumptionState, ChangeKind, Changes, CheckReport, CheckRequest, Dependent, Unwatched, Waived,
};
