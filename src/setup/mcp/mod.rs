//! Registers `git ultragit mcp` in the project file of an agent's client, and takes it out again.
//!
//! `project_file` knows each client's file, and `json` and `toml` edit its text. `registration`
//! plans the change, and records what uninstall needs to reverse it.

mod json;
mod project_file;
mod registration;
mod toml;

pub use registration::{install, remove, status};
