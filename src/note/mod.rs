//! The note: the JSON that is stored beside a commit. `docs/format.md` describes it for other
//! programs.
//!
//! `format` has the types and their encoding, and `merge` joins two notes of one commit. `input`
//! holds a reason that has no commit yet, and `message` finds the reasons in a commit's message.

mod format;
mod input;
mod merge;
pub mod message;

pub use format::*;
pub use input::{MAX_REASON_BYTES, ReasonInput};
