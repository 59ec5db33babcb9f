//! Which commit was rewritten into which. It is kept so that words which
//! arrive late, from a teammate or a model, still reach the copies.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::Operation;
use crate::sys::files::{self, MIB};

const FILE: &str = "links.jsonl";
/// Past this size, about 12,000 links, the older half is dropped.
const LIMIT: u64 = 2 * MIB;

/// A rewrite that git or the user vouches for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub source: CommitId,
    pub target: CommitId,
    pub operation: Operation,
    /// Every context follows, even one whose lines are gone.
    pub whole: bool,
}

impl Link {
    pub fn new(source: CommitId, target: CommitId, operation: Operation) -> Self {
        Self {
            source,
            target,
            operation,
            whole: operation == Operation::Squash,
        }
    }
}

pub struct Links<'r> {
    repo: &'r Repo,
    /// Unparsed, as most are never needed.
    stored: Vec<u8>,
    new: HashMap<CommitId, HashSet<Link>>,
}

impl<'r> Links<'r> {
    pub fn load(repo: &'r Repo) -> Self {
        Self {
            repo,
            stored: files::read(&repo.shared_state(FILE), 16 * LIMIT)
                .ok()
                .flatten()
                .unwrap_or_default(),
            new: HashMap::new(),
        }
    }

    pub fn add(&mut self, link: Link) {
        self.new.entry(link.source).or_default().insert(link);
    }

    pub fn leaving(&self, source: CommitId) -> HashSet<Link> {
        let start = format!("{{\"source\":\"{source}\"");
        let parse = |at: usize| {
            serde_json::Deserializer::from_slice(self.stored.get(at..)?)
                .into_iter()
                .next()?
                .ok()
        };
        let stored = bstr::ByteSlice::find_iter(&self.stored[..], &start).filter_map(parse);
        stored
            .chain(self.new.get(&source).into_iter().flatten().copied())
            .collect()
    }

    pub fn save(&self) -> Result<()> {
        let lines = self
            .new
            .values()
            .flatten()
            .filter_map(|link| serde_json::to_string(link).ok());
        let text: String = lines.map(|line| line + "\n").collect();
        if text.is_empty() {
            Ok(())
        } else {
            files::append_bounded(&self.repo.shared_state(FILE), text.as_bytes(), LIMIT)
        }
    }
}
