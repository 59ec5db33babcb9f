//! Setting a repository up, checking it, and leaving it as we found it.

pub mod atomic;
pub mod clients;
mod config_draft;
mod config_file;
mod config_undo;
mod consent;
mod content;
pub mod ephemeral;
mod exclude;
pub mod first_reason;
mod git_config;
mod hook_program;
mod hooks;
pub mod init;
pub mod model;
pub mod parts;
mod plan;
mod record;
mod report;
pub mod shims;
pub mod status;
mod step;
pub mod sync;
pub mod uninstall;

pub use record::Sharing;
pub use report::{Level, Line};
