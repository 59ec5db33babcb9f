//! Notes made in memory, and then stored in one ref update.

use std::collections::BTreeMap;

use crate::annotate::local::Draft;
use crate::config::Config;
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::{Note, Operation, Words};
use crate::notes::{Refused, Snapshot, Store};
use crate::queue::{Event, Job};

pub struct Batch<'r> {
    repo: &'r Repo,
    store: Store<'r>,
    stored: Snapshot<'r>,
    new: BTreeMap<CommitId, Note>,
}

impl<'r> Batch<'r> {
    pub fn new(repo: &'r Repo, notes_ref: &'r str) -> Result<Self> {
        let store = Store::new(repo, notes_ref);
        Ok(Self {
            repo,
            store,
            stored: store.snapshot()?,
            new: BTreeMap::new(),
        })
    }

    /// Does a job, and returns the commits whose notes must be stored before it is finished.
    pub fn apply(&mut self, job: &Job) -> Result<Vec<CommitId>> {
        match &job.event {
            Event::Commit { commit, words } => {
                self.annotate(*commit, &job.config, words.as_ref(), false)?;
                Ok(vec![*commit])
            }
        }
    }

    /// Gives the commit its local note and these words. `force` goes past the filter.
    pub fn annotate(
        &mut self,
        id: CommitId,
        config: &Config,
        words: Option<&Words>,
        force: bool,
    ) -> Result<()> {
        let old = self.note(id)?;
        if old.is_some() && words.is_none() && !force {
            return Ok(());
        }
        let Some(mut draft) = Draft::new(
            self.repo,
            &self.repo.commit(id)?,
            config,
            Operation::Initial,
            force || words.is_some(),
        )?
        else {
            return Ok(());
        };
        draft.note.retracted = old.map(|old| old.retracted).unwrap_or_default();
        if let Some(words) = words {
            draft.add_words(words);
        }
        self.put(id, draft.note);
        Ok(())
    }

    /// The commit's note as it will be once this batch is stored.
    fn note(&self, id: CommitId) -> Result<Option<Note>> {
        Ok(self
            .stored
            .get(id)?
            .into_iter()
            .chain(self.new.get(&id).cloned())
            .reduce(Note::merge))
    }

    fn put(&mut self, id: CommitId, note: Note) {
        let merged = self
            .new
            .remove(&id)
            .into_iter()
            .fold(note.normalized(), Note::merge);
        self.new.insert(id, merged);
    }

    pub fn store(self) -> Result<Refused> {
        self.store.merge_in(&self.new)
    }
}
