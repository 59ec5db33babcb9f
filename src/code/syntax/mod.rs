//! What a source file defines, and where.
//!
//! `languages` is the table of file types. `parse` builds a tree with a language's grammar, and
//! `walk` collects the definitions in it by that language's `rules`. `lines` judges single lines
//! without a parser.
//!
//! Only [`definitions`] and [`definitions_touching`] reach the grammars, so a binary that calls
//! neither does not link them.

mod comments;
mod definition;
mod find;
mod languages;
pub mod lines;
mod parse;
mod prefixes;
mod recent;
mod rules;
mod signature;
#[cfg(test)]
mod tests;
mod walk;

pub use definition::{Definition, short_name};
pub use find::{definitions, definitions_touching};
pub use languages::Language;
