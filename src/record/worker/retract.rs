//! Takes a reason back from every note that holds it.
//!
//! Each such note gains the reason's id in `retracted`, and the merge of notes then drops its text.

use super::batch::Batch;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Note, Reason, Retired, Retraction};
use crate::store::index::Key;

impl Batch<'_> {
    /// Retracts the retirements of a reason or its assumptions, which quote its sentences.
    pub fn retract_retirements_of(&mut self, reason: &Reason, by: &Retraction) -> Result<()> {
        let index = &self.start_search(0)?.index;
        let is_its = |id: &Option<String>| reason.versions().any(|it| Some(it) == id.as_ref());
        for commit in index.find(Key::AnyRetirement, usize::MAX) {
            let note = self.notes.get(commit);
            for retired in note.iter().flat_map(Retired::all_in) {
                if retired
                    .what
                    .assumptions
                    .iter()
                    .any(|it| is_its(&it.context))
                {
                    let by = Retraction {
                        context: retired.id.clone(),
                        assumptions: Vec::new(),
                        ..by.clone()
                    };
                    self.retract(&retired.id, Some(&by))?;
                }
            }
        }
        Ok(())
    }

    /// Retracts the reason with this id, and leaves `by` in its place. Returns the commits whose
    /// notes held it, and whether it was retracted before.
    pub fn retract(&mut self, id: &str, by: Option<&Retraction>) -> Result<(Vec<CommitId>, bool)> {
        let index = &self.start_search(0)?.index;
        let mut was_retracted = false;
        for commit in index.find(Key::Retracted(id), usize::MAX) {
            let Some(mut note) = (self.notes.get(commit)).filter(|it| it.retracted.contains(id))
            else {
                continue;
            };
            was_retracted = true;
            // A copy that the first release made has the id, but not who retracted it.
            if let Some(by) = by.filter(|_| note.retractions().all(|it| it.context != id)) {
                note.add_retraction(by);
                self.put(commit, note);
            }
        }
        let holders = self.holders_of(id)?;
        for &commit in &holders {
            let mut note = Note::empty(commit);
            if let Some(retraction) = by {
                note.add_retraction(retraction);
            }
            note.retracted.insert(id.to_owned());
            self.put(commit, note);
        }
        if !holders.is_empty() {
            // Cached readings may quote the reason.
            let _ = std::fs::remove_dir_all(self.repo.shared_state("cache"));
        }
        Ok((holders, was_retracted))
    }
}
