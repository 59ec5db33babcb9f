//! Follows up on notes that came from a remote.
//!
//! They may be of commits that were already rewritten here, so their reasons, edits and retractions
//! are handed on to the copies.

use std::collections::BTreeMap;

use super::batch::Batch;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Retraction;
use crate::store::index::Key;
use crate::store::queue::SeenTips;

/// How many of the latest commits may be unseen copies of the commits whose notes came.
const MAX_RECENT_COMMITS: usize = 200;

impl Batch<'_> {
    pub(super) fn follow_arrivals(&mut self, commits: &[CommitId]) -> Result<()> {
        let repo = self.repo;
        let present: Vec<CommitId> = commits
            .iter()
            .copied()
            .filter(|commit| repo.has_commit(*commit))
            .collect();
        for &commit in &present {
            self.pass_on(commit);
        }

        // A forge's squash may have come before the notes of its sources.
        let with_reasons = present
            .iter()
            .filter(|commit| !self.notes.reasons(**commit).is_empty());
        if let Some(oldest) = with_reasons
            .filter_map(|commit| Some(repo.commit(*commit).ok()?.author_time))
            .min()
        {
            let mut recent = repo.walk(&SeenTips::now(repo)?.tips, &[], MAX_RECENT_COMMITS)?;
            recent.retain(|commit| {
                repo.commit(*commit)
                    .is_ok_and(|commit| commit.commit_time >= oldest)
            });
            self.recover_sources(&repo.parents_first(&recent));
        }

        // Either side may hold a copy that the one who retracted never saw.
        let retractors = self
            .start_search(0)?
            .index
            .find(Key::AnyRetraction, usize::MAX);
        let mut ids: BTreeMap<String, Option<Retraction>> = BTreeMap::new();
        for note in retractors.into_iter().filter_map(|it| self.notes.get(it)) {
            ids.extend(note.retractions().map(|it| (it.context.clone(), Some(it))));
            for id in note.retracted {
                ids.entry(id).or_default();
            }
        }
        for (id, by) in &ids {
            self.retract(id, by.as_ref())?;
        }
        self.spread_edits()
    }
}
