//! Ephemeral mode keeps everything in `.git/.githooks/`, with `core.hooksPath` pointing there.
//!
//! Each hook in that private folder is a stub that runs our block, the hook that git would have run
//! without us, and the parts. So no file of the working tree or of a hook manager is touched.

mod detect;
mod install;
mod removal;
mod setting;
mod status;

pub use detect::{has_traces, is_active, is_chosen, is_installed};
pub use install::{Options, install, serve};
pub use removal::{leave, remove};
pub use status::status;
