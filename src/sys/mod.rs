//! The operating system: files, processes and the environment. Nothing here knows about git.

pub mod cache;
pub mod env;
pub mod files;
pub mod glob;
pub mod process;
pub mod redact;
