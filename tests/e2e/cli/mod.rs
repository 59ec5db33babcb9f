//! The command line as a whole, and the examples in the manual.

pub mod dispatcher;
pub mod examples;
pub mod help;
pub mod readme;
mod web;
mod wrapping;
