//! Tells whether a change mixes unrelated concerns. `docs/concerns.md` has the method and its
//! accuracy.
//!
//! `edit` reduces each file's change to sets of words, `signals` compares two of them, and `model`
//! groups the files by those signals. `role`, `edit`, `signals`, `model` and `weights` import
//! nothing else from this crate, because the measurement in `benches/concerns` compiles the same
//! files.

mod commands;
mod detect;
mod edit;
mod history;
mod model;
mod role;
mod signals;
mod weights;

pub use commands::{split_commands, split_staged_commands};
pub use detect::{Changed, Concern, MAX_FILES, detect};
