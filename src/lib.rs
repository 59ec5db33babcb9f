//! Ultragit keeps the why of a change next to the commit.
//!
//! The supported interface is the `git ultragit` command line and the note format.
//! This library serves the binaries; `docs/architecture.md` describes its layers.

#[doc(hidden)]
pub mod commands;

mod cli;
mod config;
mod env;
mod error;
mod files;
mod git;
mod glob;
mod process;
mod redact;
mod syntax;
mod ui;
