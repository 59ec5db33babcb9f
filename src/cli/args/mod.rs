//! The command line's grammar.
//!
//! Each verb has one table in `verbs/`. The parser, `-h`, the man page and the shell completions
//! are all made from that table, so they cannot disagree.

pub mod completions;
mod flag;
pub mod help;
pub mod man;
mod parse;
mod verb;
pub mod verbs;

pub use flag::{Flag, FlagSpec, List, Number, Path, Switch, Text};
pub use parse::Args;
pub use verb::{Rest, Verb};
