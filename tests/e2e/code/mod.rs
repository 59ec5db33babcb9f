//! Regions and concerns.

pub mod concerns;
pub mod regions;
pub mod targets;
