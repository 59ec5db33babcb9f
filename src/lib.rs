//! Ultragit keeps the why of a change next to the commit.

mod glob;
mod redact;
mod syntax;
