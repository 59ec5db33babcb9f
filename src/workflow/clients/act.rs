//! What an agent did, in terms that are the same for every client.

use std::path::PathBuf;

/// Each path is absolute, or relative to where the hook was started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Started(PathBuf),
    Read(PathBuf),
    WillEdit(PathBuf),
    Edited(PathBuf),
    /// Pushed, or opened a pull request, from this folder.
    Pushed(PathBuf),
    /// Ran something in this folder, which may have left git stuck.
    Ran(PathBuf),
}

/// Looking for what one tool call did stops after this many finds.
pub(super) const MAX_ACTS: usize = 1000;
