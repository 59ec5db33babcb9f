//! The only code that uses libgit2 or builds a git command line.
//!
//! libgit2 serves objects, trees and diffs. The git program serves what libgit2 lacks or gets
//! wrong: other ref stores, encodings, config overrides, missing objects and revision syntax. The
//! command builder in `program` is private to this folder, so code elsewhere that needs another git
//! command adds a method to [`Repo`] here.

mod ancestors;
mod author;
mod blame;
mod change;
mod changed_paths;
mod commit;
mod config_editor;
mod conversion;
mod diff;
mod failure;
mod graph;
mod history;
mod hooks;
mod id;
mod index_file;
mod libgit2;
mod listing;
mod loose;
mod mainline;
mod merges;
mod messages;
mod notes_folder;
mod notes_tree;
mod pack;
mod parallel;
mod patch;
mod patch_text;
mod path_versions;
mod program;
mod push;
mod ref_events;
mod reflog;
mod refs;
mod remote;
mod remote_url;
mod repo;
mod settings;
mod shared;
mod shared_mode;
mod status;
mod stream;
mod tracked;
mod tree_diff;
mod tree_edit;
mod tree_files;
mod trees;
mod unopened;
mod upkeep;
mod user_commit;
mod variables;
mod working_tree;

pub use ancestors::{Ancestors, StoredCommit, StoredCommits};
pub use change::{Change, Status};
pub use commit::Commit;
pub use config_editor::ConfigEditor;
pub use diff::MAX_FILE_BYTES;
pub use graph::Graph;
pub use id::{CommitId, ObjectId};
pub use libgit2::stop_caching_commits;
pub use listing::ListedMessage;
pub use mainline::Mainline;
pub use notes_tree::{Identity, NotesTree};
pub use patch::{Hunk, Patch};
pub use patch_text::Sides;
pub use path_versions::PathVersion;
pub use push::is_dry_run_push;
pub use reflog::Move;
pub use refs::CommitFilter;
pub use remote::Remote;
pub use remote_url::RemoteUrl;
pub use repo::Repo;
pub use settings::ConfigEntry;
pub use status::DirtyFile;
pub use tree_files::TreeFile;
pub use unopened::UnopenedRepo;
pub use user_commit::UserCommit;
pub use working_tree::UncommittedFile;
