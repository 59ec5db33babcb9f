//! End-to-end tests: the built binaries, real git, temporary repositories.
#![cfg(unix)]

mod check;
mod cli;
mod code;
mod crashes;
mod git;
mod harness;
mod layers;
mod lsp;
mod mcp;
mod read;
mod record;
mod setup;
mod store;
mod sys;
mod workflow;
