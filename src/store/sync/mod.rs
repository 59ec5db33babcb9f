//! Shares notes through an ordinary remote.
//!
//! A sync fetches the remote's notes, merges them note by note, and pushes without force. Only the
//! notes of commits that the remote has are pushed.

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
