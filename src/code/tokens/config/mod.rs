//! Configuration files as trees of tables, lists and pairs.
//!
//! A tree holds the data and not its spelling, so `a: [1]` equals `"a":` with `- 1` below it.

mod hcl;
mod json;
mod lines;
mod read;
mod toml;
mod yaml;

pub use read::tree;
