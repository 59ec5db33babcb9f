//! Remembers what each listener was recently told, so that the same text is not repeated.
//!
//! A listener is an agent's session, or one subagent of it. Only a hash of each text is kept, in
//! `told.json`, and it expires after [`MEMORY_SECONDS`].

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use crate::git::Repo;
use crate::note::short_hash;
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};

/// After this long a text is said again, since the agent may have lost it from its context.
const MEMORY_SECONDS: i64 = 20 * 60;
const LOCK_TIMEOUT: Duration = Duration::from_secs(1);
/// A listener has this topic from a compaction until it has heard the opening text again.
const COMPACTED: &str = "compacted";

pub struct SessionMemory {
    path: PathBuf,
    now: i64,
    /// Maps a listener and topic to the hash of the last text and the time when it was said.
    said: BTreeMap<String, (String, i64)>,
    listener: String,
    is_changed: bool,
}

/// Returns the topic under which a file's reasons are remembered.
pub fn reasons_topic(file: &str) -> String {
    format!("reasons {file}")
}

impl SessionMemory {
    /// Loads the memory, only to look at it.
    pub fn load(repo: &Repo, env: &Env, listener: &str) -> Self {
        let (path, now) = (repo.worktree_state("told.json"), env.now.as_second());
        let mut said: BTreeMap<String, (String, i64)> = files::read_json_or_default(&path);
        said.retain(|_, (_, time)| now.saturating_sub(*time) < MEMORY_SECONDS);
        Self {
            path,
            now,
            said,
            listener: short_hash(listener),
            is_changed: false,
        }
    }

    /// Loads, changes and saves the memory. Clients run hooks side by side, so it holds a lock.
    /// A failure to lock or save is ignored, since it only means that texts are repeated.
    pub fn update<T>(
        repo: &Repo,
        env: &Env,
        listener: &str,
        change: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let _lock = Lock::take(&repo.worktree_state("told.lock"), LOCK_TIMEOUT);
        let mut memory = Self::load(repo, env, listener);
        let result = change(&mut memory);
        if memory.is_changed {
            let _ = files::write_compact_json(&memory.path, &memory.said);
        }
        result
    }

    /// Forgets all that this listener was told.
    pub fn forget(&mut self) {
        self.said.retain(|key, _| !key.starts_with(&self.listener));
        self.is_changed = true;
    }

    /// Forgets all that this listener was told, and notes that it has lost the opening text too.
    pub fn compact(&mut self) {
        self.forget();
        self.record(COMPACTED, "");
    }

    /// Tells whether the listener lacks the opening text, and counts that as given.
    pub fn take_compacted(&mut self) -> bool {
        let was_compacted = self.said.remove(&self.key(COMPACTED)).is_some();
        self.is_changed |= was_compacted;
        was_compacted
    }

    /// Tells whether the topic has come up, even if there was nothing to say.
    pub fn knows(&self, topic: &str) -> bool {
        self.said.contains_key(&self.key(topic))
    }

    /// Tells whether `text` differs from the last text on the topic.
    pub fn is_news(&self, topic: &str, text: &str) -> bool {
        let last = self.said.get(&self.key(topic));
        last.is_none_or(|(hash, _)| *hash != short_hash(text))
    }

    pub fn record(&mut self, topic: &str, text: &str) {
        self.said
            .insert(self.key(topic), (short_hash(text), self.now));
        self.is_changed = true;
    }

    fn key(&self, topic: &str) -> String {
        format!("{} {topic}", self.listener)
    }
}
