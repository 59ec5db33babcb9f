//! Whether a target has changed, judged by its syntax tokens.
//!
//! A file becomes a tree of [`node::Node`]s from which everything that does not count is gone.
//! `build` makes it from a language's syntax tree, with `literals` for strings and numbers and
//! `tidy` for what formatters change. `config` makes it from a configuration file, and `plain`
//! from any other text. So `x = ('a')  # why` and `x = "a"` give the same tree.
//!
//! `targets` names the parts of that tree that can be watched, and `inputs` adds what a target's
//! value comes from. `document` hashes the two into a digest, and `difference` says where two
//! versions part.

mod build;
mod config;
mod constructors;
mod declarations;
mod difference;
mod document;
mod inputs;
mod literals;
mod names;
mod node;
mod parsed;
mod plain;
mod position;
mod render;
mod targets;
#[cfg(test)]
mod tests;
mod tidy;
mod watched;

pub use document::Document;
pub use plain::{is_word_byte, occurrences};
pub use watched::{Difference, Watched};
