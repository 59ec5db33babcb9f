//! Finds the commits whose reasons speak of some words, best first.
//!
//! SQLite's FTS5 does the stemming and ranks by BM25. Its index only says which commits to look
//! at: what a [`Hit`] shows is read from the commit and its note as they are now.
//!
//! ```text
//! words      splits text into terms, and identifiers into their parts
//! question   turns what the user typed into a query that is always valid
//! document   what is searched of one commit
//! database   the tables, and all SQL on them
//! update     brings the tables up to a history and its notes
//! cache      keeps the tables in a file, and replaces a damaged one
//! snippet    picks the words to show
//! hits       `View::search`, which puts these together
//! ```

mod cache;
mod database;
mod document;
mod hits;
mod question;
mod snippet;
mod update;
mod words;

pub use hits::{Hit, SearchQuery};
