//! Undoes what formatters change, one node at a time, after its children are done.
//!
//! `shared` has the rules of all languages, and calls those of the file's own language first.

mod javascript;
mod others;
mod python;
mod rust;
mod shared;

pub use javascript::with_semicolons_before_signatures;
pub use shared::{drop_trailing_comma, tidy};
