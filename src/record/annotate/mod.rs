//! Turns a commit into a note.
//!
//! `filter` decides whether the commit is worth one, and `local` builds it without a model. `model`
//! adds inferred text where a provider is set up, and `backfill` handles whole ranges.

pub mod assumptions;
pub mod backfill;
pub mod filter;
pub mod local;
pub mod model;
