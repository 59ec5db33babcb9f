//! What a note can be found by.

use std::collections::HashSet;

use crate::code::syntax::short_name;
use crate::note::{Note, Operation};
use crate::sys::cache;

/// A context with more files than this is found by the first of them.
const FILES_PER_CONTEXT: usize = 100;
const REGIONS_PER_NOTE: usize = 500;
/// This starts the hash of a key that names nothing in particular, and so may lead to every note.
pub const BROAD: char = 'x';

#[derive(Debug, Clone, Copy)]
pub enum Key<'a> {
    /// The notes that hold the context with this id.
    Reason(&'a str),
    /// The notes that retract it.
    Retracted(&'a str),
    /// The notes with an author's or a model's words, or an acknowledgement, on this file.
    File(&'a str),
    /// The same for a definition, in whatever file.
    Definition(&'a str),
    /// The notes that rely on something in this file.
    ReliesOnFile(&'a str),
    /// The notes that rely on a definition with this last segment.
    ReliesOnName(&'a str),
    /// The notes with the dependency of this id.
    Assumption(&'a str),
    Acknowledges(&'a str),
    AnyAssumption,
    /// The notes that state or acknowledge an assumption, with a target or without.
    ForCheck,
    AnyRetraction,
    AnyRetirement,
    AnyEdit,
    /// The notes with a reason that was added to code in this file.
    AddedToFile(&'a str),
    /// The same for a definition, in whatever file.
    AddedToDefinition(&'a str),
    AnyAdded,
    /// The notes with any context or acknowledgement: those that recovery carries.
    AnyReason,
    /// The notes of commits that a hook saw.
    Hooked,
}

impl Key<'_> {
    pub(super) fn hash(self) -> String {
        let (kind, text) = match self {
            Self::Reason(id) => ("context", id),
            Self::Retracted(id) => ("retracted", id),
            Self::File(path) => ("file", path),
            Self::Definition(name) => ("definition", name),
            Self::ReliesOnFile(path) => ("on file", path),
            Self::ReliesOnName(name) => ("on name", name),
            Self::Assumption(id) => ("dependency", id),
            Self::Acknowledges(id) => ("acknowledges", id),
            Self::AnyAssumption => ("any dependency", ""),
            Self::ForCheck => ("for check", ""),
            Self::AnyRetraction => ("any retraction", ""),
            Self::AnyRetirement => ("any retirement", ""),
            Self::AnyEdit => ("any edit", ""),
            Self::AddedToFile(path) => ("added to file", path),
            Self::AddedToDefinition(name) => ("added to definition", name),
            Self::AnyAdded => ("any added", ""),
            Self::AnyReason => ("any", ""),
            Self::Hooked => ("hooked", ""),
        };
        let hash = cache::key((kind, text));
        if text.is_empty() {
            format!("{BROAD}{:011x}", hash >> 20)
        } else {
            format!("{:012x}", hash >> 16)
        }
    }
}

/// The hashes of all the keys that lead to this note.
pub fn of(note: &Note) -> HashSet<String> {
    let mut keys: Vec<Key<'_>> = note
        .retracted
        .iter()
        .flat_map(|id| [Key::Retracted(id), Key::AnyRetraction])
        .collect();
    for context in &note.contexts {
        keys.extend([Key::Reason(&context.id), Key::AnyReason]);
        keys.extend(context.retires.as_ref().map(|_| Key::AnyRetirement));
        keys.extend(context.replaces.first().map(|_| Key::AnyEdit));
        if let Some(location) = &context.location {
            let files = context.files.iter().chain([&location.file]);
            keys.extend(files.map(|file| Key::AddedToFile(file)));
            keys.extend(location.anchor.as_deref().map(Key::AddedToDefinition));
            keys.push(Key::AnyAdded);
        }
        keys.extend(
            context
                .files
                .iter()
                .take(FILES_PER_CONTEXT)
                .map(|file| Key::File(file)),
        );
    }
    keys.extend((note.provenance.operation != Operation::Backfill).then_some(Key::Hooked));
    keys.extend(note.bears_on_check().then_some(Key::ForCheck));
    for id in &note.acknowledged {
        keys.extend([Key::Acknowledges(id), Key::AnyReason]);
    }
    let has_something =
        !note.contexts.is_empty() || !note.acknowledged.is_empty() || note.is_enriched();
    let told = note
        .regions
        .iter()
        .take(if has_something { REGIONS_PER_NOTE } else { 0 });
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
            Key::Assumption(id),
            Key::AnyAssumption,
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
