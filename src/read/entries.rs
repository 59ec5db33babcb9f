//! Turns what each commit did to a committed file's lines into entries on the text as it is now.
//! These are pure functions.

use std::collections::BTreeSet;

use bstr::ByteSlice;

use super::commits::CommitFacts;
use super::history::{Role, Touch, Touches, has_words};
use super::moved_notes::MovedNote;
use super::pull_request::Links;
use super::rank::line_weight;
use super::reading::Entry;
use super::span::{NamedSpan, Span};
use crate::code::syntax::lines::comment_test;
use crate::git::CommitId;
use crate::note::{ContextLevel, Reason, Region};

/// How the lines of the committed file lie in the text that is being read.
pub struct Layout {
    /// For each committed line with words, the chosen lines that stand for it now. A blank line or
    /// a brace outlives any rewrite, so it goes with the code above it.
    current: Vec<Vec<u32>>,
    is_comment: Vec<bool>,
}

impl Layout {
    /// `line_map` says where each committed line is now, and `is_chosen` picks among those.
    pub fn new(
        (path, committed): (&str, &[u8]),
        line_map: &[Option<u32>],
        is_chosen: impl Fn(u32) -> bool,
    ) -> Self {
        let lines: Vec<&[u8]> = committed.lines().collect();
        let mut current = vec![Vec::new(); lines.len()];
        let mut owner = lines
            .iter()
            .position(|line| has_words(line))
            .unwrap_or_default();
        for ((index, line), now) in lines.iter().enumerate().zip(line_map) {
            if has_words(line) {
                owner = index;
            }
            current[owner].extend(now.filter(|now| is_chosen(*now)));
        }
        let is_comment = comment_test(path);
        let comments = (lines.iter().zip(&current))
            .map(|(line, chosen)| !chosen.is_empty() && is_comment(line));
        Self {
            is_comment: comments.collect(),
            current,
        }
    }

    /// The committed lines whose history is needed, counted from 1.
    pub fn needed(&self) -> BTreeSet<u32> {
        let lines = (1..).zip(&self.current);
        lines
            .filter(|(_, now)| !now.is_empty())
            .map(|(line, _)| line)
            .collect()
    }
}

/// A commit's part in the lines that are being read.
#[derive(Default)]
pub struct Share {
    /// These three lists are in no order, and may hold a line twice.
    lines: Vec<u32>,
    /// Those of them that are still the commit's own.
    pub own_lines: Vec<u32>,
    /// Their numbers in that commit, each with the number that it has now.
    lines_then: Vec<(u32, u32)>,
    paths: BTreeSet<String>,
    role: Option<Role>,
    weight: f64,
}

impl Share {
    pub fn of(touches: &Touches, layout: &Layout) -> Self {
        let mut share = Self {
            paths: touches.paths.clone(),
            ..Self::default()
        };
        for &Touch(line, then, role) in &touches.lines {
            let index = line as usize - 1;
            if let Some(now) = layout.current.get(index).filter(|now| !now.is_empty()) {
                share.add(now.iter().copied(), role, layout.is_comment[index]);
                share.lines_then.extend(now.iter().map(|now| (then, *now)));
            }
        }
        share
    }

    pub fn add_moved(&mut self, moved: &MovedNote, is_chosen: impl Fn(u32) -> bool) {
        for line in moved.span.lines().filter(|line| is_chosen(*line)) {
            self.add([line], Role::Wrote, false);
        }
        self.paths.insert(moved.path.clone());
    }

