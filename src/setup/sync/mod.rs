//! Turning automatic sync on and off, and saying how it stands.
//!
//! Fetching takes a refspec on each remote and the `post-merge` hook. Publishing also takes
//! `ultragit.autoSync` and the `pre-push` hook. The transfer itself is in `store::sync`.

mod configure;
mod join;
mod sharing;
mod standing;

pub use configure::choose;
pub use join::at_init;
pub use sharing::needed_hooks;
pub use standing::status;
