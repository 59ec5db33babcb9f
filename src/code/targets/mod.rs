//! From the sentence of an assumption to the target that it watches, with no model.
//!
//! For `Assumes max_size in limits.toml is 16`, `words` finds a name and a path, and `sentence`
//! sees that the path says where the name is. `lookup` lists the things with that name, `rank`
//! chooses among them, and `interpret` keeps the smallest: the key, and not its file.
//!
//! `files` reads the tree, and `search` finds the files that hold a word without parsing them.
//! `nearest` suggests names for one that does not exist. docs/targets.md has the rules.

mod candidate;
mod files;
mod interpret;
mod lookup;
mod meaning;
mod nearest;
mod paths;
mod rank;
mod resolution;
mod resolver;
mod search;
mod sentence;
mod split;
mod words;

pub use resolution::{Resolution, Target, Unresolved};
pub use resolver::Resolver;
pub use split::sentences;
