//! Ultragit keeps the why of a change next to the commit.
//!
//! The supported interface is the `git ultragit` command line and the note format.
//! This library serves the binaries; `docs/architecture.md` describes its layers.

#[doc(hidden)]
pub mod commands;
#[cfg(any(fuzzing, test))]
pub mod fuzz;

mod absorb;
mod agents;
mod annotate;
mod cache;
mod capture;
mod catchup;
mod cli;
mod concerns;
mod config;
mod env;
mod error;
mod files;
mod forge;
mod git;
mod glob;
mod index;
mod links;
mod note;
mod notes;
mod parts;
mod pending;
mod process;
mod process_tree;
mod provider;
mod queue;
mod read;
mod redact;
mod regions;
mod rewrite;
mod setup;
mod shims;
mod stack;
mod sync;
mod syntax;
mod ui;
mod worker;
mod workflow;
