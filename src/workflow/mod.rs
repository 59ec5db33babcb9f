//! What an agent should hear when something happens: the project's guidance, then the live state.
//!
//! `clients` turns a client's hook call into an event, and [`report()`] answers that event with
//! data for the command layer to print. `absorb` acts on the fixups that a report suggests.

pub mod absorb;
pub mod clients;
pub mod fixup_targets;
mod gather;
mod guidance;
pub mod pull_request;
pub mod reasons;
mod recovery;
mod report;
mod review;
pub mod sections;
pub mod session_memory;
pub mod turns;
mod unexplained;

pub use gather::{opening, report};
pub use guidance::Moment;
pub use recovery::Recovery;
pub use report::{Report, Request, State, Summary};
pub use unexplained::take_unexplained;
