//! What an agent did, in terms that are the same for every client.

use std::path::PathBuf;

/// One thing that an agent did. Each path is absolute, or relative to where the hook was started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Started(PathBuf),
    Read(PathBuf),
    WillEdit(PathBuf),
    Edited(PathBuf),
    /// The agent pushed, or opened a pull request, from this folder.
    Pushed(PathBuf),
    /// The agent ran a command in this folder, which may have left a git operation stopped.
    Ran(PathBuf),
}

/// At most this many acts are taken from one tool call.
pub(super) const MAX_ACTS: usize = 1000;
