//! Setting a repository up, checking it, and leaving it as we found it.

mod agents;
pub mod atomic;
mod config_draft;
mod config_file;
mod consent;
pub mod ephemeral;
mod exclude;
pub mod first_reason;
mod git_config;
mod hooks;
pub mod init;
mod lefthook_local;
pub mod model;
mod plan;
pub mod reach;
mod record;
mod report;
mod route;
pub mod status;
pub mod sync;
mod unhook;
pub mod uninstall;

pub use record::Sharing;
pub use report::{Level, Line};
