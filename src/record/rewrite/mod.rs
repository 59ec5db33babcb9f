//! Finds the commits that carry a change after a rewrite. It returns matches, and writes nothing.
//!
//! A reason belongs to the lines that it was written for. Where git vouches for a rewrite, a
//! reason follows unless its change is gone. Elsewhere the evidence is weighed, and in doubt
//! nothing is attached. Every case goes through the same four steps:
//!
//! 1. `fingerprint` counts the lines that a commit adds and removes, file by file.
//! 2. `alignment` puts the source's lines in the files where the target has them, so that a
//!    rename or moved code makes no difference to what follows.
//! 3. `likeness` counts what the two share, and `verdict` weighs that with the author, the author
//!    date and whether the source has left its branch. Both are pure functions.
//! 4. `ownership` finds each reason's own lines. `traced_reason` decides whether the target has
//!    them, and narrows the reason's files. `heirs` adds those where they were overwritten.
//!
//! Throughout this module, the source is the commit before the rewrite, the target is the commit
//! after it, and a run is a series of sources that were squashed.
//!
//! # Example
//!
//! Commit A adds `acquire`, six lines, to `pool.rs`, and four lines to `cache.rs`. A tool that
//! fires no hook splits it into B and C, and B puts `acquire` in `lease.rs`.
//!
//! ```text
//! A's fingerprint   pool.rs +6   cache.rs +4
//! B's fingerprint   lease.rs +6
//! A aligned to B    lease.rs +6  cache.rs +4
//! likeness          6 shared, 4 only in A, none only in B
//! ```
//!
//! Six lines of ten are too few for a copy. But B has A's author and author date, A is on no
//! branch any more, and all of B's lines are A's. The verdict is `Attach(Relation::Part)`, and B
//! gets A's reason with the files `["lease.rs"]`. C gets it in the same way, with `["cache.rs"]`.
//!
//! The sources come from `rebase` and `reset` where a hook or the reflog saw the rewrite, from
//! `commit_map` after `git filter-repo`, and otherwise from `search`. Of those, `screen` rules out
//! most by cheap facts, and `recover` judges the rest.

mod alignment;
mod boilerplate;
mod branches;
mod candidate;
mod commit_map;
mod counts;
mod departures;
mod evidence;
mod explained;
mod fingerprint;
mod follow;
mod heirs;
mod likeness;
mod matcher;
mod moves;
mod overwrites;
mod ownership;
mod rebase;
mod recover;
mod replacements;
mod reset;
mod run;
mod run_alignment;
mod screen;
mod search;
mod texts;
mod traced_reason;
mod verdict;
mod writers;

pub use matcher::Matcher;
pub use recover::Recovered;
pub use search::Search;
pub use traced_reason::Match;
