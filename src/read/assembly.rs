//! Puts a file's reading together from its cached history, its added reasons and its dependents.

use std::collections::BTreeMap;

use super::entries::{Layout, Owners, Share};
use super::file_cache::FileCache;
use super::focus::Focus;
use super::history::{LineHistory, Role};
use super::pull_request::Links;
use super::reader::Reader;
use super::reading::{Entry, Reading, Scope};
use super::source::SourceFile;
use super::span::Span;
use crate::code::outline::is_named;
use crate::error::{Error, Result};
use crate::git::CommitId;

/// The lines that were asked about; `None` is the whole file.
pub struct Chosen(pub Option<Vec<Span>>);

impl Chosen {
    pub fn has(&self, line: u32) -> bool {
        let spans = self.0.as_deref();
        spans.is_none_or(|spans| spans.iter().any(|span| span.contains(line)))
    }

    pub fn overlaps(&self, span: Span) -> bool {
        span.lines().any(|line| self.has(line))
    }
}

impl Reader<'_> {
    pub fn assemble(
        &self,
        cached: &FileCache,
        layout: Option<Layout>,
        source: &SourceFile,
        chosen: &Chosen,
        focus: &Focus,
    ) -> Result<Reading> {
        let mut shares: BTreeMap<CommitId, Share> = BTreeMap::new();
        if let Some((history, layout)) = cached.history.as_ref().zip(layout) {
            let commits = history.commits.iter();
            shares.extend(commits.map(|(commit, touches)| (*commit, Share::of(touches, &layout))));
        }
        for moved in &cached.moved_notes.found {
            let share = shares.entry(moved.commit).or_default();
            share.add_moved(moved, |line| chosen.has(line));
        }

        let oldest = cached.commits.values().map(|facts| facts.time).min();
        let length = source.length();
        let owners = Owners::new(&cached.definitions, length);
        let links = Links::new(self.repo, &self.view.env);
        let (mut entries, mut noted) = (Vec::new(), Vec::new());
        for (&commit, facts) in &cached.commits {
            let mut share = shares.remove(&commit).unwrap_or_default();
            if share.is_empty() && !focus.is_whole() {
                continue;
            }
            if let Some(fault) = facts.fault.as_ref().filter(|_| !share.is_empty()) {
                self.view.warn(Error::new(fault));
            }
            if facts.is_shallow_boundary && !share.is_empty() {
                share.keep_regions(facts, &owners);
                let cut_off = Error::new("this clone is shallow, so older reasons are missing");
                self.view
                    .warn(cut_off.hint("get them with: git fetch --unshallow"));
            }
            if facts.note.is_some() {
                noted.extend(share.own_lines.iter().copied());
            }
            entries.push(share.entry((commit, facts.clone()), &owners, &links));
        }
        entries.retain(|entry| is_worth_showing(entry, focus));

        let mut paths = (cached.history.as_ref().map(LineHistory::paths)).unwrap_or_default();
        paths.extend(cached.moved_notes.found.iter().map(|it| it.path.clone()));
        let known = (&cached.definitions[..], &paths);
        for entry in self.added_entries(source, known, |line| chosen.has(line))? {
            noted.extend(entry.lines.iter().flat_map(|span| span.lines()));
            entries.push(entry);
        }
        let mut dependents = match self.finds_dependents {
            true => self.dependents_of(source, &paths, oldest.unwrap_or(i64::MAX))?,
            false => Vec::new(),
        };
        let is_chosen = |anchor: &String| {
            let mut definitions = cached.definitions.iter();
            definitions.any(|it| is_named(&it.name, anchor) && chosen.overlaps(it.span))
        };
        dependents.retain(|dependent| {
            focus.is_whole()
                || dependent.on.anchor.as_ref().is_none_or(is_chosen)
                || dependent.is_set_in(source, |line| chosen.has(*line))
        });
        let lines = (1..=length).filter(|line| chosen.has(*line));
        noted.sort_unstable();
        Ok(Reading {
            file: source.path.clone(),
            entries,
            dependents,
            unannotated: lines
                .filter(|line| noted.binary_search(line).is_err())
                .count(),
            scope: (chosen.0.clone()).map_or(Scope::File, |spans| {
                Scope::Lines(focus.anchor.clone(), spans)
            }),
            ..Reading::default()
        })
    }
}

/// A reason goes with its code, but a record with an id holds for the file until it is retired.
/// A reformatting is shown only for chosen lines, or if its author set out to say something.
fn is_worth_showing(entry: &Entry, focus: &Focus) -> bool {
    let has_record = entry.message.records.iter().any(|it| it.id.is_some());
    match entry.standing.role {
        _ if entry.lines.is_empty() => focus.is_whole() && has_record,
        Some(Role::Formatted) => !focus.is_whole() || has_record || !entry.contexts.is_empty(),
        _ => true,
    }
}
