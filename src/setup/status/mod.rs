//! Whether everything works, and the remedy where it does not.
//!
//! Each check returns lines and uses no network. A check that fails becomes a fault of its own, so
//! that the others still run.

mod checks;
mod checkup;
mod hooks;
mod settings;
mod state;

pub use checks::{Outcome, displaced_hook, of_sync, run};
