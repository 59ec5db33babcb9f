//! Without `init` no hook sees a push, so the first commit with a reason must say what a push omits.

use super::record::Record;
use crate::git::Repo;
use crate::sys::files;

/// Its presence is all that it says.
const MARKER: &str = "told-of-sync";

/// True once in a clone, and only if it was never set up.
pub fn needs_sync_notice(repo: &Repo) -> bool {
    let marker = repo.shared_state(MARKER);
    !marker.exists()
        && Record::load(repo).is_ok_and(|record| record.is_none())
        && files::append(&marker, b"").is_ok()
}
