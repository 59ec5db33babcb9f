//! Getting git's hooks to call us beside whoever else owns them, checking that they do, and
//! taking that out again.

pub mod explain;
pub mod install;
pub mod lefthook_local;
pub mod remove;
pub mod route;
mod survey;
pub mod verify;
