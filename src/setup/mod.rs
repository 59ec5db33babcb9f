//! Sets a repository up, checks it, and leaves it as we found it: `init`, `status` and `uninstall`.
//!
//! Every change is first listed in a `plan`, which can be printed for a dry run and is applied
//! whole or not at all. `hooks` and `ephemeral` are the two ways for git to reach us, and `shims`
//! holds the shell that they install. `record` keeps what uninstall must know.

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
mod mcp;
pub mod model;
pub mod on_demand;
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
