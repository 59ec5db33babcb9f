//! Turning a commit into a note.

pub mod backfill;
pub mod filter;
pub mod local;
