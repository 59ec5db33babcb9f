//! Turning a commit into a note.

pub mod backfill;
pub mod dependencies;
pub mod filter;
pub mod local;
mod mentions;
pub mod model;
pub mod relying;
