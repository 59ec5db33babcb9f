//! Whether a change mixes unrelated concerns. `docs/concerns.md` has the method and its accuracy.
//!
//! `role`, `edit`, `signals`, `model` and `weights` use only the standard library:
//! the measurement in `benches/concerns` compiles these same files.

mod commands;
mod detect;
mod edit;
mod history;
mod model;
mod role;
mod signals;
mod weights;

pub use commands::{split_commands, split_staged_commands};
pub use detect::{Changed, Concern, MAX_FILES, detect};
