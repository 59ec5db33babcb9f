//! From a commit to its note, and through rewrites.

pub mod annotate;
pub mod assumptions;
pub mod commit;
pub mod filter;
pub mod harmless;
pub mod models;
pub mod rewrite_model;
pub mod rewrites;
pub mod worker;
