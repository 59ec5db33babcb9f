//! Tables of edits. A source is written once, with `«before¦after»` where the two versions differ.

mod configuration;
mod languages;
mod reports;
mod table;