    fn add(&mut self, lines: impl IntoIterator<Item = u32> + Clone, role: Role, is_comment: bool) {
        self.weight += line_weight(role, is_comment);
        let role = match role {
            Role::Wrote if is_comment => Role::Commented,
            role => role,
        };
        self.role = Some(self.role.map_or(role, |known| known.min(role)));
        if !matches!(role, Role::Earlier | Role::Removed) {
            self.own_lines.extend(lines.clone());
        }
        self.lines.extend(lines);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// At a shallow boundary every line looks like the commit's own, so only its note's regions
    /// can say which really are.
    pub fn keep_regions(&mut self, facts: &CommitFacts, owners: &Owners<'_>) {
        let regions = facts.note.iter().flat_map(|note| &note.regions);
        let is_its = |line: &u32| {
            regions.clone().any(|region| {
                owners.name_at(*line) == Some(&region.ast_anchor.name)
                    || (region.lines.start..=region.lines.end).contains(line)
            })
        };
        self.lines.retain(is_its);
        self.own_lines.retain(is_its);
    }

    /// The entry with those parts of the commit's note that bear on these lines.
    pub fn entry(
        mut self,
        (commit, mut facts): (CommitId, CommitFacts),
        owners: &Owners<'_>,
        links: &Links,
    ) -> Entry {
        self.lines.sort_unstable();
        self.lines.dedup();
        self.lines_then.sort_unstable();
        let own_lines = std::mem::take(&mut facts.own_lines);
        let mut entry = facts.into_entry(commit, links);
        let mut seen = BTreeSet::new();
        let mut names = Vec::from_iter(self.lines.iter().filter_map(|line| owners.name_at(*line)));
        names.dedup_by(|a, b| std::ptr::eq(*a, *b));
        entry.anchors = names
            .into_iter()
            .filter(|name| seen.insert(*name))
            .cloned()
            .collect();
        let is_left = |region: &Region| {
            let (start, end) = (region.lines.start, region.lines.end);
            let has_lines = self.lines_now(Span { start, end }).next().is_some();
            self.paths.contains(&region.file)
                && (seen.contains(&region.ast_anchor.name) || has_lines)
        };
        entry.regions.retain(is_left);
        entry.contexts.retain(|reason| {
            !self.is_empty() && (reason.files.is_empty() || !reason.files.is_disjoint(&self.paths))
        });
        // Lines that came from another file by a definition's name have no earlier numbers.
        for (id, spans) in own_lines
            .into_iter()
            .filter(|_| !self.lines_then.is_empty())
        {
            let now = BTreeSet::from_iter(spans.iter().flat_map(|span| self.lines_now(*span)));
            if now.is_empty() {
                // Its earlier versions go too, or one of them would count as current.
                let reason = entry.contexts.iter().find(|it| it.id == id);
                let versions =
                    Vec::from_iter(reason.into_iter().flat_map(Reason::versions).cloned());
                entry.contexts.retain(|it| !versions.contains(&it.id));
            } else if !now.iter().eq(&self.lines) {
                entry.reason_lines.insert(id, Span::of(now));
            }
        }
        entry.context_level = ContextLevel::of(&entry.contexts);
        entry.lines = Span::of(self.lines.iter().copied());
        entry.earlier = self.role.is_none_or(|role| role == Role::Earlier);
        (entry.standing.role, entry.standing.weight) = (self.role, self.weight);
        entry
    }

    /// Where the lines are now that had these numbers in the commit. `lines_then` must be sorted.
    fn lines_now(&self, then: Span) -> impl Iterator<Item = u32> {
        let first = self.lines_then.partition_point(|pair| pair.0 < then.start);
        let pairs = self.lines_then[first..].iter();
        pairs
            .take_while(move |pair| pair.0 <= then.end)
            .map(|pair| pair.1)
    }
}

/// The innermost definition around each line.
pub struct Owners<'a>(Vec<Option<&'a String>>);

impl<'a> Owners<'a> {
    /// Containers come before their members in `definitions`.
    pub fn new(definitions: &'a [NamedSpan], length: u32) -> Self {
        let mut owners = vec![None; length as usize + 1];
        for definition in definitions {
            let Span { start, end } = definition.span;
            let lines = owners
                .iter_mut()
                .take(end as usize + 1)
                .skip(start as usize);
            lines.for_each(|owner| *owner = Some(&definition.name));
        }
        Self(owners)
    }

    fn name_at(&self, line: u32) -> Option<&'a String> {
        *self.0.get(line as usize)?
    }
}
