//! The tools. Each file holds one tool's description and the function that answers it.

mod check;
mod code;
mod read;
mod record;
mod search;
mod tool;

pub use tool::Tool;

pub const ALL: [&Tool; 4] = [&read::READ, &search::SEARCH, &check::CHECK, &record::RECORD];
