//! The reading sessions of one thread, and how to tell that a worktree's repository has changed.

use std::collections::hash_map::{Entry, HashMap};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use jiff::Timestamp;

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::read::Session;
use crate::store::config::Config;
use crate::store::queue::Queue;
use crate::store::sync;
use crate::sys::env::Env;

pub struct Worktrees {
    env: Env,
    sessions: HashMap<PathBuf, Session>,
}

/// What answers depend on, apart from the files of the working tree. It is cheap to take.
#[derive(PartialEq)]
pub struct Stamp {
    pub head: Option<CommitId>,
    notes: Option<CommitId>,
    base: Option<CommitId>,
    has_fetched_notes: bool,
    queued_jobs: usize,
    /// The time and size of each file that a change to the rest would rewrite.
    files: [Option<(SystemTime, u64)>; 4],
}

impl Worktrees {
    pub fn new(env: Env) -> Self {
        let sessions = HashMap::new();
        Self { env, sessions }
    }

    pub fn session(&mut self, top: &Path) -> Result<&Session> {
        Ok(match self.sessions.entry(top.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Session::open(top, &self.env, Timestamp::now)?),
        })
    }

    pub fn stamp(&mut self, top: &Path) -> Result<Stamp> {
        let env = self.env.clone();
        Stamp::of(self.session(top)?.repo(), &env)
    }

    /// Closes the sessions that are not needed any more.
    pub fn retain(&mut self, is_needed: impl Fn(&Path) -> bool) {
        self.sessions.retain(|top, _| is_needed(top));
    }
}

impl Stamp {
    fn of(repo: &Repo, env: &Env) -> Result<Self> {
        let config = Config::load_quickly(repo, env).config;
        let files = [
            repo.git_dir().join("index"),
            repo.worktree_state("pending-context.json"),
            repo.common_dir().join("config"),
            repo.common_dir().join("shallow"),
        ];
        Ok(Self {
            head: repo.head()?,
            notes: repo.read_ref(config.notes_ref())?,
            base: config.base(repo).map(|base| base.commit),
            has_fetched_notes: sync::has_unmerged(repo, &config)?,
            queued_jobs: Queue::new(repo).len(),
            files: files.map(|file| {
                let metadata = file.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len()))
            }),
        })
    }
}
