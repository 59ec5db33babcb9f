//! The log of which commit was rewritten into which.
//!
//! It is kept so that reasons which arrive late, from a teammate or a model, still reach the
//! copies. Each line of the file is one `Link` as JSON, so a text search finds a commit's links
//! without parsing the rest.

use std::collections::{BTreeSet, HashMap, HashSet};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::Operation;
use crate::sys::files::{self, MIB};

const FILE_NAME: &str = "links.jsonl";
/// Past this size, about 12,000 links, the older half is dropped.
const MAX_LOG_BYTES: u64 = 2 * MIB;
/// Writers keep the file far smaller, so a larger one is not ours and is ignored.
const MAX_READ_BYTES: u64 = 16 * MAX_LOG_BYTES;

/// A rewrite that git or the user vouches for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    pub source: CommitId,
    pub target: CommitId,
    pub operation: Operation,
    /// Whether every reason follows, even one whose lines are gone.
    #[serde(rename = "whole")]
    pub keeps_all_reasons: bool,
}

impl Link {
    pub fn new(source: CommitId, target: CommitId, operation: Operation) -> Self {
        Self {
            source,
            target,
            operation,
            keeps_all_reasons: operation == Operation::Squash,
        }
    }
}

pub struct RewriteLog<'r> {
    repo: &'r Repo,
    /// The file's bytes. They stay unparsed, as most links are never needed.
    stored: Vec<u8>,
    /// The links that have not been saved yet, by their source.
    new: HashMap<CommitId, HashSet<Link>>,
}

impl<'r> RewriteLog<'r> {
    /// Reads the log, which is empty if the file is missing or unreadable.
    pub fn load(repo: &'r Repo) -> Self {
        Self {
            repo,
            stored: files::read(&repo.shared_state(FILE_NAME), MAX_READ_BYTES)
                .ok()
                .flatten()
                .unwrap_or_default(),
            new: HashMap::new(),
        }
    }

    pub fn add(&mut self, link: Link) {
        self.new.entry(link.source).or_default().insert(link);
    }

    /// Returns the links from this commit to its copies.
    pub fn leaving(&self, source: CommitId) -> HashSet<Link> {
        let new = self.new.get(&source).into_iter().flatten().copied();
        self.stored_with("source", source).chain(new).collect()
    }

    /// Returns the commits that were rewritten into this one.
    pub fn sources_of(&self, target: CommitId) -> BTreeSet<CommitId> {
        let new = self.new.values().flatten().copied();
        let new = new.filter(|link| link.target == target);
        let links = self.stored_with("target", target).chain(new);
        links.map(|link| link.source).collect()
    }

    /// Parses the stored links that have the commit in this field.
    fn stored_with(&self, field: &str, commit: CommitId) -> impl Iterator<Item = Link> {
        let found = Vec::from_iter(self.stored.find_iter(&format!("\"{field}\":\"{commit}\"")));
        found.into_iter().filter_map(|at| {
            let start = self.stored.get(..at)?.rfind_byte(b'{')?;
            serde_json::Deserializer::from_slice(self.stored.get(start..)?)
                .into_iter()
                .next()?
                .ok()
        })
    }

    /// Appends the new links to the file.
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
            files::append_bounded(
                &self.repo.shared_state(FILE_NAME),
                text.as_bytes(),
                MAX_LOG_BYTES,
            )
        }
    }
}
