//! What a listener has just been told, so that it is not told again.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::git::Repo;
use crate::note::short_hash;
use crate::sys::env::Env;
use crate::sys::files;

/// After this long an agent may have lost it from its context.
const MEMORY_SECONDS: i64 = 20 * 60;

pub struct SessionMemory {
    path: PathBuf,
    now: i64,
    /// By listener and topic: a hash of the text, and when it was said.
    said: BTreeMap<String, (String, i64)>,
    listener: String,
    is_changed: bool,
}

impl SessionMemory {
    /// With `afresh`, the listener remembers nothing.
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

    /// Whether this differs from the last text on the topic. It then counts as said.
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

    /// Where nothing can be written, things are said again.
    pub fn save(self) {
        if self.is_changed {
            let _ = files::write_compact_json(&self.path, &self.said);
        }
    }
}
