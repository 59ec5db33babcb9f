//! The recorded assumptions as they stand now: what relies on a file, and which changes are findings.

pub mod dependents;
pub mod findings;
pub mod locate;
