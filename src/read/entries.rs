//! The notes behind a file's lines as they stand now.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::history::{Conditions, History};
use super::reader::Reader;
use super::source::{SourceFile, committed_text};
use super::{Entry, Section, Span};
use crate::code::outline::{Outline, words};
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{ContextLevel, Note, Region, short_hash};
use crate::sys::cache;

/// All that is known of one file, before any focus or budget.
#[derive(Default, Serialize, Deserialize)]
pub struct Whole {
    /// A hash of everything that the rest depends on, so a cached one is never stale.
    key: String,
    pub entries: Vec<Entry>,
    pub sections: Vec<Section>,
    /// The files that its lines have lived in.
    pub paths: BTreeSet<String>,
    pub faults: Vec<String>,
}

/// A commit's lines now, and where it wrote them.
#[derive(Default)]
struct Share {
    lines: BTreeSet<u32>,
    originals: Vec<(String, Span)>,
    paths: BTreeSet<String>,
}

impl Reader<'_> {
    pub(super) fn entries(&self, source: &SourceFile) -> Result<Whole> {
        let conditions = Conditions::new(
            self.repo,
            self.tip,
            source
                .committed
                .as_ref()
                .map_or(source.path.as_ref(), |(path, _)| path),
        );
        let text = sha1_smol::Sha1::from(&source.text).hexdigest();
        let key = format!(
            "{} {} {:?} {} {text}",
            env!("CARGO_PKG_VERSION"),
            self.tip,
            self.notes.tip().map(String::from),
            conditions.hash
        );
        let file = |kind: &str| {
            self.repo
                .shared_state(&format!("cache/{kind}-{}", short_hash(&source.path)))
        };
        if let Some(whole) = cache::load::<Whole>(&file("entries")).filter(|whole| whole.key == key)
        {
            return Ok(whole);
        }

        let now = LazyLock::new(|| Outline::new(&source.path, source.text.clone()));
        let section = |found: &crate::code::syntax::Definition| Section {
            name: found.name.clone(),
            is_member: super::reading::is_member(found),
            span: Span {
                start: found.start,
                end: found.end,
            },
        };
        let mut whole = Whole {
            key,
            ..Whole::default()
        };
        let mut found = BTreeMap::new();
        if let Some((path, blob)) = &source.committed {
            let text = committed_text(self.repo, *blob)?;
            let line_map = source.line_map(&text)?;
            let name = path.to_string_lossy();
            let differs = text != source.text || name != source.path;
            let then = LazyLock::new(|| Outline::new(&name, text));
            let history = self.history(
                (path, *blob),
                || if differs { &*then } else { &*now },
                &conditions,
                cache::load(&file("history")),
            )?;
            found = shares(&history, &line_map, &now);
            whole.paths = history.paths();
            cache::store(&file("history"), &history);
        }
        whole.sections = now.definitions.iter().map(section).collect();
        self.fill(&mut whole, found);
        cache::store(&file("entries"), &whole);
        Ok(whole)
    }

    fn fill(&self, whole: &mut Whole, shares: BTreeMap<CommitId, Share>) {
        let mut owners: BTreeMap<u32, &String> = BTreeMap::new();
        for section in &whole.sections {
            owners.extend(section.span.lines().map(|line| (line, &section.name)));
        }
        let mut dated = Vec::new();
        for (commit, share) in shares
            .into_iter()
            .filter(|(_, share)| !share.lines.is_empty())
        {
            // At a shallow boundary blame ends, whoever wrote the lines.
            let known = self.repo.commit(commit).ok();
            let is_boundary = known.as_ref().is_none_or(|known| {
                known
                    .parents
                    .iter()
                    .any(|parent| !self.repo.has_commit(*parent))
            });
            match self.notes.get(commit) {
                Ok(Some(note)) => {
                    let time = known.map_or(0, |known| known.author_time);
                    dated.extend(
                        entry(commit, time, note, share, &owners, is_boundary)
                            .map(|entry| (time, entry)),
                    );
                }
                Ok(None) => {}
                Err(error) => whole.faults.push(error.line()),
            }
        }
        dated.sort_by_key(|(time, entry)| {
            std::cmp::Reverse((
                *time,
                entry
                    .contexts
                    .last()
                    .map(|context| context.timestamp.clone()),
            ))
        });
        whole.entries = dated.into_iter().map(|(_, entry)| entry).collect();
    }
}

