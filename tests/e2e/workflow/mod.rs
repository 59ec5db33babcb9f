//! What agents hear, pull requests and fixups.

pub mod absorb;
pub mod asking;
mod clients;
pub mod events;
mod listeners;
pub mod pull_requests;
pub mod reasons;
