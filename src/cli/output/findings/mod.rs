//! What the check found, for a person, a program or a CI system.
//!
//! A [`Verdict`] holds the result, and each format has a file that lays it out. The sentences that
//! the formats share are in `wording`, and the one thing to do about a finding is in `next_step`.
//! Assumptions, values and paths are other people's text, so each format escapes them its own way.

mod format;
mod github;
mod gitlab;
mod markdown;
mod next_step;
mod sarif;
mod text;
mod verdict;
pub mod wording;

pub use format::Format;
pub use markdown::{ended_section, touched_section};
pub use next_step::NextStep;
pub use text::{among_git_output, report as text_report};
pub use verdict::Verdict;
