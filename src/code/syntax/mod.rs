//! What a source file defines, and where.
//!
//! `languages` is the table of file types, in which `detect` finds a file's row. `parse` builds a
//! tree with a language's grammar, and `walk` collects the definitions in it by that language's
//! `rules`. `lines` judges single lines without a parser.
//!
//! Only the functions of `find` and `highlight` reach the grammars, so a binary that calls none of them does not
//! link any.

mod comments;
mod definition;
mod detect;
mod find;
mod highlight;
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

pub use definition::{Definition, is_named, segments, short_name};
pub use detect::has_targets;
#[cfg(test)]
use find::definitions;
pub use find::{definitions_touching, with_definitions};
pub use highlight::{Highlight, highlights};
pub use languages::{Format, Language, Literals};
pub use parse::with_tree;
pub use recent::forget_tree;
