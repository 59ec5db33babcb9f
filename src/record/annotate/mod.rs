//! Turning a commit into a note.

pub mod assumptions;
pub mod backfill;
pub mod filter;
pub mod local;
pub mod model;
