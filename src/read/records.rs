//! Which Lore and CommitLore records still hold.
//!
//! A record ends when a later commit supersedes its id or its date passes, and a later commit
//! with the same id replaces it. That commit may be about other files, so the whole history is
//! searched, but only once a message with an id is met. The result is cached, and extended by the
//! commits that are new.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::message::{Message, Record};
use crate::sys::cache;

const CACHE_FILE: &str = "cache/records";
const KEYS: [&str; 3] = ["supersedes:", "record-id:", "lore-id:"];

/// What one history says about its records.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    tip: Option<CommitId>,
    history_version: String,
    superseded: BTreeSet<String>,
    /// The newest commit that declares each id.
    latest: BTreeMap<String, CommitId>,
}

pub struct Records<'r> {
    repo: &'r Repo,
    tip: CommitId,
    /// Today, as `YYYY-MM-DD`.
    today: String,
    ledger: OnceCell<Result<Ledger>>,
}

impl<'r> Records<'r> {
    pub fn new(repo: &'r Repo, tip: CommitId, now: Timestamp) -> Self {
        Self {
            repo,
            tip,
            today: now.strftime("%F").to_string(),
            ledger: OnceCell::new(),
        }
    }

    /// Drops what no longer holds from a commit's message, and says whether there was any.
    pub fn drop_retired(&self, commit: CommitId, message: &mut Message) -> Result<bool> {
        let has_ids = message.records.iter().any(|record| record.id.is_some());
        let ledger = has_ids.then(|| self.ledger()).transpose()?;
        Ok(message.drop_retired(|record| {
            let is_replaced = |(id, ledger): (&String, &Ledger)| {
                ledger.superseded.contains(id)
                    || ledger.latest.get(id).is_some_and(|it| *it != commit)
            };
            self.has_expired(record) || record.id.as_ref().zip(ledger).is_some_and(is_replaced)
        }))
    }

    /// The later commit that restates this message's one record, if there is one.
    pub fn update_of(&self, commit: CommitId, message: &Message) -> Result<Option<CommitId>> {
        let [Record { id: Some(id), .. }] = &message.records[..] else {
            return Ok(None);
        };
        let latest = self.ledger()?.latest.get(id).copied();
        Ok(latest.filter(|latest| *latest != commit))
    }

    fn has_expired(&self, record: &Record) -> bool {
        record
            .expires
            .as_ref()
            .is_some_and(|last| *last < self.today)
    }

    fn ledger(&self) -> Result<&Ledger> {
        let ledger = self.ledger.get_or_init(|| self.load());
        ledger.as_ref().map_err(Clone::clone)
    }

    fn load(&self) -> Result<Ledger> {
        let (repo, file) = (self.repo, self.repo.shared_state(CACHE_FILE));
        let version = repo.history_version();
        let mut ledger = cache::load(&file)
            .filter(|old: &Ledger| old.history_version == version)
            .filter(|old| old.tip.is_some_and(|old| repo.reaches(self.tip, old)))
            .unwrap_or_default();
        if ledger.tip == Some(self.tip) {
            return Ok(ledger);
        }
        for (commit, message) in repo.messages_with(&KEYS, self.tip, ledger.tip)? {
            for record in Message::parse(&message).records {
                ledger.superseded.extend(record.supersedes);
                ledger.latest.extend(record.id.map(|id| (id, commit)));
            }
        }
        (ledger.tip, ledger.history_version) = (Some(self.tip), version);
        cache::store(&file, &ledger);
        Ok(ledger)
    }
}
