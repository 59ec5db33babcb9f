//! Setting a repository up, checking it, and leaving it as we found it.

mod consent;
pub mod ephemeral;
mod exclude;
mod git_config;
mod hooks;
pub mod init;
pub mod model;
mod plan;
mod record;
mod report;
pub mod status;
pub mod sync;
mod unhook;
pub mod uninstall;

pub use record::Sharing;
pub use report::{Level, Line};
