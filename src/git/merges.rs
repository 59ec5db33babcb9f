//! Says which commits a merge brought into its first parent's history.

use std::collections::{BinaryHeap, HashSet};

use super::{Commit, CommitId, ObjectId, Repo};

/// The search gives up after this many commits. Hardly any branch stays open for that long.
const MAX_COMMITS: usize = 5000;

impl Repo {
    /// Whether a later parent of `merge` reaches the commit, and its first parent does not.
    ///
    /// Both sides are walked newest first, until the commit turns up or the sides have met.
    /// libgit2's own walk would inflate again the commits that the caller has just read.
    pub fn was_brought_by(&self, commit: CommitId, merge: &Commit) -> bool {
        let queued = |id: CommitId, is_mainline| {
            let time = self.raw.find_commit(id.0).ok()?.time().seconds();
            Some((time, is_mainline, id))
        };
        let parents = merge.parents.iter().enumerate();
        let mut queue: BinaryHeap<_> = parents
            .filter_map(|(index, id)| queued(*id, index == 0))
            .collect();
        let mut seen = HashSet::new();
        while seen.len() < MAX_COMMITS
            && queue.iter().any(|(_, is_mainline, _)| !is_mainline)
            && let Some((_, is_mainline, id)) = queue.pop()
        {
            if id == commit {
                return !is_mainline;
            }
            if seen.insert(id)
                && let Ok(found) = self.raw.find_commit(id.0)
            {
                let parents = found.parent_ids();
                queue.extend(parents.filter_map(|id| queued(ObjectId(id), is_mainline)));
            }
        }
        false
    }
}
