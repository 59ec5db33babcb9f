//! Turning staged hunks into fixups of the commits that they correct.
//!
//! Commits are built in the object store and the branch moves once, at the end. The index and
//! the working tree are never written, so what is not absorbed simply stays as it was.

mod commits;
mod fold;
mod hunks;

pub use commits::{Options, run, undo};
pub use hunks::Outcome;
