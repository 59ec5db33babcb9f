//! How our notes and state sit in the user's repository.

mod copies;
mod encodings;
mod history;
pub mod large_folders;
mod shared;
