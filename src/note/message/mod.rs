//! A commit message as a reason. It is read from the commit, and never copied into a note.
//!
//! The body is split into parts, each with a kind that says how much it tells a reader:
//!
//! ```text
//! Pool connections                          the subject
//!
//! We ran out of sockets in a storm.         Prose
//!
//!     open files: 1024 of 1024              Log
//!
//! Rejected: a larger limit | it hides leaks Rejected
//! Signed-off-by: A U Thor <a@example.com>   left out
//! ```

mod keys;
mod parse;
mod part;
mod pull_request;
#[cfg(test)]
mod tests;

pub use parse::{has_escaped_line_ends, is_list_item};
pub use part::{Kind, Message, Part, Record};
pub use pull_request::{merged_pull_request, squashed_pull_request};
