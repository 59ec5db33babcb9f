//! Which commits are behind a file's lines, including those whose lines were overwritten.
//!
//! `git blame` stops at the last commit that touched a line, be it only a comment or a formatter.
//! `git log -L` goes on, but one range at a time, and cannot tell those commits from the one that
//! set a value. So we walk the history ourselves, once for all lines:
//!
//! | Module | Job |
//! |---|---|
//! | `walk` | Visits the commits, and loads the versions of the file |
//! | `track` | Carries each line through one commit, and says what the commit did to it |
//! | `pairing` | Finds the old lines that a changed line stands for |
//! | `moves` | Finds lines that came from another file |
//! | `tokens` | Splits a line so that layout does not count |

mod ignored;
mod moves;
mod pairing;
mod tokens;
mod touches;
mod track;
mod walk;

pub use ignored::ignored_commits;
pub use tokens::has_words;
pub use touches::{LineHistory, Role, Touch, Touches};
pub use walk::{Request, walk};
