//! All that Ultragit keeps: the notes, their index, the queue of jobs, the pending context and the
//! settings. `sync` shares the notes through a remote.

pub mod config;
pub mod index;
pub mod notes;
pub mod pending;
pub mod queue;
pub mod retirements;
pub mod rewrite_log;
pub mod sync;
pub mod watch_list;
