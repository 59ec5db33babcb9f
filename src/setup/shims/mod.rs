//! The shell that git runs to reach us, and where it may be put.

pub mod config_hooks;
mod folder;
mod hook;
pub mod lefthook;
pub mod managers;
pub mod private;
pub mod script;

pub use folder::{Folder, Obstacle};
pub use hook::{
    ALL, CAPTURE, COMMIT_MSG, Hook, POST_COMMIT, POST_MERGE, POST_REWRITE, PRE_COMMIT, PRE_PUSH,
};
pub use script::CHAINED;
