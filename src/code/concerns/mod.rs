//! Tells whether a change mixes unrelated concerns. `docs/concerns.md` has the method and its
//! accuracy.
//!
//! `edit` reduces each file's change to sets of words, and `footprint` adds what recent commits say
//! about the file. `signals` compares two edits, and `model` groups the files by those signals.
//! These four, `role` and `set` import nothing else from this crate, because the measurement in
//! `benches/concerns` compiles the same files.

mod commands;
mod detect;
mod edit;
mod footprint;
mod history;
mod model;
mod role;
mod set;
mod signals;
mod weights;

pub use commands::{split_commands, split_staged_commands};
pub use detect::{Changed, Concern, MAX_FILES, detect};
