//! Holds the state that all matching shares: the repository, the known rewrites and a cache of
//! fingerprints. The other files of this folder add the methods for each kind of rewrite.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::alignment::{Alignment, tie_by_authorship};
use super::counts::LineCounts;
use super::fingerprint::Fingerprint;
use super::moves::Tie;
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::{Operation, Reason};
use crate::store::rewrite_log::{Link, RewriteLog};

/// The most lines of fingerprints to keep in memory.
const MAX_CACHED_LINES: usize = 1_000_000;
/// Each fingerprint counts as this many more lines, so that empty commits fill the cache too.
const OVERHEAD_LINES: usize = 10;
const FINGERPRINTS_PER_THREAD: usize = 4;

/// Answers which reasons belong on a rewritten commit.
pub struct Matcher<'r> {
    pub(super) repo: &'r Repo,
    pub links: RewriteLog<'r>,
    /// The fingerprints, and how many lines they hold together.
    cache: RefCell<(HashMap<CommitId, Rc<Fingerprint>>, usize)>,
}

impl<'r> Matcher<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self {
            repo,
            links: RewriteLog::load(repo),
            cache: RefCell::default(),
        }
    }

    pub(super) fn fingerprint(&self, id: CommitId) -> Result<Rc<Fingerprint>> {
        if let Some(fingerprint) = self.cache.borrow().0.get(&id) {
            return Ok(Rc::clone(fingerprint));
        }
        Ok(self.remember(Fingerprint::of(self.repo, id)?))
    }

    /// Returns the fingerprint of the commit that the reason was written for, unless it is pruned.
    pub(super) fn origin(&self, reason: &Reason) -> Option<Rc<Fingerprint>> {
        self.fingerprint(CommitId::parse(&reason.origin)?).ok()
    }

    /// Makes on several threads the fingerprints that will be asked for one by one. It stops when
    /// they would fill half of the cache.
    pub fn prepare_fingerprints(&self, ids: impl Iterator<Item = CommitId>) -> Result<()> {
        let missing = Vec::from_iter(ids.filter(|id| !self.has_fingerprint(*id)));
        let lines = AtomicUsize::new(self.cache.borrow().1);
        let make = |repo: &Repo, id: &CommitId| {
            let has_room = lines.load(Ordering::Relaxed) < MAX_CACHED_LINES / 2;
            let made = has_room.then(|| Fingerprint::of(repo, *id))?.ok()?;
            lines.fetch_add(made.lines.len(), Ordering::Relaxed);
            Some(made)
        };
        let made = (self.repo).map_in_threads((&missing, FINGERPRINTS_PER_THREAD), make)?;
        for fingerprint in made.into_iter().flatten() {
            self.remember(fingerprint);
        }
        Ok(())
    }

    pub fn has_fingerprint(&self, id: CommitId) -> bool {
        self.cache.borrow().0.contains_key(&id)
    }

    fn remember(&self, fingerprint: Fingerprint) -> Rc<Fingerprint> {
        let (fingerprints, lines) = &mut *self.cache.borrow_mut();
        let fingerprint = Rc::new(fingerprint);
        *lines += fingerprint.lines.len() + OVERHEAD_LINES;
        if *lines > MAX_CACHED_LINES {
            (*fingerprints, *lines) = (HashMap::new(), fingerprint.lines.len());
        }
        fingerprints.insert(fingerprint.commit.id, Rc::clone(&fingerprint));
        fingerprint
    }

    /// Returns the fingerprints of these commits. It leaves out pruned commits, and merges, whose
    /// diffs repeat the lines of others.
    pub(super) fn fingerprints(&self, ids: &[CommitId]) -> Vec<Rc<Fingerprint>> {
        let is_plain = |id: &&CommitId| {
            let cached = self.cache.borrow().0.get(*id).cloned();
            let parents = match cached {
                Some(fingerprint) => Ok(fingerprint.commit.parents.len()),
                None => self.repo.commit(**id).map(|commit| commit.parents.len()),
            };
            parents.is_ok_and(|count| count <= 1)
        };
        ids.iter()
            .filter(is_plain)
            .filter_map(|id| self.fingerprint(*id).ok())
            .collect()
    }

    /// Returns the source's lines, each in the file where the target has it.
    pub(super) fn aligned(&self, source: &Fingerprint, target: &Fingerprint) -> LineCounts {
        self.alignment(source, target).apply(&source.lines)
    }

    /// Finds where the target has the source's lines, given what is known to tie the two.
    pub(super) fn alignment(&self, source: &Fingerprint, target: &Fingerprint) -> Alignment {
        let (old, new) = (&source.commit, &target.commit);
        let is_amend = |link: &Link| link.target == new.id && link.operation == Operation::Amend;
        // An amend keeps the parents, so nearly every other pair needs no search of the log.
        let tie = if old.parents == new.parents && self.links.leaving(old.id).iter().any(is_amend) {
            Tie::Amend
        } else {
            tie_by_authorship(source, target)
        };
        Alignment::between(self.repo, source, target, tie)
    }
}
