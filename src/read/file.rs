//! Reads one file. It parses the text, walks its history and reads the commits behind it, as far as
//! the cache lacks those.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::assembly::Chosen;
use super::entries::Layout;
use super::file_cache::FileCache;
use super::focus::Focus;
use super::history::{self, LineHistory, Request};
use super::reader::Reader;
use super::reading::Reading;
use super::reparse;
use super::source::{SourceFile, committed_text};
use super::span::NamedSpan;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::sys::cache;

impl Reader<'_> {
    /// The entries are in no order yet.
    pub fn read_file(&self, source: &SourceFile, focus: &Focus, is_saved: bool) -> Result<Reading> {
        // A reader in a hurry asks about one place after another, and one walk serves them all.
        let walks_all = focus.is_whole() || self.view.deadline.is_some();
        let ignored = history::ignored_commits(self.repo, self.tip);
        let cache_file = FileCache::file(self.repo, &source.path, !walks_all);
        let conditions = format!("{} {ignored:?}", self.repo.history_version());
        let mut cached = FileCache::load(&cache_file, &conditions);
        let text_hash = cache::key(&source.text);
        let is_parsed = cached.text_hash == text_hash;

        let committed = match source.committed {
            Some((_, blob)) if is_parsed && cached.text_blob == Some(blob) => {
                Cow::from(&source.text)
            }
            Some((_, blob)) => committed_text(self.repo, blob)?.into(),
            None => Cow::default(),
        };
        let parsed_before = (!is_parsed).then(|| self.parsed_before(&cached)).flatten();
        let earlier = cached.history.take();
        let followed_before = earlier.as_ref().map(|it| it.followed.clone());

        // Parsing and walking take about as long as each other, so they run side by side unless
        // the lines are picked by a definition's name. A survey keeps every core busy as it is.
        let (chosen, walked) = std::thread::scope(|scope| {
            let before = parsed_before.as_ref();
            let before = before.map(|(text, definitions)| (&text[..], &definitions[..]));
            let parse = move || reparse::definitions(&source.path, &source.text, before);
            let mut parser = None;
            match self.mainline {
                _ if is_parsed => {}
                Some(_) => cached.definitions = parse(),
                None => parser = Some(scope.spawn(parse)),
            }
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
                (source, &committed),
                (&chosen, walks_all),
                &ignored,
                earlier,
            )?;
            finish_parsing(&mut cached).map(|()| (chosen, walked))
        })?;

        let is_current = (cached.tip, cached.notes_tip) == (Some(self.tip), self.notes.tip())
            && followed_before.as_ref() == walked.as_ref().map(|(history, _)| &history.followed);
        let (history, layout) = walked.unzip();
        (cached.text_hash, cached.history) = (text_hash, history);
        let blob = source.committed.as_ref().map(|(_, blob)| *blob);
        cached.text_blob = blob.filter(|_| *committed == source.text);
        if !is_current || !is_parsed {
            self.update(
                &mut cached,
                source,
                if walks_all { &Chosen(None) } else { &chosen },
            )?;
        }
        // An editor's text changes with each keystroke, which alone is not worth a write.
        let is_worth_storing = !is_current || !is_parsed && is_saved;
        let is_cut_short = cached.history.as_ref().is_some_and(|it| it.is_cut_short);
        // A note that a partial clone could not fetch just now, or that there was no time to place
        // in this history, may be had next time.
        let is_complete =
            !is_cut_short && !self.notes.is_incomplete() && !self.has_partial_ancestry();
        if is_complete && is_worth_storing {
            cache::store(&cache_file, &cached);
        }
        let reading = self.assemble(&cached, layout, source, &chosen, focus);
        if is_cut_short || self.has_partial_ancestry() {
            self.finish_in_background(source, &cache_file);
        } else if is_complete && self.view.deadline.is_some() {
            cached.keep(cache_file);
        }
        reading
    }

    /// The text that the cached definitions are of, with them, if that text was committed.
    fn parsed_before(&self, cached: &FileCache) -> Option<(Vec<u8>, Vec<NamedSpan>)> {
        let text = committed_text(self.repo, cached.text_blob?).ok()?;
        Some((text, cached.definitions.clone()))
    }

    /// The history of the chosen lines, and where they are now. A new file has none.
    fn walk(
        &self,
        (source, text): (&SourceFile, &[u8]),
        (chosen, walks_all): (&Chosen, bool),
        ignored: &BTreeSet<CommitId>,
        earlier: Option<LineHistory>,
    ) -> Result<Option<(LineHistory, Layout)>> {
        let Some((path, blob)) = &source.committed else {
            return Ok(None);
        };
        let line_map = source.line_map(text)?;
        let layout = Layout::new((&source.path, text), &line_map, |line| chosen.has(line));
        let is_it = |known: &LineHistory| {
            known.blob == *blob && known.valid_at.contains(&self.tip) && *path == *known.path
        };
        if walks_all && earlier.as_ref().is_some_and(is_it) {
            return Ok(earlier.map(|history| (history, layout)));
        }
        let lines = (!walks_all).then(|| layout.needed());
        let request = Request {
            tip: self.tip,
            path,
            text,
            lines: lines.as_ref(),
            ignored,
            earlier: earlier.as_ref(),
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
            &cached.moved_notes,
        )?;

        let has_lines =
            |commit: &CommitId| touched.get(commit).is_none_or(|it| !it.lines.is_empty());
        // A commit that left no line matters only to a whole file, for the records in its message.
        let walked = touched
            .iter()
            .filter(|(commit, _)| chosen.0.is_none() || has_lines(commit));
        let walked = walked.map(|(commit, it)| (**commit, it.merge, it.paths.clone()));
        let mut moved: BTreeMap<CommitId, BTreeSet<String>> = BTreeMap::new();
        for note in &cached.moved_notes.found {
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
            if has_lines(&commit) {
                facts.count_files(self.repo, commit)?;
            }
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
}
