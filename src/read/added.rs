//! Finds the reasons that `reason add` gave to a file's code.
//!
//! Such a reason lies in the note of some commit, but does not speak of that commit's change. So it
//! is looked up by its file or its definition's name, and becomes an entry of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use bstr::ByteSlice;

use super::history::Role;
use super::reader::Reader;
use super::reading::{Entry, Standing};
use super::source::{SourceFile, committed_text};
use super::span::{NamedSpan, Span};
use crate::code::location::{exactly_in, follow, is_mostly_in};
use crate::code::outline::Outline;
use crate::code::regions::FILE;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{ContextLevel, Location, Reason};
use crate::store::index::Key;

/// An added reason.
struct Added {
    commit: CommitId,
    location: Location,
    first: Reason,
    /// The first version and its edits.
    versions: Vec<Reason>,
}

impl Reader<'_> {
    /// Returns an entry for each added reason on the chosen lines. `paths` are the files that
    /// those lines have lived in.
    pub fn added_entries(
        &self,
        source: &SourceFile,
        (definitions, paths): (&[NamedSpan], &BTreeSet<String>),
        is_chosen: impl Fn(u32) -> bool,
    ) -> Result<Vec<Entry>> {
        if self.index()?.find(Key::AnyAdded, 1).is_empty() {
            return Ok(Vec::new());
        }
        let files = paths.iter().chain([&source.path]);
        let chosen = (definitions.iter()).filter(|it| it.span.lines().any(&is_chosen));
        let keys = (files.map(|path| Key::AddedToFile(path)))
            .chain(chosen.map(|it| Key::AddedToDefinition(&it.name)));
        let entry = |added: Added| {
            let span = self.find(&added, source, definitions, paths)?;
            let lines = Span::of(span.lines().filter(|line| is_chosen(*line)));
            let around = (definitions.iter())
                .rfind(|it| it.span.contains(span.start) && it.span.contains(span.end));
            let anchors = Vec::from_iter(around.map(|it| it.name.clone()));
            (!lines.is_empty()).then(|| Entry {
                lines,
                anchors,
                ..added.into_entry()
            })
        };
        Ok(self.added(keys)?.into_iter().filter_map(entry).collect())
    }

    /// Returns an entry for each reason that was added to a file which the folder still has.
    pub fn added_entries_in(&self, folder: &Path) -> Result<Vec<Entry>> {
        let mut all = self.added([Key::AnyAdded].into_iter())?;
        all.retain(|it| {
            let file = &it.location.file;
            Path::new(file).starts_with(folder) && self.text_in(self.tip, file).is_some()
        });
        let entry = |added: Added| Entry {
            files: vec![added.location.file.clone()],
            ..added.into_entry()
        };
        Ok(all.into_iter().map(entry).collect())
    }

    fn added<'k>(&self, keys: impl Iterator<Item = Key<'k>>) -> Result<Vec<Added>> {
        let index = self.index()?;
        let commits = BTreeSet::from_iter(keys.flat_map(|key| index.find(key, usize::MAX)));
        let mut by_first_id: BTreeMap<String, Added> = BTreeMap::new();
        for commit in commits {
            let contexts = self.note_in_history(commit).map(|note| note.contexts);
            for reason in contexts.into_iter().flatten() {
                let Some(location) = reason.location.as_deref() else {
                    continue;
                };
                let first_id = reason.replaces.first().unwrap_or(&reason.id).clone();
                let added = by_first_id.entry(first_id).or_insert_with(|| Added {
                    commit,
                    location: location.clone(),
                    first: reason.clone(),
                    versions: Vec::new(),
                });
                if !added.versions.iter().any(|it| it.id == reason.id) {
                    added.versions.push(reason);
                }
            }
        }
        Ok(by_first_id.into_values().collect())
    }

    /// Returns where the reason's code is in this file now, if it is here.
    fn find(
        &self,
        added: &Added,
        source: &SourceFile,
        definitions: &[NamedSpan],
        paths: &BTreeSet<String>,
    ) -> Option<Span> {
        let location = &added.location;
        let is_mostly = |it: &&NamedSpan| {
            let lines = source.text.lines().take(it.span.end as usize);
            is_mostly_in(location, lines.skip(it.span.start as usize - 1))
        };
        let mut named = Vec::from_iter(definitions.iter());
        named.retain(|it| Some(&it.name) == location.anchor.as_ref());
        named.sort_by_key(|it| (!is_mostly(it), it.is_impl));

        let is_same_file = location.file == source.path;
        let home = (!is_same_file).then(|| self.text_in(self.tip, &location.file));
        let home = home.flatten();
        let is_renamed = home.is_none()
            && (paths.contains(&location.file) || added.first.files.contains(&source.path));
        if !is_same_file && !is_renamed {
            // The code may have moved here, but a namesake or a copy gets no reason.
            let home = Outline::new(&location.file, home.unwrap_or_default());
            let has_left = home.named(location.anchor.as_ref()?).is_empty();
            let here = named.first().filter(|_| has_left)?;
            return match location.whole {
                true => is_mostly(here).then_some(here.span),
                false => exactly_in(location, &source.text).map(span_of),
            };
        }
        if location.kind == FILE {
            return Some(span_of(0..source.length() as usize));
        }
        if let Some(found) = named.first().filter(|_| location.whole) {
            return Some(found.span);
        }
        let by_name = || {
            let outline = Outline::new(&source.path, source.text.clone());
            let found = *outline.named(location.anchor.as_ref()?).first()?;
            Some(span_of(found.start as usize - 1..found.end as usize))
        };
        let commits = [Some(added.commit), CommitId::parse(&added.first.origin)];
        let recorded = commits.into_iter().flatten().find_map(|commit| {
            let mut paths = [&location.file, &source.path].into_iter();
            let text = paths.find_map(|path| self.text_in(commit, path))?;
            Some((exactly_in(location, &text)?, text))
        });
        let (lines, text) = match recorded {
            Some(recorded) => recorded,
            // A rewrite has changed the very lines, and their first commit is not in this clone.
            None if location.anchor.is_some() => return by_name(),
            None => (
                (location.start as usize).saturating_sub(1)..location.end as usize,
                self.text_in(added.commit, &location.file)?,
            ),
        };
        let lines = lines.start..lines.end.min(text.lines().count());
        let followed = || follow(lines, &text, &source.text).map(span_of);
        // A key is no definition, so it was not among those that are named.
        location.whole.then(by_name).flatten().or_else(followed)
    }

    fn text_in(&self, commit: CommitId, path: &str) -> Option<Vec<u8>> {
        let tree = self.repo.commit(commit).ok()?.tree;
        committed_text(self.repo, self.repo.entry(tree, path)?).ok()
    }
}

impl Added {
    fn into_entry(self) -> Entry {
        let time = self.first.timestamp.parse::<jiff::Timestamp>();
        let time = time.unwrap_or_default();
        Entry {
            commit: self.commit,
            summary: format!("Added reason {}", self.first.id),
            date: time.strftime("%F").to_string(),
            author: self.first.author.unwrap_or_default(),
            message: Default::default(),
            pull_request: None,
            earlier: false,
            context_level: ContextLevel::Enhanced,
            lines: Vec::new(),
            anchors: Vec::new(),
            files: Vec::new(),
            contexts: self.versions,
            reason_lines: BTreeMap::new(),
            retirements: Vec::new(),
            regions: Vec::new(),
            standing: Standing {
                role: Some(Role::Wrote),
                // Someone picked this very code to speak of, which no commit's reason does.
                weight: f64::from(u16::MAX),
                files_changed: 1,
                time: time.as_second(),
                is_added: true,
                ..Standing::default()
            },
        }
    }
}

fn span_of(lines: Range<usize>) -> Span {
    Span {
        start: lines.start as u32 + 1,
        end: lines.end as u32,
    }
}
