//! The coding agents that Ultragit can speak through.
//!
//! `init --agent` adds hooks to a client's settings. The client then sends a JSON [`Payload`] for
//! each event, which is reduced to a list of [`Act`]s.

mod act;
mod client;
mod payload;
pub mod settings;
mod shell;
pub mod tokenize;

pub use act::Act;
pub use client::{Client, OPENCODE_PLUGIN, RECORD, are_wired};
pub use payload::Payload;
