//! The assumptions that hold in one history, and the commits that acknowledge changes to them.
//!
//! Whatever ends an assumption by someone's word is decided here, in [`Engine::has_ended`] and
//! [`Engine::is_retired`]. That its dependent is gone is found out later, and only for the
//! assumptions in question.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Commits;
use super::engine::Engine;
use super::recorded::{Origin, Recorded};
use super::sentences::{assumed_in, gist};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::message::Message;
use crate::note::{EndedAssumption, Retirements, Speaker};
use crate::read::message_scan::{EVER, Scanned};
use crate::read::records::Records;
use crate::store::index::{Index, Key};
use crate::store::retirements;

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
        let scanned = Scanned::since(self.repo, self.tip, EVER, self.deadline())?;
        self.in_force_among(self.commits_by_note()?, self.commits_of(scanned))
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
        let retirements = match commits.is_empty() {
            true => Retirements::default(),
            false => self.retirements()?,
        };
        let (mut in_force, mut acknowledged) = (InForce::default(), Vec::new());
        for (commit, note_version) in commits {
            // The catalog also has other branches' commits, and those that a rewrite left behind.
            if !self.is_in_history(commit)? {
                continue;
            }
            let record = self.record_of(commit, &note_version)?;
            acknowledged.extend(record.acknowledged.into_iter().map(|id| (id, commit)));
            for assumption in record.assumptions {
                if !self.has_ended(&assumption, &records)?
                    && !self.is_retired(&assumption, &retirements)?
                {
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

    fn retirements(&self) -> Result<Retirements> {
        let opened;
        let index = match self.index {
            Some(index) => index,
            None => {
                opened = Index::open(self.repo, self.view.store(), &self.notes)?;
                &opened
            }
        };
        // A retirement that cannot be placed in this history hides no finding.
        retirements::load((&self.notes, index), |it| {
            self.is_in_history(it).unwrap_or(false)
        })
    }

    /// Whether someone has retired the assumption, or the reason or message that makes it.
    fn is_retired(&self, assumption: &Recorded, retirements: &Retirements) -> Result<bool> {
        if retirements.0.is_empty() {
            return Ok(false);
        }
        let of_assumptions = retirements.0.iter().filter(|it| it.is_of_assumption());
        let mut ended = of_assumptions.flat_map(|it| &it.what.assumptions);
        let is_named = |id: &String| {
            retirements
                .0
                .iter()
                .any(|it| it.what.reason.as_ref() == Some(id))
        };
        match &assumption.origin {
            Origin::Model => Ok(ended.any(|it| it.id == assumption.id)),
            Origin::Reason { makers, .. } => {
                // All the sentences of a reason that watch nothing have one id.
                let is_it = |it: &EndedAssumption| match assumption.target {
                    Some(_) => it.id == assumption.id,
                    None => {
                        it.nature == assumption.sentence
                            && makers
                                .iter()
                                .flatten()
                                .any(|id| it.context.as_ref() == Some(id))
                    }
                };
                Ok(ended.any(is_it) || makers.iter().all(|ids| ids.iter().any(is_named)))
            }
            Origin::Message { .. } => {
                let commit = self.repo.commit(assumption.commit)?;
                let speaker = Speaker {
                    commit: &commit.id.to_string(),
                    author_time: commit.author_time,
                };
                let mut message = Message::parse(&commit.message);
                retirements.cut_message(speaker, &mut message);
                let note = self.notes.get(commit.id).ok().flatten();
                let mut retired = note.map(|note| note.contexts).unwrap_or_default();
                retired.retain(|reason| reason.versions().any(is_named));
                message.drop_repeats(&retired);
                let left = assumed_in(&message);
                Ok(!left
                    .iter()
                    .any(|(it, _)| gist(it) == gist(&assumption.sentence)))
            }
        }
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
