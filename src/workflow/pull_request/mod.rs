//! The open pull request of the current branch.
//!
//! The forge is asked after a push. The answer is remembered, so that other events need no network.

mod answer;
mod branch;
mod hosts;
mod lookup;
mod programs;
mod subscription;

pub use subscription::{announcement, known, resume, subscribe, subscription_file};
