//! Sharing notes through an ordinary remote: fetch, merge note by note, and push without force.

mod exchange;
mod incoming;
mod outgoing;
mod remotes;
mod run;
mod state;

pub use exchange::wait;
pub use incoming::{has_unmerged, merge_fetched};
pub use outgoing::was_published;
pub use remotes::{PREFIX, follows_any, has_notes, push_remote, refspec};
pub use run::{Options, Outcome, Sync};
pub use state::standing;
