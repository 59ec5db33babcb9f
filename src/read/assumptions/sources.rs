//! The assumptions and acknowledgements of one commit, from its note and its message.
//!
//! A note holds its assumptions with their targets. A message holds only sentences, which are
//! resolved here in the commit's own tree, and rest on the code that the commit wrote.

use std::collections::BTreeSet;

use super::engine::Engine;
use super::recorded::{CommitRecord, Origin, Recorded, WrittenRegion};
use super::sentences::{self, gist};
use super::version::Version;
use crate::code::location::exactly_in;
use crate::code::regions;
use crate::code::targets::sentences as split_sentences;
use crate::error::Result;
use crate::git::{Commit, CommitId, ObjectId, Status};
use crate::note::message::Message;
use crate::note::{Assumption, Location, Note, Reason, Region, Retirements, Source};
use crate::record::annotate::assumptions::attach;

/// A message's assumption rests on code in the first of its commit's files.
const MAX_FILES_READ: usize = 200;

/// An assumption, with the names of the definitions that its sentence says rely on it.
type Resolved = (Assumption, Vec<String>);

impl Engine<'_> {
    /// `note_version` is the blobs of the commit's note. With none, only the message is read.
    pub fn record_of(&self, id: CommitId, note_version: &[ObjectId]) -> Result<CommitRecord> {
        self.memo.get_or(("record", id, note_version), || {
            let commit = self.repo.commit(id)?;
            let mut message = Message::parse(&commit.message);
            let mut record = CommitRecord {
                assumptions: Vec::new(),
                acknowledged: sentences::acknowledged_in(&commit.message),
            };
            if !note_version.is_empty()
                && let Some(mut note) = self.notes.get(id)?
            {
                // Edits lie in this note, so they can be remembered with it. Retirements cannot.
                message.drop_outdated_repeats(&note);
                Retirements::default().cut_note(&mut note.contexts, &mut note.regions);
                record.assumptions = self.in_note(&commit, &message, &note)?;
                record.acknowledged.extend(note.acknowledged);
            }
            self.add_from_message(&commit, &message, &mut record.assumptions)?;
            Ok(record)
        })
    }

    /// Whether the message of a commit with no note has been resolved, so that it costs nothing more.
    pub fn is_resolved(&self, id: CommitId) -> bool {
        self.memo.has(("record", id, &[] as &[ObjectId]))
    }

    fn in_note(&self, commit: &Commit, message: &Message, note: &Note) -> Result<Vec<Recorded>> {
        let recorded = |assumption: &Assumption| {
            let is_its = |reason: &&Reason| {
                Some(&reason.id) == assumption.context.as_ref() || reason.makes(assumption)
            };
            let mut recorded = Recorded::new(commit, message, assumption);
            recorded.take_words(note, &Vec::from_iter(note.contexts.iter().filter(is_its)));
            recorded
        };
        let mut stored: Vec<(&Assumption, Recorded)> = Vec::new();
        for region in &note.regions {
            for assumption in &region.semantic_dependencies {
                let id = assumption.id();
                if stored.iter().all(|(_, known)| known.id != id) {
                    stored.push((assumption, recorded(assumption)));
                }
                for (_, known) in stored.iter_mut().filter(|(_, known)| known.id == id) {
                    known.regions.push(WrittenRegion::of(region));
                }
            }
        }
        let mut all = Vec::new();
        for (assumption, mut found) in stored {
            found.is_rewritten = !note.provenance.derived_from.is_empty();
            found.first_digest = assumption.tokens.clone().filter(|_| found.is_rewritten);
            let narrower = self.narrower_anchors(commit.id, assumption)?;
            all.extend(narrower.iter().map(|anchor| Recorded {
                target: Some((assumption.file.clone(), Some(anchor.clone()))),
                ..found.clone()
            }));
            all.extend(narrower.is_empty().then_some(found));
        }
        for reason in &note.contexts {
            let text = reason.dependencies.as_deref().unwrap_or_default();
            let mut unstored = split_sentences(text);
            unstored.retain(|sentence| !all.iter().any(|it| it.sentence.contains(sentence)));
            // A note stores its assumptions on its regions, and an empty commit has none.
            let found = match note.regions.is_empty() {
                true => self.resolved(commit.id, &unstored, &reason.files)?,
                false => unstored.into_iter().map(without_target).collect(),
            };
            for (mut assumption, dependents) in found {
                assumption.context = Some(reason.id.clone());
                all.push(Recorded {
                    regions: relying_regions(
                        &note.regions,
                        &reason.files,
                        &assumption,
                        &dependents,
                    ),
                    ..recorded(&assumption)
                });
            }
        }
        for reason in &note.contexts {
            let Some(location) = &reason.location else {
                continue;
            };
            let is_its = |it: &&mut Recorded| matches!(&it.origin, Origin::Reason { id, .. } if *id == reason.id);
            for found in all.iter_mut().filter(is_its) {
                found.regions = vec![self.added_region(commit.id, location)?];
            }
        }
        Ok(all)
    }

    /// The code that a reason was added to. A rewrite of its commit may have shifted the lines.
    fn added_region(&self, commit: CommitId, location: &Location) -> Result<WrittenRegion> {
        let mut region = WrittenRegion::of(&location.region(Vec::new()));
        region.is_added = true;
        let version = Version::of(commit);
        if let Some(outline) = self.files.outline_in(&version, &location.file)? {
            let is_definition =
                |name: &String| outline.definitions.iter().any(|it| it.name == *name);
            region.name = region.name.filter(is_definition);
            if let Some(lines) = exactly_in(location, &outline.text) {
                region.lines = (lines.start as u32 + 1, lines.end as u32);
            }
        }
        Ok(region)
    }

    /// The first release knew no keys and no entries, so it watched the whole file or table that
    /// holds one. These are the anchors in it that the sentence names by today's rules.
    fn narrower_anchors(&self, commit: CommitId, stored: &Assumption) -> Result<Vec<String>> {
        if stored.tokens.is_some() || stored.context.is_none() {
            return Ok(Vec::new());
        }
        let Some(outline) = (self.files).outline_in(&Version::of(commit), &stored.file)? else {
            return Ok(Vec::new());
        };
        let tables = stored.anchor.as_deref().map(|name| outline.named(name));
        let is_inside = |name: &str| {
            let holds = |table: &str| {
                name.strip_prefix(table)
                    .is_some_and(|it| it.starts_with('.'))
            };
            (tables.as_ref()).is_none_or(|tables| tables.iter().any(|it| holds(&it.name)))
        };
        let mut entries = outline.targets().iter().filter(|it| it.kind == "entry");
        if tables.is_some() && !entries.any(|entry| is_inside(&entry.name)) {
            return Ok(Vec::new());
        }
        let own_files = BTreeSet::from([stored.file.clone()]);
        let resolution = self.resolver(commit)?.resolve(&stored.nature, &own_files)?;
        let targets = resolution.targets.into_iter();
        let anchors = targets.filter_map(|it| it.anchor.filter(|_| it.file == stored.file));
        let is_narrower = |anchor: &String| {
            tables.is_none() || outline.named(anchor).iter().any(|it| is_inside(&it.name))
        };
        Ok(anchors.filter(is_narrower).collect())
    }

    /// Adds what the message assumes. What the note says too stays one assumption.
    fn add_from_message(
        &self,
        commit: &Commit,
        message: &Message,
        all: &mut Vec<Recorded>,
    ) -> Result<()> {
        let mut assumed = sentences::assumed_in(message);
        assumed.retain(|(sentence, _)| {
            // A note joins the sentences that name one target.
            let is_same = |noted: &Recorded| {
                let mut own = split_sentences(&noted.sentence).into_iter();
                own.any(|it| gist(it) == gist(sentence))
            };
            all.retain(|noted| noted.target.is_some() || !is_same(noted));
            for noted in all.iter_mut().filter(|noted| is_same(noted)) {
                let id = |(file, anchor): &(String, Option<String>)| {
                    sentences::id_of(sentence, file, anchor.as_deref())
                };
                noted.message_id = noted.target.as_ref().map(id);
            }
            !all.iter().any(is_same)
        });
        if assumed.is_empty() {
            return Ok(());
        }
        let changes = self.repo.changes(commit)?.unwrap_or_default();
        let own_files = changes.iter().map(|change| change.path.clone()).collect();
        let mut written = Vec::new();
        let kept = changes.iter().filter(|it| it.status != Status::Deleted);
        for change in kept.filter(|it| !it.is_submodule).take(MAX_FILES_READ) {
            written.extend(regions::of(change, self.repo.patch(change).as_ref()));
        }
        let texts: Vec<&str> = assumed.iter().map(|(text, _)| text.as_str()).collect();
        for (assumption, dependents) in self.resolved(commit.id, &texts, &own_files)? {
            let (sentence, anchor) = (&assumption.nature, assumption.anchor.as_deref());
            let part = assumed.iter().find(|(text, _)| text == sentence);
            let part = part.filter(|_| !message.records.is_empty());
            all.push(Recorded {
                id: sentences::id_of(sentence, &assumption.file, anchor),
                source: Source::Author,
                origin: Origin::Message {
                    part_of_record: part.map(|(_, part)| part.text.clone()),
                },
                regions: relying_regions(&written, &own_files, &assumption, &dependents),
                ..Recorded::new(commit, message, &assumption)
            });
        }
        Ok(())
    }

    /// One assumption for each target of each sentence, or one with no target.
    fn resolved(
        &self,
        commit: CommitId,
        sentences: &[&str],
        own_files: &BTreeSet<String>,
    ) -> Result<Vec<Resolved>> {
        if sentences.is_empty() {
            return Ok(Vec::new());
        }
        let resolutions = self.resolver(commit)?.resolve_all(sentences, own_files)?;
        let mut found = Vec::new();
        for (sentence, resolution) in sentences.iter().zip(resolutions) {
            found.extend((resolution.targets.is_empty()).then(|| without_target(sentence)));
            let dependents = resolution.dependents.into_iter();
            let dependents: Vec<String> = dependents.filter_map(|it| it.anchor).collect();
            for target in resolution.targets {
                let assumption = Assumption {
                    file: target.file,
                    anchor: target.anchor,
                    nature: (*sentence).to_owned(),
                    ..Assumption::default()
                };
                found.push((assumption, dependents.clone()));
            }
        }
        Ok(found)
    }
}

fn without_target(sentence: &str) -> Resolved {
    let assumption = Assumption {
        nature: sentence.to_owned(),
        ..Assumption::default()
    };
    (assumption, Vec::new())
}

/// The regions on which a note would store the assumption.
fn relying_regions(
    regions: &[Region],
    files: &BTreeSet<String>,
    assumption: &Assumption,
    dependents: &[String],
) -> Vec<WrittenRegion> {
    let bare = |region: &Region| Region {
        semantic_dependencies: Vec::new(),
        ..region.clone()
    };
    let mut note = Note::empty("");
    note.regions = regions.iter().map(bare).collect();
    let reason = Reason {
        files: files.clone(),
        ..Reason::default()
    };
    attach::place(
        &mut note,
        &reason,
        std::slice::from_ref(assumption),
        dependents,
    );
    let relying = note.regions.iter();
    let relying = relying.filter(|region| !region.semantic_dependencies.is_empty());
    relying.map(WrittenRegion::of).collect()
}
