//! The assumptions that hold in one history, and the commits that acknowledge changes to them.
//!
//! Whatever ends an assumption by someone's word is decided here, in [`Engine::has_ended`]. That
//! its dependent is gone is found out later, and only for the assumptions in question.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Commits;
use super::engine::Engine;
use super::recorded::{Origin, Recorded};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::message::Message;
use crate::read::message_scan;
use crate::read::records::Records;
use crate::store::index::Key;

#[derive(Default)]
pub struct InForce {
    /// In the order of their ids.
    pub assumptions: Vec<Recorded>,
    /// The commits that acknowledge each id.
    acknowledgements: BTreeMap<String, Vec<CommitId>>,
    ids: BTreeSet<String>,
}

impl InForce {
    /// The ids that start with `prefix`.
    pub fn ids_with<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a String> {
        let from_there = self.ids.range(prefix.to_owned()..);
        from_there.take_while(move |id| id.starts_with(prefix))
    }

    /// The one id that starts with `prefix`.
    pub fn id_with(&self, prefix: &str) -> Option<String> {
        let mut ids = self.ids_with(prefix);
        ids.next().filter(|_| ids.next().is_none()).cloned()
    }
}

impl Recorded {
    /// The ids by which it can be acknowledged.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.message_id)
    }
}

impl Engine<'_> {
    pub fn in_force(&self) -> Result<InForce> {
        self.in_force_among(
            self.commits_by_note()?,
            message_scan::scan(self.repo, self.tip)?,
        )
    }

    /// What the notes of some commits hold, and the messages of those and of others.
    pub fn in_force_among(
        &self,
        mut commits: Commits,
        by_message: impl IntoIterator<Item = CommitId>,
    ) -> Result<InForce> {
        for commit in by_message {
            commits.entry(commit).or_default();
        }
        let records = Records::new(self.repo, self.tip, self.view.env.now);
        let (mut in_force, mut acknowledged) = (InForce::default(), Vec::new());
        for (commit, note_version) in commits {
            // The catalog also has other branches' commits, and those that a rewrite left behind.
            if !self.is_in_history(commit)? {
                continue;
            }
            let record = self.record_of(commit, &note_version)?;
            acknowledged.extend(record.acknowledged.into_iter().map(|id| (id, commit)));
            for assumption in record.assumptions {
                if !self.has_ended(&assumption, &records)? {
                    in_force.ids.extend(assumption.ids().cloned());
                    in_force.assumptions.push(assumption);
                }
            }
        }
        in_force.assumptions.sort_by(|a, b| a.id.cmp(&b.id));
        for (prefix, commit) in acknowledged {
            if let Some(id) = in_force.id_with(&prefix) {
                (in_force.acknowledgements.entry(id).or_default()).push(commit);
            }
        }
        Ok(in_force)
    }

    pub fn acknowledgements_of(
        &self,
        in_force: &InForce,
        assumption: &Recorded,
    ) -> Result<BTreeSet<CommitId>> {
        let mut commits = BTreeSet::new();
        for id in assumption.ids() {
            commits.extend(in_force.acknowledgements.get(id).into_iter().flatten());
            let indexed = self
                .index
                .map(|it| it.find(Key::Acknowledges(id), usize::MAX));
            for commit in indexed.unwrap_or_default() {
                if self.is_in_history(commit)?
                    && (self.notes.get(commit)?).is_some_and(|it| it.acknowledged.contains(id))
                {
                    commits.insert(commit);
                }
            }
        }
        Ok(commits)
    }

    /// Whether the assumption is part of a record that was superseded or has expired.
    fn has_ended(&self, assumption: &Recorded, records: &Records<'_>) -> Result<bool> {
        let Origin::Message {
            part_of_record: Some(text),
        } = &assumption.origin
        else {
            return Ok(false);
        };
        let mut message = Message::parse(&self.repo.commit(assumption.commit)?.message);
        records.drop_retired(assumption.commit, &mut message)?;
        Ok(message.parts.iter().all(|part| part.text != *text))
    }
}
