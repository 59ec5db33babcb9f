//! Setting a repository up, checking it, and leaving it as we found it.

pub mod atomic;
pub mod clients;
mod config_draft;
mod config_file;
mod consent;
pub mod ephemeral;
mod exclude;
pub mod first_reason;
mod git_config;
pub mod hooks;
pub mod init;
pub mod model;
pub mod parts;
mod plan;
mod record;
mod report;
pub mod shims;
pub mod status;
pub mod sync;
pub mod uninstall;

pub use record::Sharing;
pub use report::{Level, Line};
