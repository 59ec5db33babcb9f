//! Takes a reason back from every note that holds it.
//!
//! Each such note gains the reason's id in `retracted`, and the merge of notes then drops its text.

use super::batch::Batch;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::Note;
use crate::store::index::Key;

impl Batch<'_> {
    /// Retracts the reason with this id. Returns the commits whose notes held it, and whether it
    /// was retracted before.
    pub fn retract(&mut self, id: &str) -> Result<(Vec<CommitId>, bool)> {
        let index = &self.start_search(0)?.index;
        let (mut holders, retractors) = (
            index.find(Key::Reason(id), usize::MAX),
            index.find(Key::Retracted(id), usize::MAX),
        );
        let was_retracted = retractors.into_iter().any(|commit| {
            self.notes
                .get(commit)
                .is_some_and(|note| note.retracted.contains(id))
        });
        holders.extend(
            self.notes
                .new
                .keys()
                .filter(|commit| !holders.contains(commit))
                .collect::<Vec<_>>(),
        );
        holders.retain(|commit| {
            self.notes
                .reasons(*commit)
                .iter()
                .any(|reason| reason.id == id)
        });
        for &commit in &holders {
            let mut note = Note::empty(commit);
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
