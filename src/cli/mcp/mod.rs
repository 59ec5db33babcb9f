//! `git ultragit mcp`: a Model Context Protocol server on stdin and stdout.
//!
//! It answers one request at a time. `transport` reads the lines, `protocol` decides what each one
//! asks for, and `tools` puts that question to a reading session. Only `verb` opens a repository,
//! so the rest can be fuzzed without one.

mod arguments;
mod protocol;
mod reply;
mod tools;
pub mod transport;
mod verb;

pub use verb::main;
