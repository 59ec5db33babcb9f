//! Ultragit keeps the why of a change next to the commit.
//!
//! The supported interface is the `git ultragit` command line and the note format.
//! This library serves the binaries; `docs/architecture.md` describes its layers.

#[doc(hidden)]
pub use cli::programs as commands;

mod cli;
mod code;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod record;
mod store;
mod sys;

mod error;
mod git;
mod note;
mod read;
mod setup;
mod workflow;
