//! What an agent did, in terms that are the same for every client.

use std::path::{Path, PathBuf};

/// One thing that an agent did. Each path is absolute, or relative to where the hook was started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Act {
    Started(PathBuf),
    /// The user sent a prompt.
    Prompted(PathBuf),
    /// The client is replacing the conversation with a summary.
    Compacted(PathBuf),
    /// Work passes to or from a subagent whose events look like the main agent's.
    Delegated(PathBuf),
    Read(PathBuf),
    WillEdit(PathBuf),
    Edited(PathBuf),
    /// The agent ran a command that commits in this folder. It may have failed.
    Committed(PathBuf),
    /// The agent pushed, or opened a pull request, from this folder.
    Pushed(PathBuf),
    /// The agent ran a command in this folder, which may have left a git operation stopped.
    Ran(PathBuf),
}

impl Act {
    /// Returns the folder that it happened in, and the path from there to its file, if it has one.
    pub fn place(&self) -> (&Path, Option<&Path>) {
        match self {
            Self::Read(file) | Self::WillEdit(file) | Self::Edited(file) => {
                // A patch may have taken the folder away with its last file.
                let folder = file.ancestors().skip(1).find(|folder| folder.is_dir());
                let folder = folder.unwrap_or(Path::new(""));
                (folder, file.strip_prefix(folder).ok())
            }
            Self::Started(folder)
            | Self::Prompted(folder)
            | Self::Compacted(folder)
            | Self::Delegated(folder)
            | Self::Committed(folder)
            | Self::Pushed(folder)
            | Self::Ran(folder) => (folder, None),
        }
    }
}

/// At most this many acts are taken from one tool call.
pub(super) const MAX_ACTS: usize = 1000;
