//! One file for each verb, which parses its arguments, calls the library and prints the result.
//!
//! A verb's `main` hands its table and its body to `runner::run`. The body returns an exit code or
//! an error, and the runner reports the error.

pub mod absorb;
pub mod annotate;
pub mod auth;
mod capture;
pub mod check;
mod client;
pub mod commit;
mod commit_check;
pub mod config;
pub mod context;
mod exit;
pub mod hook;
pub mod init;
pub mod log;
pub mod lsp;
mod panics;
pub mod parts;
pub mod read;
pub mod reason;
mod reason_flags;
mod runner;
pub mod search;
mod session;
pub mod show;
pub mod status;
pub mod sync;
pub mod uninstall;
pub mod watching;
pub mod web;
pub mod workflow;

pub use exit::{FAILURE, FINDINGS, SUCCESS, USAGE};
pub use runner::finish;
pub(in crate::cli) use runner::run;
pub(in crate::cli::commands) use runner::{json_or, settings, wrong_arguments};
