//! Notes, settings, pending context and sync.

pub mod config;
pub mod notes;
pub mod pending;
pub mod pending_held;
pub mod races;
pub mod storage;
pub mod stored;
pub mod sync;
