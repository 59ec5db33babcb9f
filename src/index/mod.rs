//! Finds notes by what they hold, without reading them all.
//!
//! The index only grows, and only says where to look: callers read the notes that it names.
//! So it cannot give a stale answer, and it is rebuilt whenever any of it is missing.

mod shards;

use std::collections::{BTreeMap, HashSet};

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::{Note, Operation, short_hash};
use crate::notes::{Snapshot, Store};
use crate::syntax::short_name;
use shards::Shards;

/// A context with more files than this is found by the first of them.
const FILES_PER_CONTEXT: usize = 100;
/// Bounds the memory of a first build.
const NOTES_PER_FLUSH: usize = 5000;
const REGIONS_PER_NOTE: usize = 500;

#[derive(Debug, Clone, Copy)]
pub enum Key<'a> {
    /// The notes that hold the context with this id.
    Context(&'a str),
    /// The notes that retract it.
    Retracted(&'a str),
    /// The notes with an author's or a model's words on this file.
    File(&'a str),
    /// The same for a definition, in whatever file.
    Definition(&'a str),
    /// The notes that rely on something in this file.
    ReliesOnFile(&'a str),
    /// The notes that rely on a definition with this last segment.
    ReliesOnName(&'a str),
    /// The notes with the dependency of this id.
    Dependency(&'a str),
    Acknowledges(&'a str),
    AnyDependency,
    AnyRetraction,
    /// The notes with any context.
    AnyContext,
    /// The notes of commits that a hook saw.
    Hooked,
}

impl Key<'_> {
    fn hash(self) -> String {
        let (kind, text) = match self {
            Self::Context(id) => ("context", id),
            Self::Retracted(id) => ("retracted", id),
            Self::File(path) => ("file", path),
            Self::Definition(name) => ("definition", name),
            Self::ReliesOnFile(path) => ("on file", path),
            Self::ReliesOnName(name) => ("on name", name),
            Self::Dependency(id) => ("dependency", id),
            Self::Acknowledges(id) => ("acknowledges", id),
            Self::AnyDependency => ("any dependency", ""),
            Self::AnyRetraction => ("any retraction", ""),
            Self::AnyContext => ("any", ""),
            Self::Hooked => ("hooked", ""),
        };
        short_hash(&format!("{kind} {text}"))
    }
}

fn keys(note: &Note) -> HashSet<String> {
    let mut keys: Vec<Key<'_>> = note
        .retracted
        .iter()
        .flat_map(|id| [Key::Retracted(id), Key::AnyRetraction])
        .collect();
    for context in &note.contexts {
        keys.extend([Key::Context(&context.id), Key::AnyContext]);
        keys.extend(
            context
                .files
                .iter()
                .take(FILES_PER_CONTEXT)
                .map(|file| Key::File(file)),
        );
    }
    keys.extend((note.provenance.operation != Operation::Backfill).then_some(Key::Hooked));
    keys.extend(note.acknowledged.iter().map(|id| Key::Acknowledges(id)));
    let told = note
        .regions
        .iter()
        .filter(|_| !note.contexts.is_empty() || note.is_enriched())
        .take(REGIONS_PER_NOTE);
    keys.extend(told.flat_map(|region| {
        [
            Key::File(&region.file),
            Key::Definition(&region.ast_anchor.name),
        ]
    }));
    let dependencies: Vec<_> = note
        .regions
        .iter()
        .flat_map(|region| &region.semantic_dependencies)
        .map(|found| (found, found.id()))
        .collect();
    for (dependency, id) in &dependencies {
        keys.extend([
            Key::ReliesOnFile(&dependency.file),
            Key::Dependency(id),
            Key::AnyDependency,
        ]);
        keys.extend(
            dependency
                .anchor
                .as_deref()
                .map(|anchor| Key::ReliesOnName(short_name(anchor))),
        );
    }
    keys.into_iter().map(Key::hash).collect()
}

pub struct Index {
    shards: Shards,
}

impl Index {
    /// The index, brought up to these notes at the cost of those that changed.
    pub fn open(repo: &Repo, store: Store<'_>, notes: &Snapshot<'_>) -> Result<Self> {
        let folder = repo.shared_state("index");
        let current = Shards::open(&folder);
        if current.tip() == notes.tip() {
            return Ok(Self { shards: current });
        }
        let (mut shards, lock) = Shards::open_to_write(&folder);
        let indexed = match store.at(shards.tip()) {
            Ok(indexed) => indexed,
            Err(_) => {
                shards.forget();
                store.at(None)?
            }
        };
        // In order of time, so that the end of a key's entries is its most recent.
        let mut entries = BTreeMap::new();
        for commit in notes.differences(&indexed)? {
            if let Ok(Some(note)) = notes.get(commit) {
                let time = note
                    .contexts
                    .iter()
                    .map(|context| &context.timestamp)
                    .chain([&note.timestamp])
                    .max()
                    .cloned();
                entries.insert(
                    (time, commit),
                    keys(&note).into_iter().collect::<Vec<_>>().join(" "),
                );
            }
        }
        // In a read-only repository the new entries serve from memory.
        let lock = lock.filter(|_| !notes.is_incomplete());
        for (count, ((_, commit), keys)) in (1..).zip(entries) {
            keys.split_whitespace()
                .for_each(|key| shards.add(key, commit));
            if let Some(lock) = lock.as_ref().filter(|_| count % NOTES_PER_FLUSH == 0) {
                // What fails stays in memory, and is tried again.
                let _ = shards.flush(lock);
            }
        }
        if let Some(Err(error)) = lock.map(|lock| shards.save(notes.tip(), &lock)) {
            log::debug!("the index is not saved: {error}");
        }
        Ok(Self { shards })
    }

    /// The commits whose notes may match, most recent first.
    pub fn find(&self, key: Key<'_>, limit: usize) -> Vec<CommitId> {
        self.shards.find(&key.hash(), limit)
    }
}
