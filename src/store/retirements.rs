//! Gathers the retirements that count in one history.

use super::index::{Index, Key};
use super::notes::Snapshot;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Retired, Retirements};

/// Reads the retirements on the commits that `is_in_history` picks, oldest first.
pub fn load(
    (notes, index): (&Snapshot<'_>, &Index<'_>),
    is_in_history: impl Fn(CommitId) -> bool,
) -> Result<Retirements> {
    let mut all: Vec<Retired> = Vec::new();
    for commit in index.find(Key::AnyRetirement, usize::MAX) {
        if is_in_history(commit) {
            all.extend(notes.get(commit)?.iter().flat_map(Retired::all_in));
        }
    }
    all.sort_by(|a, b| (&a.timestamp, &a.id).cmp(&(&b.timestamp, &b.id)));
    all.dedup_by(|a, b| a.id == b.id);
    Ok(Retirements(all))
}
