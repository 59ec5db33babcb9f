//! Model providers: which one to ask, and how to ask it.
//!
//! Only [`Client`] reaches the network, so a binary that does not use it links no TLS.

mod choice;
mod client;
mod dialect;
mod fault;
mod proxy;
pub mod response;
mod table;
pub mod wire;

pub use choice::{Choice, Purpose, choose};
pub use client::Client;
pub use fault::{Fault, FaultKind};
pub use table::key_variables;

pub const NO_CREDENTIALS: &str = "No LLM credentials found.";

/// One question, whose answer is JSON of the given schema.
#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub system: &'a str,
    pub user: &'a str,
    pub schema: &'a serde_json::Value,
}
