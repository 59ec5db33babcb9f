//! Whether a target has changed, judged by its syntax tokens.

mod watched;

pub use watched::{Difference, Watched};