/// `line_map` says where each committed line is now.
fn shares(history: &History, line_map: &[Option<u32>], now: &Outline) -> BTreeMap<CommitId, Share> {
    let current = |line: u32| *line_map.get((line as usize).checked_sub(1)?)?;
    let mut shares: BTreeMap<CommitId, Share> = BTreeMap::new();
    let has_words: Vec<bool> = now
        .text
        .lines()
        .map(|line| !words([line]).is_empty())
        .collect();
    let mut previous = None;
    for run in &history.blame {
        let lines = (run.start..run.start.saturating_add(run.count)).filter_map(current);
        // A closing brace outlives a total rewrite, so it goes with the code above it.
        let is_code = lines
            .clone()
            .any(|line| has_words.get(line as usize - 1) == Some(&true));
        if let Some(commit) = previous.filter(|_| !is_code) {
            shares.entry(commit).or_default().lines.extend(lines);
            continue;
        }
        previous = Some(run.commit);
        let share = shares.entry(run.commit).or_default();
        share.lines.extend(lines);
        share.originals.push((
            run.path.clone(),
            Span {
                start: run.original_start,
                end: (run.original_start + run.count).saturating_sub(1),
            },
        ));
        share.paths.insert(run.path.clone());
    }
    for (commit, traces) in &history.traces {
        for (path, trace) in traces.iter().filter(|(_, trace)| !trace.is_empty()) {
            let share = shares.entry(*commit).or_default();
            share
                .lines
                .extend(trace.lines.iter().filter_map(|line| current(*line)));
            for found in trace.definitions.iter().flat_map(|name| now.named(name)) {
                // Where blame still gives it lines of the definition, those say more.
                if share.lines.range(found.start..=found.end).next().is_none() {
                    share.lines.extend(found.start..=found.end);
                }
            }
            share.paths.insert(path.clone());
        }
    }
    shares
}

/// The part of a note that bears on these lines. `owners` names the definition around each line.
fn entry(
    commit: CommitId,
    time: i64,
    mut note: Note,
    mut share: Share,
    owners: &BTreeMap<u32, &String>,
    is_boundary: bool,
) -> Option<Entry> {
    note.regions
        .retain(|region| share.paths.contains(&region.file));
    if is_boundary {
        let is_its = |line: &u32| {
            note.regions.iter().any(|region| {
                owners.get(line) == Some(&&region.ast_anchor.name)
                    || (region.lines.start..=region.lines.end).contains(line)
            })
        };
        share.lines.retain(is_its);
    }
    let mut anchors: Vec<String> = Vec::new();
    for name in share.lines.iter().filter_map(|line| owners.get(line)) {
        if anchors.last() != Some(name) && !anchors.contains(name) {
            anchors.push((*name).clone());
        }
    }
    let is_left = |region: &Region| {
        let span = Span {
            start: region.lines.start,
            end: region.lines.end,
        };
        anchors.contains(&region.ast_anchor.name)
            || share
                .originals
                .iter()
                .any(|(path, lines)| *path == region.file && lines.overlap(span).is_some())
    };
    note.regions.retain(is_left);
    note.contexts
        .retain(|context| context.files.is_empty() || !context.files.is_disjoint(&share.paths));
    (!share.lines.is_empty()).then(|| Entry {
        commit,
        summary: note.summary,
        date: jiff::Timestamp::from_second(time)
            .unwrap_or_default()
            .strftime("%F")
            .to_string(),
        context_level: if note.contexts.is_empty() {
            ContextLevel::Inferred
        } else {
            ContextLevel::Enhanced
        },
        lines: Span::of(share.lines),
        anchors,
        contexts: note.contexts,
        regions: note.regions,
    })
}
