//! The command line: `args` parses it, `commands` runs each verb, and `output` prints.
//!
//! This is the only folder that writes to the terminal.

pub mod args;
pub mod commands;
mod dispatch;
mod lsp;
pub mod mcp;
pub mod output;
pub mod programs;
mod web;
