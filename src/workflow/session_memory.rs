//! Remembers what each agent session was recently told, so that the same text is not repeated.
//!
//! Only a hash of each text is kept, in `told.json`, and it expires after [`MEMORY_SECONDS`].

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::git::Repo;
use crate::note::short_hash;
use crate::sys::env::Env;
use crate::sys::files;

/// After this long a text is said again, since the agent may have lost it from its context.
const MEMORY_SECONDS: i64 = 20 * 60;

pub struct SessionMemory {
    path: PathBuf,
    now: i64,
    /// Maps a listener and topic to the hash of the last text and the time when it was said.
    said: BTreeMap<String, (String, i64)>,
    listener: String,
    is_changed: bool,
}

impl SessionMemory {
    /// Loads the memory. With `afresh`, this listener's entries are forgotten.
    pub fn load(repo: &Repo, env: &Env, listener: &str, afresh: bool) -> Self {
        let (path, now, listener) = (
            repo.worktree_state("told.json"),
            env.now.as_second(),
            short_hash(listener),
        );
        let mut said: BTreeMap<String, (String, i64)> =
            files::read_json(&path).ok().flatten().unwrap_or_default();
        said.retain(|key, (_, time)| {
            now.saturating_sub(*time) < MEMORY_SECONDS && !(afresh && key.starts_with(&listener))
        });
        Self {
            path,
            now,
            said,
            listener,
            is_changed: afresh,
        }
    }

    /// Tells whether `text` differs from the last text on the topic, and records it as said.
    pub fn is_news(&mut self, topic: &str, text: &str) -> bool {
        let (key, hash) = (format!("{} {topic}", self.listener), short_hash(text));
        let is_news = self
            .said
            .get(&key)
            .map_or(!text.is_empty(), |(old, _)| *old != hash);
        if is_news {
            self.said.insert(key, (hash, self.now));
            self.is_changed = true;
        }
        is_news
    }

    /// Saves the memory. A failure is ignored, since it only means that texts are repeated.
    pub fn save(self) {
        if self.is_changed {
            let _ = files::write_compact_json(&self.path, &self.said);
        }
    }
}
