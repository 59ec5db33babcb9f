//! What every step of the check shares: one history, its notes, its files and the memo.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Instant;

use super::memo::Memo;
use super::version::{Files, Version};
use crate::code::targets::Resolver;
use crate::error::{Error, Result};
use crate::git::{CommitId, ObjectId, Repo};
use crate::note::short_hash;
use crate::read::ancestry::Ancestry;
use crate::read::message_scan::{self, Scanned};
use crate::read::reader::Reader;
use crate::read::view::View;
use crate::store::index::Index;
use crate::store::notes::Snapshot;

const MEMO_FILE: &str = "cache/assumptions";
/// Raised whenever a remembered result would come out differently: when the rules change for
/// targets, tokens, sentences or moves, or when a result's type does.
const RULES: u32 = 3;

/// What to do about a part of the history that cannot be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlindSpots {
    /// For a verdict that someone relies on.
    Fail,
    /// For advice, where some findings are better than none.
    Warn,
    /// For a reader that warns of them itself.
    Ignore,
}

impl BlindSpots {
    pub fn report(self, view: &View<'_>, blind_spot: Error) -> Result<()> {
        match self {
            Self::Fail => return Err(blind_spot),
            Self::Warn => view.warn(blind_spot),
            Self::Ignore => {}
        }
        Ok(())
    }
}

pub struct Engine<'r> {
    pub view: &'r View<'r>,
    pub repo: &'r Repo,
    /// The commit whose history holds the assumptions.
    pub tip: CommitId,
    pub blind_spots: BlindSpots,
    pub notes: Snapshot<'r>,
    /// Set when only some of the notes are read, so that the rest must be asked for acknowledgements.
    pub index: Option<&'r Index<'r>>,
    pub files: Files<'r>,
    pub memo: Memo,
    ancestry: OnceCell<Result<Ancestry>>,
    /// Commits that need no look at the ancestry, which takes long to list for the first time.
    known_ancestors: RefCell<BTreeSet<CommitId>>,
    last_resolver: RefCell<Option<(CommitId, Rc<Resolver<'r>>)>>,
}

impl<'r> Engine<'r> {
    pub fn new(view: &'r View<'r>, tip: CommitId, blind_spots: BlindSpots) -> Result<Self> {
        Self::with_memo(view, tip, blind_spots, MEMO_FILE)
    }

    /// For a reader that picks the notes of one file from the index. Its memo is that file's own,
    /// so that it does not grow with the rest.
    pub fn for_file(reader: &'r Reader<'_>, path: &str) -> Result<Self> {
        let memo = format!("{MEMO_FILE}-{}", short_hash(path));
        let mut engine = Self::with_memo(reader.view, reader.tip, BlindSpots::Ignore, &memo)?;
        engine.index = Some(reader.index()?);
        Ok(engine)
    }

    fn with_memo(
        view: &'r View<'r>,
        tip: CommitId,
        blind_spots: BlindSpots,
        memo: &str,
    ) -> Result<Self> {
        let (repo, release) = (view.repo, env!("CARGO_PKG_VERSION"));
        let conditions = format!("{RULES} {release} {}", repo.history_version());
        Ok(Self {
            view,
            repo,
            tip,
            blind_spots,
            notes: view.notes()?,
            index: None,
            files: Files::new(repo),
            memo: Memo::load(repo.shared_state(memo), &conditions),
            ancestry: OnceCell::new(),
            known_ancestors: RefCell::default(),
            last_resolver: RefCell::default(),
        })
    }

    /// A verdict that someone relies on has none, and waits for all of history.
    pub fn deadline(&self) -> Option<Instant> {
        (self.view.deadline).filter(|_| self.blind_spots != BlindSpots::Fail)
    }

    /// Returns the commits that a scan of this history found, and warns if it was cut short.
    pub fn commits_of(&self, scanned: Scanned) -> BTreeSet<CommitId> {
        if scanned.is_cut_short {
            self.view.warn(message_scan::unfinished());
        }
        if scanned.is_first {
            self.known_ancestors.replace(scanned.commits.clone());
        }
        scanned.commits
    }

    pub fn is_in_history(&self, commit: CommitId) -> Result<bool> {
        if self.known_ancestors.borrow().contains(&commit) {
            return Ok(true);
        }
        let list = || Ancestry::of(self.view, self.tip, self.deadline());
        let ancestry = self.ancestry.get_or_init(list);
        Ok(ancestry.as_ref().map_err(Clone::clone)?.contains(commit))
    }

    /// Whether `later`, a commit of this history, is `commit` or descends from it.
    pub fn reaches(&self, later: CommitId, commit: CommitId) -> Result<bool> {
        if later == self.tip || !self.is_in_history(commit)? {
            return self.is_in_history(commit);
        }
        let key = ("reaches", later, commit);
        (self.memo).get_or(key, || Ok(self.repo.reaches(later, commit)))
    }

    pub fn resolver(&self, commit: CommitId) -> Result<Rc<Resolver<'r>>> {
        let mut last = self.last_resolver.borrow_mut();
        if let Some((_, resolver)) = last.as_ref().filter(|(known, _)| *known == commit) {
            return Ok(resolver.clone());
        }
        let resolver = Rc::new(Resolver::new(self.repo, self.repo.commit(commit)?.tree)?);
        *last = Some((commit, resolver.clone()));
        Ok(resolver)
    }

    /// Makes a blob of an editor's text. Unless the file has that text too, what is worked out from
    /// here on does not cause the memo to be written.
    pub fn add_unsaved(&self, path: &str, text: Vec<u8>) -> Result<ObjectId> {
        let blob = self.files.add(text)?;
        if self.files.read_from_disk(path).ok().flatten() != Some(blob) {
            self.memo.expect_passing_results();
        }
        Ok(blob)
    }

    /// The working tree, or else the tip.
    pub fn current(&self, is_working: bool) -> Result<Version> {
        Ok(match is_working && self.repo.work_tree().is_some() {
            true => Version::working(self.tip, &self.repo.uncommitted_files()?),
            false => Version::of(self.tip),
        })
    }
}
