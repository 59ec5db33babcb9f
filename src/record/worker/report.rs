//! The summary that a run of the worker hands to its command.

use crate::error::Error;

#[derive(Debug, Default)]
pub struct Report {
    /// How many jobs were finished.
    pub done: usize,
    /// How many commits got reasons by their content.
    pub recovered: usize,
    /// How many commits a model annotated.
    pub enriched: usize,
    /// Why jobs were parked or parts of them passed over.
    pub faults: Vec<Error>,
}
