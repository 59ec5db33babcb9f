//! The note: the JSON that is stored beside a commit. `docs/format.md` describes it for other
//! programs.
//!
//! `format` has the types, `encoding` turns them into a blob and back, and `ids` names reasons and
//! assumptions. `merge` joins two notes of one commit. `input` holds a reason that has no commit
//! yet, and `message` finds the reasons in a commit's message. `life` has the fields of added,
//! edited and retired reasons; `versions` and `retirements` say what holds after those. `trailers`
//! writes a reason into a message.

mod encoding;
mod format;
mod ids;
mod input;
mod life;
mod merge;
pub mod message;
mod retirements;
mod trailers;
mod versions;

pub use encoding::MAX_NOTE_BYTES;
pub use format::*;
pub use ids::short_hash;
pub use input::{MAX_REASON_BYTES, ReasonInput};
pub use life::{EndedAssumption, Location, Retirement, Retraction, Scope, Unknown};
pub use retirements::{Retired, Retirements, Speaker, part_hash};
