//! What each language's code means, with one file for each language.
//!
//! A file has two public functions, which the language's row in `languages.rs` names. `role` says
//! what a node of the syntax tree defines, and `is_import` whether a trimmed line starts with an
//! import.

pub mod c;
pub mod csharp;
pub mod go;
pub mod java;
pub mod javascript;
pub mod kotlin;
mod node;
pub mod php;
pub mod python;
pub mod ruby;
pub mod rust;
pub mod shell;
pub mod swift;

pub use node::{Candidate, Item, Role, Scope};
