//! Everything between a commit and its note.
//!
//! `capture` runs inside git's hooks and queues a job. The `worker` takes each job, has `annotate`
//! build the note, and has `rewrite` say which reasons follow the commit from earlier ones.

pub mod annotate;
pub mod capture;
pub mod provider;
pub mod refresh;
pub mod rewrite;
pub mod worker;
