//! Stores what someone says about a reason after its commit: an added reason, an edit or a
//! retirement. Each is a new context, and no stored context changes.

use std::collections::BTreeSet;

use super::batch::Batch;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{Note, Operation, Reason};
use crate::record::annotate::assumptions::attach;
use crate::record::annotate::local::Draft;
use crate::store::index::Key;

impl Batch<'_> {
    /// Adds a context and acknowledgements to a commit's note, and to the notes of its copies.
    pub fn append(
        &mut self,
        commit: CommitId,
        context: Option<Reason>,
        acknowledged: &[String],
    ) -> Result<()> {
        let mut note = match self.notes.get(commit) {
            Some(note) => note,
            // A backfill's note does not pass for a hook's, so recovery still looks at the commit.
            None => {
                let found = self.repo.commit(commit)?;
                Draft::new(self.repo, &found, self.config, Operation::Backfill, true)?
                    .map_or_else(|| Note::empty(commit), |draft| draft.note)
            }
        };
        note.contexts.extend(context);
        note.acknowledged.extend(acknowledged.iter().cloned());
        self.put(commit, note);
        self.pass_on(commit);
        Ok(())
    }

    /// Puts an edit beside every copy of the reason that it replaces. Returns their commits.
    pub fn spread_edit(&mut self, edit: &Reason) -> Result<Vec<CommitId>> {
        let mut holders = BTreeSet::new();
        for id in edit.versions() {
            holders.extend(self.holders_of(id)?);
        }
        for &commit in &holders {
            let Some(before) = self.notes.get(commit) else {
                continue;
            };
            let note = with_edit(before.clone(), edit).normalized();
            if note != before {
                self.put(commit, note);
            }
        }
        Ok(Vec::from_iter(holders))
    }

    /// Spreads all edits. A clone may hold copies of a reason that its editor never saw.
    pub(super) fn spread_edits(&mut self) -> Result<()> {
        let editors = self.start_search(0)?.index.find(Key::AnyEdit, usize::MAX);
        let mut seen = BTreeSet::new();
        for commit in editors {
            for edit in self.notes.reasons(commit) {
                if !edit.replaces.is_empty() && seen.insert(edit.id.clone()) {
                    self.spread_edit(&edit)?;
                }
            }
        }
        Ok(())
    }

    /// Returns the commits whose notes hold the context with this id.
    pub(super) fn holders_of(&mut self, id: &str) -> Result<Vec<CommitId>> {
        let mut holders = self
            .start_search(0)?
            .index
            .find(Key::Reason(id), usize::MAX);
        let unstored = self.notes.new.keys();
        holders.extend(Vec::from_iter(unstored.filter(|it| !holders.contains(it))));
        holders.retain(|commit| self.notes.reasons(*commit).iter().any(|it| it.id == id));
        Ok(holders)
    }
}

/// Adds the edit, on the files and lines that its reason has in this note.
fn with_edit(mut note: Note, edit: &Reason) -> Note {
    let is_version = |id: &String| edit.versions().any(|version| version == id);
    let Some(old) = note.contexts.iter().rfind(|it| is_version(&it.id)) else {
        return note;
    };
    let copy = Reason {
        files: old.files.clone(),
        scope: old.scope.clone(),
        ..edit.clone()
    };
    if !note.retracted.contains(&edit.id) {
        let relying = note.regions.iter().filter(|region| {
            let mut assumptions = region.semantic_dependencies.iter();
            assumptions.any(|it| it.context.as_ref().is_some_and(is_version))
        });
        let preferred = Vec::from_iter(relying.map(|region| region.ast_anchor.name.clone()));
        let mut missing = note.listed_by(edit);
        missing.retain(|listed| !note.assumptions().any(|it| it == listed));
        attach::place(&mut note, &copy, &missing, &preferred);
        note.contexts.push(copy);
    }
    note
}
