//! What agents hear, pull requests and fixups.

pub mod absorb;
pub mod clients;
pub mod events;
pub mod pull_requests;
pub mod reasons;
