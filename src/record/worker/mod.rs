//! The worker turns queued jobs into notes, and exits when none is left.
//!
//! Work starts in one of four places: `local_lane` for the hooks' jobs, `recover` for commits that
//! no hook saw, `model_lane` for queued calls to a model, and `enrich_range` for a backfill. All of
//! them gather notes in a `Batch`, which stores them in one ref update.
//!
//! The methods of `Batch` are spread over files that each call only those after them: `jobs`,
//! `arrived`, `retract`, `revise`, `inherit`, `unseen`, `carry` and `batch`.

mod arrived;
mod batch;
mod carry;
pub mod enrich_range;
mod inherit;
mod jobs;
mod local_lane;
pub mod model_lane;
mod recover;
mod report;
mod retract;
mod revise;
mod unseen;

pub use batch::Batch;
pub use local_lane::run_local_lane;
pub use recover::{recover, recover_new};
pub use report::Report;
