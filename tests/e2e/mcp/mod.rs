//! `git ultragit mcp`, as a client talks to it, and its registration by `init`.

mod client;
mod protocol;
mod registration;
mod tools;
