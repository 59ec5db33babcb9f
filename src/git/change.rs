//! One file of a diff, as the two ways of comparing trees report it.

use super::ObjectId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Added,
    Deleted,
    Modified,
    Renamed,
}

/// One file of a diff.
#[derive(Debug, Clone)]
pub struct Change {
    pub status: Status,
    pub path: String,
    /// The path before the change, which differs from `path` in a rename.
    pub old_path: String,
    pub old: Option<ObjectId>,
    pub new: Option<ObjectId>,
    pub is_submodule: bool,
}
