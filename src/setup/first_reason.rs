//! Decides when to tell the user that a plain push does not send notes.
//!
//! Without `init` no hook sees a push, so the notice comes with the first commit that has a reason.

use super::record::Record;
use crate::git::Repo;
use crate::sys::files;

/// This file's presence records that the notice was given.
const MARKER: &str = "told-of-sync";

/// Returns true once in a clone, and only if the clone was never set up.
pub fn needs_sync_notice(repo: &Repo) -> bool {
    let marker = repo.shared_state(MARKER);
    !marker.exists()
        && Record::load(repo).is_ok_and(|record| record.is_none())
        && files::append(&marker, b"").is_ok()
}
