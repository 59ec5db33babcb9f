//! Notes made in memory, and then stored in one ref update.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::annotate::dependencies;
use crate::annotate::local::Draft;
use crate::annotate::model::inferred;
use crate::config::Config;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::links::Link;
use crate::note::{Note, Operation, Words};
use crate::notes::{Overlay, Refused, Store};
use crate::queue::enrich::Backlog;
use crate::queue::{Clues, Event, Job};
use crate::rewrite::{Match, Matcher, Search};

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
    drafted: BTreeSet<CommitId>,
    unchanged: HashSet<CommitId>,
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
        words: Option<&Words>,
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
        if words.is_some_and(Words::has_text) {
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

    /// Brings a new commit the contexts of whatever it was made from.
    pub(super) fn inherit(&mut self, commit: CommitId, clues: &Clues) {
        self.follow_all(&clues.links);
        let outcome = self.inherit_by_content(commit, clues);
        self.tolerate(commit, outcome);
    }

    fn inherit_by_content(&mut self, commit: CommitId, clues: &Clues) -> Result<()> {
        let mut links = clues.links.clone();
        if !clues.squashed.is_empty() {
            self.recover_sources(&clues.squashed);
            let (squashed, matches) =
                self.matcher
                    .squash(&self.notes, &clues.squashed, commit, clues.after_merge)?;
            self.follow_all(&squashed);
            self.attach_all(commit, matches)?;
            links.extend(squashed);
        }
        let sources = self.matcher.sources(clues, commit)?;
        for (chain, _) in &sources {
            self.recover_sources(chain);
        }
        let known: Vec<_> = links
            .iter()
            .filter(|link| link.target == commit)
            .map(|link| link.source)
            .collect();
        let mut matches = self
            .matcher
            .recommitted(&self.notes, &sources, commit, &known)?;
        if self.recover_ancestors(commit, &matches)? {
            matches = self
                .matcher
                .recommitted(&self.notes, &sources, commit, &known)?;
        }
        self.attach_all(commit, matches)
    }

    /// Carries notes along rewrites that are known, and remembers them for words that come later.
    pub fn follow_all(&mut self, links: &[Link]) {
        for &link in links.iter().filter(|link| link.source != link.target) {
            self.examined.insert(link.target);
            self.recover_sources(&[link.source]);
            self.matcher.links.add(link);
            if self.follow(link) {
                self.pass_on(link.target);
            }
        }
    }

    /// Hands what the commit's note has gained on to its copies, and to theirs.
    pub fn pass_on(&mut self, id: CommitId) {
        let mut waiting = vec![id];
        while let Some(source) = waiting.pop() {
            for link in self.matcher.links.leaving(source) {
                if self.repo.has_commit(link.source)
                    && self.repo.has_commit(link.target)
                    && self.follow(link)
                {
                    waiting.push(link.target);
                }
            }
        }
    }

    /// Says whether the target's note gained anything to pass on.
    fn follow(&mut self, link: Link) -> bool {
        if self.notes.get(link.source).is_none() {
            let repeats = self.config.has_pinned_provider()
                && self
                    .matcher
                    .follow(&self.notes, link)
                    .is_ok_and(|found| found.is_unchanged);
            self.unchanged.extend(repeats.then_some(link.target));
            return false;
        }
        let outcome = self
            .matcher
            .follow(&self.notes, link)
            .and_then(|found| self.attach(link.target, found));
        self.tolerate(link.target, outcome).unwrap_or(false)
    }

    pub(super) fn attach_all(&mut self, target: CommitId, matches: Vec<Match>) -> Result<()> {
        for found in matches {
            if self.attach(target, found)? {
                self.pass_on(target);
            }
        }
        Ok(())
    }

    fn attach(&mut self, target: CommitId, mut found: Match) -> Result<bool> {
        if self.is_recovering {
            found.operation = Operation::Recovered;
        }
        let Some(source) = self.notes.get(found.source) else {
            return Ok(false);
        };
        log::debug!(
            "{}: {} context(s) from {} ({:?})",
            target.short(),
            found.contexts.len(),
            found.source.short(),
            found.operation
        );
        let before = self.notes.get(target);
        let needed = !found.contexts.is_empty()
            || !source.acknowledged.is_empty()
            || !source.retracted.is_empty();
        // A squash has many sources, and its regions are found once.
        let mut note = match self.notes.new.get(&target).filter(|note| {
            !note.contexts.is_empty() && !note.timestamp.is_empty() && !note.is_enriched()
        }) {
            Some(drafted) => drafted.clone(),
            None => match Draft::new(
                self.repo,
                &self.repo.commit(target)?,
                self.config,
                found.operation,
                needed,
            )? {
                Some(draft) => {
                    let is_news = draft.deserves_model()
                        && before.is_none()
                        && found.operation != Operation::Recovered;
                    self.drafted.extend(is_news.then_some(target));
                    draft.note
                }
                None => return Ok(false),
            },
        };
        note.provenance.operation = found.operation;
        note.provenance.original_annotations_preserved =
            found.contexts.len() == source.contexts.len();
        note.provenance
            .derived_from
            .insert(found.source.to_string());
        note.retracted.extend(
            before
                .iter()
                .chain([&source])
                .flat_map(|note| note.retracted.iter().cloned()),
        );
        note.acknowledged
            .extend(source.acknowledged.iter().cloned());
        found
            .contexts
            .iter()
            .for_each(|context| dependencies::carry(&source, &mut note, context));
        note.contexts.extend(found.contexts);
        if found.is_unchanged {
            self.unchanged.insert(target);
            // A retraction that the source has not seen may be of words that its text repeats.
            if source.is_enriched() && note.retracted == source.retracted {
                note = inferred::adopt(&source, &note.normalized());
            }
        }
        self.put(target, note);
        let gist = |note: Note| {
            (
                note.contexts.len(),
                note.retracted.len(),
                note.acknowledged.len(),
                note.is_enriched(),
            )
        };
        Ok(self.notes.get(target).map(gist) != before.map(gist))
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
        let backlog = Backlog::new(self.repo);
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
