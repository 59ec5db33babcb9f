//! From the sentence of an assumption to the target that it watches.

mod mentions;
mod resolution;
mod resolver;

pub use mentions::sentences;
pub use resolution::{Resolution, Target, Unresolved};
pub use resolver::Resolver;
