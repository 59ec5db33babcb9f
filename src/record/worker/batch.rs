//! A batch holds notes that are made in memory, and then stores them in one ref update.
//!
//! Reads go through the batch, so each job sees the notes of the jobs before it. Storing also saves
//! the rewrite log, and queues the commits that a model should see.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::Note;
use crate::record::rewrite::{Matcher, Search};
use crate::store::config::Config;
use crate::store::index::Index;
use crate::store::notes::{Overlay, Refused, Store};
use crate::store::queue::model_queue::ModelQueue;

/// One entry of a reflog, with the commits that it made and no hook saw.
pub(super) struct MadeInStep {
    pub to: CommitId,
    /// The commits, oldest first, each with its committer date.
    pub commits: Vec<(CommitId, i64)>,
}

pub struct Batch<'r> {
    pub(super) repo: &'r Repo,
    pub(super) config: &'r Config,
    pub(super) notes: Overlay<'r>,
    pub(super) matcher: Matcher<'r>,
    /// The search for unseen rewrites. It opens the index, so it is started on first use.
    pub(super) search: Option<Search<'r>>,
    /// The entries of each reflog, oldest first. They are read on first use.
    pub(super) made_here: Option<Vec<Vec<MadeInStep>>>,
    /// The commits whose sources have been looked for already.
    pub(super) examined: HashSet<CommitId>,
    /// Whether the rewrite being followed is one that no hook saw.
    pub(super) is_recovering: bool,
    /// The commits whose notes the current job has added to.
    pub(super) touched: BTreeSet<CommitId>,
    /// The commits that a model should see, and under which job's settings.
    pub(super) for_model: BTreeMap<CommitId, &'r Config>,
    /// The commits of the current job that deserve a model's call.
    pub(super) drafted: BTreeSet<CommitId>,
    /// The copies that repeat their source's change, and so need no call.
    pub(super) unchanged: HashSet<CommitId>,
    /// Why parts of jobs were passed over.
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
            made_here: None,
            examined: HashSet::new(),
            is_recovering: false,
            touched: BTreeSet::new(),
            for_model: BTreeMap::new(),
            drafted: BTreeSet::new(),
            unchanged: HashSet::new(),
            faults: Vec::new(),
        })
    }

    /// Returns the search, and starts it for this many new commits if it is not running yet.
    pub(super) fn start_search(&mut self, new_commits: usize) -> Result<&Search<'_>> {
        let search = match self.search.take() {
            Some(search) => search,
            None => {
                let index = Index::open(
                    self.repo,
                    Store::new(self.repo, self.config.notes_ref()),
                    &self.notes.stored,
                )?;
                Search::new(self.repo, index, new_commits)?
            }
        };
        Ok(self.search.insert(search))
    }

    /// Merges the note into the commit's note in this batch.
    pub(super) fn put(&mut self, id: CommitId, note: Note) {
        self.notes.put(id, note);
        self.touched.insert(id);
    }

    /// Records a fault and goes on, since one commit's fault must not cost the others their notes.
    pub(super) fn tolerate<T>(&mut self, commit: CommitId, outcome: Result<T>) -> Option<T> {
        outcome
            .map_err(|error| {
                self.faults
                    .push(error.during(format_args!("cannot carry notes to {}", commit.short())))
            })
            .ok()
    }

    /// Stores the notes. Returns those that the store refused, and why anything was passed over.
    pub fn store(self) -> Result<(Refused, Vec<Error>)> {
        if let Err(error) = self.matcher.links.save() {
            log::debug!("late notes will not follow these rewrites: {error}");
        }
        let (refused, unreadable) = self.notes.store()?;
        let model_queue = ModelQueue::new(self.repo);
        for (commit, config) in self
            .for_model
            .into_iter()
            .filter(|(commit, _)| !refused.contains_key(commit))
        {
            model_queue.push(commit, config)?;
        }
        Ok((refused, [self.faults, unreadable].concat()))
    }

    /// Stores the notes, and returns every fault.
    pub fn finish(self) -> Result<Vec<Error>> {
        let (refused, faults) = self.store()?;
        Ok(refused.into_values().chain(faults).collect())
    }
}
