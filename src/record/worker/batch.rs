//! Notes made in memory, and then stored in one ref update.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::{Note, Operation, ReasonInput};
use crate::record::annotate::local::Draft;
use crate::record::rewrite::{Matcher, Search};
use crate::store::config::Config;
use crate::store::notes::{Overlay, Refused, Store};
use crate::store::queue::model_queue::ModelQueue;
use crate::store::queue::{Event, Job};

pub struct Batch<'r> {
    pub(super) repo: &'r Repo,
    pub(super) config: &'r Config,
    pub(super) notes: Overlay<'r>,
    pub(super) matcher: Matcher<'r>,
    pub(super) search: Option<Search<'r>>,
    /// Commits whose past has been looked into.
    pub(super) examined: HashSet<CommitId>,
    /// Whether the rewrite being followed is one that no hook saw.
    pub(super) is_recovering: bool,
    /// The commits whose notes the current job has added to.
    touched: BTreeSet<CommitId>,
    /// The commits that a model should see, and under which job's settings.
    for_model: BTreeMap<CommitId, &'r Config>,
    /// Those of the current job, and the copies that repeat a patch and so need no call.
    pub(super) drafted: BTreeSet<CommitId>,
    pub(super) unchanged: HashSet<CommitId>,
    /// Parts of jobs that were passed over.
    faults: Vec<Error>,
}

impl<'r> Batch<'r> {
    pub fn new(repo: &'r Repo, config: &'r Config) -> Result<Self> {
        Ok(Self {
            repo,
            config,
            notes: Overlay::new(Store::new(repo, config.notes_ref()))?,
            matcher: Matcher::new(repo),
            search: None,
            examined: HashSet::new(),
            is_recovering: false,
            touched: BTreeSet::new(),
            for_model: BTreeMap::new(),
            drafted: BTreeSet::new(),
            unchanged: HashSet::new(),
            faults: Vec::new(),
        })
    }

    /// Does a job, and returns the commits whose notes must be stored before it is finished.
    pub fn apply(&mut self, job: &'r Job) -> Result<BTreeSet<CommitId>> {
        self.config = &job.config;
        match &job.event {
            Event::Commit {
                commit,
                words,
                clues,
            } => {
                self.examined.insert(*commit);
                self.inherit(*commit, clues);
                self.annotate(*commit, words.as_ref(), Operation::Initial, false)?;
            }
            Event::Arrived { commits } => self.follow_arrivals(commits)?,
            Event::Amend { links } => self.follow_all(links),
            Event::Rebase(rebase) => {
                let (links, made) = self.matcher.rebase(rebase)?;
                self.examined.extend(&made);
                self.follow_all(&links);
                made.into_iter()
                    .try_for_each(|commit| self.annotate(commit, None, Operation::Rebase, false))?;
            }
        }
        let drafted = std::mem::take(&mut self.drafted)
            .into_iter()
            .filter(|_| job.config.has_pinned_provider());
        self.for_model.extend(
            drafted
                .filter(|commit| !self.unchanged.contains(commit))
                .map(|commit| (commit, &job.config)),
        );
        Ok(std::mem::take(&mut self.touched))
    }

    /// Gives the commit its local note and these words. `force` goes past the filter.
    pub fn annotate(
        &mut self,
        id: CommitId,
        words: Option<&ReasonInput>,
        operation: Operation,
        force: bool,
    ) -> Result<()> {
        let old = self.notes.get(id);
        if old.is_some() && words.is_none() && !force {
            return Ok(());
        }
        let Some(mut draft) = Draft::new(
            self.repo,
            &self.repo.commit(id)?,
            self.config,
            operation,
            force || words.is_some(),
        )?
        else {
            return Ok(());
        };
        self.drafted.extend(draft.deserves_model().then_some(id));
        if words.is_some_and(ReasonInput::has_text) {
            self.unchanged.remove(&id);
        }
        draft.note.retracted = old.map(|old| old.retracted).unwrap_or_default();
        if let Some(words) = words {
            draft.add_words(self.repo, &self.repo.commit(id)?, words);
        }
        self.put(id, draft.note);
        self.pass_on(id);
        Ok(())
    }

    pub(super) fn put(&mut self, id: CommitId, note: Note) {
        self.notes.put(id, note);
        self.touched.insert(id);
    }

    /// One commit's fault must not cost the others their notes.
    pub(super) fn tolerate<T>(&mut self, commit: CommitId, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| {
                self.faults
                    .push(error.during(format_args!("cannot carry notes to {}", commit.short())))
            })
            .ok()
    }

    /// Returns the notes that the store refused, and what was passed over.
    pub fn store(self) -> Result<(Refused, Vec<Error>)> {
        if let Err(error) = self.matcher.links.save() {
            log::debug!("late notes will not follow these rewrites: {error}");
        }
        let (refused, unreadable) = self.notes.store()?;
        let backlog = ModelQueue::new(self.repo);
        for (commit, config) in self
            .for_model
            .into_iter()
            .filter(|(commit, _)| !refused.contains_key(commit))
        {
            backlog.push(commit, config)?;
        }
        Ok((refused, [self.faults, unreadable].concat()))
    }

    /// Stores the notes, and returns every fault.
    pub fn finish(self) -> Result<Vec<Error>> {
        let (refused, faults) = self.store()?;
        Ok(refused.into_values().chain(faults).collect())
    }
}
