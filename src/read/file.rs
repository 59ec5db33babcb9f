//! Reads one file: the reasons behind its lines, and the code that relies on it.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::{Layout, Owners, Share};
use super::file_cache::FileCache;
use super::focus::Focus;
use super::history::{self, LineHistory, Request, Role};
use super::pull_request::Links;
use super::reader::Reader;
use super::reading::{Entry, Reading, Scope};
use super::reparse;
use super::source::{SourceFile, committed_text};
use super::span::{NamedSpan, Span};
use crate::code::outline::is_named;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::sys::cache;

/// The lines that were asked about; `None` is the whole file.
struct Chosen(Option<Vec<Span>>);

impl Chosen {
    fn has(&self, line: u32) -> bool {
        let spans = self.0.as_deref();
        spans.is_none_or(|spans| spans.iter().any(|span| span.contains(line)))
    }

    fn overlaps(&self, span: Span) -> bool {
        span.lines().any(|line| self.has(line))
    }
}

impl Reader<'_> {
    /// The entries are in no order yet.
    pub fn read_file(&self, source: &SourceFile, focus: &Focus, is_saved: bool) -> Result<Reading> {
        // A reader in a hurry asks about one place after another, and one walk serves them all.
        let walks_all = focus.is_whole() || self.view.deadline.is_some();
        let ignored = history::ignored_commits(self.repo, self.tip);
        let cache_file = FileCache::file(self.repo, &source.path, !walks_all);
        let conditions = format!("{} {ignored:?}", self.repo.history_version());
        let mut cached = FileCache::load(&cache_file, &conditions);
        let text_hash = sha1_smol::Sha1::from(&source.text).hexdigest();
        let is_parsed = cached.text_hash == text_hash;

        let parsed_before = (!is_parsed).then(|| self.parsed_before(&cached)).flatten();

        // Parsing and walking take about as long as each other, so they run side by side unless
        // the lines are picked by a definition's name.
        let (chosen, walked) = std::thread::scope(|scope| {
            let earlier = parsed_before.as_ref();
            let earlier = earlier.map(|(text, definitions)| (&text[..], &definitions[..]));
            let parse = move || reparse::definitions(&source.path, &source.text, earlier);
            let mut parser = (!is_parsed).then(|| scope.spawn(parse));
            let mut finish_parsing = |cached: &mut FileCache| {
                if let Some(parser) = parser.take() {
                    let failed = |_| Error::new(format!("cannot parse {}", source.path));
                    cached.definitions = parser.join().map_err(failed)?;
                }
                Ok::<_, Error>(())
            };
            if focus.anchor.is_some() {
                finish_parsing(&mut cached)?;
            }
            let chosen = Chosen(focus.spans(source, &cached.definitions)?);
            let walked = self.walk(
                source,
                (&chosen, walks_all),
                &ignored,
                cached.history.as_ref(),
            )?;
            finish_parsing(&mut cached).map(|()| (chosen, walked))
        })?;

        let is_current = (cached.tip, cached.notes_tip) == (Some(self.tip), self.notes.tip())
            && cached.history.as_ref().map(|it| &it.followed)
                == walked.as_ref().map(|(history, _)| &history.followed);
        let (history, layout) = walked.unzip();
        (cached.text_hash, cached.history) = (text_hash, history);
        if !is_current || !is_parsed {
            self.update(
                &mut cached,
                source,
                if walks_all { &Chosen(None) } else { &chosen },
            )?;
        }
        // An editor's text changes with each keystroke, which alone is not worth a write.
        let is_worth_storing = !is_current || !is_parsed && is_saved;
        if cached.history.as_ref().is_some_and(|it| it.is_cut_short) {
            self.finish_in_background(source, &cache_file);
        } else if is_worth_storing && !self.notes.is_incomplete() {
            // A note that a partial clone could not fetch just now may be had next time.
            cache::store(&cache_file, &cached);
        }
        self.assemble(cached, layout, source, &chosen, focus)
    }

    /// The text that the cached definitions are of, with them, if that text was committed.
    fn parsed_before(&self, cached: &FileCache) -> Option<(Vec<u8>, Vec<NamedSpan>)> {
        let text = committed_text(self.repo, cached.history.as_ref()?.blob).ok()?;
        let is_it = sha1_smol::Sha1::from(&text).hexdigest() == cached.text_hash;
        is_it.then(|| (text, cached.definitions.clone()))
    }

    /// The history of the chosen lines, and where they are now. A new file has none.
    fn walk(
        &self,
        source: &SourceFile,
        (chosen, walks_all): (&Chosen, bool),
        ignored: &BTreeSet<CommitId>,
        earlier: Option<&LineHistory>,
    ) -> Result<Option<(LineHistory, Layout)>> {
        let Some((path, blob)) = &source.committed else {
            return Ok(None);
        };
        let text = committed_text(self.repo, *blob)?;
        let line_map = source.line_map(&text)?;
        let layout = Layout::new((&source.path, &text), &line_map, |line| chosen.has(line));
        let lines = (!walks_all).then(|| layout.needed());
        let request = Request {
            tip: self.tip,
            path,
            text: &text,
            lines: lines.as_ref(),
            ignored,
            earlier,
            deadline: self.view.deadline,
            mainline: self.mainline,
        };
        Ok(Some((history::walk(self.repo, &request)?, layout)))
    }

    /// Reads the messages and notes that the cache lacks, or that have changed.
    fn update(&self, cached: &mut FileCache, source: &SourceFile, chosen: &Chosen) -> Result<()> {
        let mut known = std::mem::take(&mut cached.commits);
        match self.view.store().at(cached.notes_tip) {
            _ if known.is_empty() => {}
            Ok(then) => {
                for commit in self.notes.differences(&then)? {
                    known.remove(&commit);
                }
            }
            Err(_) => known.clear(),
        }
        let touched = cached.history.iter().flat_map(|it| &it.commits);
        let touched: BTreeMap<_, _> = touched.collect();
        let definitions = cached.definitions.iter();
        let definitions = definitions.filter(|it| !it.is_member && chosen.overlaps(it.span));
        cached.moved_notes = self.moved_notes(
            (&source.path, &source.text),
            &Vec::from_iter(definitions),
            |commit| touched.contains_key(&commit),
        )?;

        let walked = (touched.iter()).map(|(commit, it)| (**commit, it.merge, it.paths.clone()));
        let mut moved: BTreeMap<CommitId, BTreeSet<String>> = BTreeMap::new();
        for note in &cached.moved_notes {
            moved
                .entry(note.commit)
                .or_default()
                .insert(note.path.clone());
        }
        let moved = moved
            .into_iter()
            .map(|(commit, paths)| (commit, None, paths));
        for (commit, merge, paths) in walked.chain(moved) {
            let mut facts = match known.remove(&commit).filter(|it| it.merge == merge) {
                Some(facts) => facts,
                None => self.facts_of(commit, merge)?,
            };
            if let Some(note) = &mut facts.note {
                note.regions.retain(|region| paths.contains(&region.file));
                if facts.own_lines.is_empty() {
                    facts.own_lines = self.own_lines(commit, note, &paths);
                }
            }
            cached.commits.insert(commit, facts);
        }
        (cached.tip, cached.notes_tip) = (Some(self.tip), self.notes.tip());
        Ok(())
    }

    fn assemble(
        &self,
        cached: FileCache,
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
        for moved in &cached.moved_notes {
            let share = shares.entry(moved.commit).or_default();
            share.add_moved(moved, |line| chosen.has(line));
        }

        let owners = Owners::new(&cached.definitions, source.length());
        let links = Links::new(self.repo, &self.view.env);
        let (mut entries, mut noted) = (Vec::new(), BTreeSet::new());
        for (commit, facts) in cached.commits {
            let mut share = shares.remove(&commit).unwrap_or_default();
            if let Some(fault) = facts.fault.as_ref().filter(|_| !share.is_empty()) {
                self.view.warn(Error::new(fault));
            }
            if facts.is_shallow_boundary && !share.is_empty() {
                share.keep_regions(&facts, &owners);
                let cut_off = Error::new("this clone is shallow, so older reasons are missing");
                self.view
                    .warn(cut_off.hint("get them with: git fetch --unshallow"));
            }
            if facts.note.is_some() {
                noted.extend(share.own_lines.iter().copied());
            }
            entries.push(share.entry((commit, facts), &owners, &links));
        }
        entries.retain(|entry| is_worth_showing(entry, focus));

        let mut paths = (cached.history.as_ref().map(LineHistory::paths)).unwrap_or_default();
        paths.extend(cached.moved_notes.into_iter().map(|moved| moved.path));
        let known = (&cached.definitions[..], &paths);
        for entry in self.added_entries(source, known, |line| chosen.has(line)) {
            noted.extend(entry.lines.iter().flat_map(|span| span.lines()));
            entries.push(entry);
        }
        let mut dependents = match self.finds_dependents {
            true => self.dependents_of(source, &paths)?,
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
        let lines = (1..=source.length()).filter(|line| chosen.has(*line));
        Ok(Reading {
            file: source.path.clone(),
            entries,
            dependents,
            unannotated: lines.filter(|line| !noted.contains(line)).count(),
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
