//! The dependents that `read` shows with a file or a folder.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::Path;

use bstr::ByteSlice;

use super::catalog::Commits;
use super::engine::{BlindSpots, Engine};
use super::in_force::InForce;
use super::presence::Place;
use super::recorded::Recorded;
use super::report::Dependent;
use super::sentences;
use super::state::State;
use super::version::Version;
use crate::code::outline::{assignment, occurrences, words};
use crate::code::syntax::short_name;
use crate::error::Result;
use crate::git::{CommitId, ObjectId};
use crate::note::message::Message;
use crate::read::reader::Reader;
use crate::read::source::SourceFile;
use crate::store::index::Key;

/// With more notes that hold assumptions, reading a file asks the index for the ones that bear on
/// it, so that its time does not grow with the rest. That misses a target which has come to the
/// file under a new name, and without its lines' history.
const MAX_NOTES_READ: usize = 500;

impl Reader<'_> {
    /// The dependents of a file. `paths` are the files that its lines have lived in, and `since` is
    /// the date of its oldest commit. An earlier message can hardly speak of this code.
    pub fn dependents_of(
        &self,
        source: &SourceFile,
        paths: &BTreeSet<String>,
        since: i64,
    ) -> Result<Vec<Dependent>> {
        let noted = self.index()?.find(Key::AnyAssumption, MAX_NOTES_READ + 1);
        let (engine, by_note);
        if noted.len() <= MAX_NOTES_READ {
            engine = Engine::new(self.view, self.tip, BlindSpots::Ignore)?;
            by_note = engine.commits_by_note()?;
        } else {
            engine = Engine::for_file(self, &source.path)?;
            by_note = self.notes_on(&engine, source, paths)?;
        }
        let own_words = LazyCell::new(|| words(source.text.lines()));
        let mut by_message = Vec::new();
        let scanned = self.early_scan.finish(self.view, self.tip, since)?;
        for commit in engine.commits_of(scanned) {
            let all_paths = paths.iter().chain([&source.path]);
            let is_in_file = |name: &str| own_words.contains(name.as_bytes());
            if engine.is_resolved(commit) || engine.may_bear_on(commit, all_paths, is_in_file)? {
                by_message.push(commit);
            }
        }
        let in_force = engine.in_force_among(by_note, by_message)?;
        let candidates = engine.candidates(&in_force, |place| {
            place.file == source.path
                || paths.contains(&place.file)
                || (place.word()).is_some_and(|word| own_words.contains(word.as_bytes()))
        })?;
        // Looking at the working tree takes a `git status`, which ended assumptions are not worth.
        let tip = Version::of(self.tip);
        let mut dependents = candidates.iter().map(|it| engine.dependent_code(it, &tip));
        if dependents
            .find_map(Result::transpose)
            .transpose()?
            .is_none()
        {
            return Ok(Vec::new());
        }
        let now = engine.current(source.is_working)?;
        if source.is_working {
            now.set(&source.path, Some(engine.add_source(source)?));
        }
        engine.dependents(&in_force, &candidates, &now, |it| {
            it.place.file == source.path
        })
    }

    /// The notes that the index finds by the file's paths, or by the names that it defines.
    fn notes_on(
        &self,
        engine: &Engine<'_>,
        source: &SourceFile,
        paths: &BTreeSet<String>,
    ) -> Result<Commits> {
        let blob = engine.add_source(source)?;
        let names: BTreeSet<String> = engine.memo.get_or(("names", blob), || {
            let outline = engine.files.outline(&source.path, blob)?;
            let names = outline.targets().iter().map(|it| short_name(&it.name));
            Ok(names.map(str::to_owned).collect())
        })?;
        let key = ("notes", self.notes.tip(), paths, &names);
        engine.memo.get_or(key, || {
            let by_path = paths.iter().chain([&source.path]);
            let by_name = names.iter().map(|name| Key::ReliesOnName(name));
            let keys = by_path.map(|path| Key::ReliesOnFile(path)).chain(by_name);
            let index = self.index()?;
            let commits = BTreeSet::from_iter(keys.flat_map(|key| index.find(key, usize::MAX)));
            let with_version = |commit| Ok((commit, self.notes.version(commit)?));
            commits.into_iter().map(with_version).collect()
        })
    }

    /// The dependents of the files in a folder.
    pub fn dependents_in(&self, folder: &Path, is_working: bool) -> Result<Vec<Dependent>> {
        let engine = Engine::new(self.view, self.tip, BlindSpots::Ignore)?;
        let in_force = engine.in_force()?;
        if in_force.assumptions.is_empty() {
            return Ok(Vec::new());
        }
        let (all, now) = (
            Vec::from_iter(&in_force.assumptions),
            engine.current(is_working)?,
        );
        let is_inside = |state: &State| Path::new(&state.place.file).starts_with(folder);
        engine.dependents(&in_force, &all, &now, is_inside)
    }
}

impl Engine<'_> {
    fn add_source(&self, source: &SourceFile) -> Result<ObjectId> {
        match source.is_from_editor {
            true => self.add_unsaved(&source.path, source.text.clone()),
            false => self.files.add(source.text.clone()),
        }
    }

    /// Whether a message may bear on a file. Resolving one can mean a search of its whole tree,
    /// which a first `read` cannot afford for all of them. So it must name the file, or something
    /// that the file holds now or held then.
    fn may_bear_on<'p>(
        &self,
        commit: CommitId,
        paths: impl Iterator<Item = &'p String>,
        is_in_file: impl Fn(&str) -> bool,
    ) -> Result<bool> {
        let (acknowledges, names): (bool, Vec<String>) =
            self.memo.get_or(("names in", commit), || {
                // A commit that a rewrite left behind may have been pruned.
                let text = (self.repo.commit(commit).map(|it| it.message)).unwrap_or_default();
                let message = Message::parse(&text);
                let assumed = sentences::assumed_in(&message);
                let names = assumed
                    .iter()
                    .flat_map(|(it, _)| sentences::possible_names(it));
                let acknowledges = !sentences::acknowledged_in(&text).is_empty();
                Ok((acknowledges, names.map(str::to_owned).collect()))
            })?;
        if acknowledges || names.iter().any(|name| is_in_file(name)) {
            return Ok(true);
        }
        for path in paths.filter(|_| !names.is_empty()) {
            let named_then = || {
                let then = self
                    .files
                    .blob(&Version::of(commit), path)
                    .unwrap_or_default();
                let text = then.map(|blob| self.files.text(blob)).transpose()?;
                let stem = Path::new(path).file_stem().unwrap_or_default();
                let holds = |text: &[u8]| {
                    names
                        .iter()
                        .any(|it| occurrences(text, it).next().is_some())
                };
                Ok(text.is_some_and(|text| holds(&text) || holds(stem.as_encoded_bytes())))
            };
            if self.memo.get_or(("named then", commit, path), named_then)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The assumptions that were recorded on a wanted place, and those whose target has left the
    /// file that it was recorded in. Telling these from the rest parses nothing.
    fn candidates<'a>(
        &self,
        in_force: &'a InForce,
        is_wanted: impl Fn(&Place) -> bool,
    ) -> Result<Vec<&'a Recorded>> {
        let (tip, mut candidates) = (Version::of(self.tip), Vec::new());
        for assumption in &in_force.assumptions {
            if let Some((file, anchor)) = &assumption.target {
                let place = Place::loosely(file, anchor.as_deref());
                if is_wanted(&place) || !self.mentions(&tip, &place)? {
                    candidates.push(assumption);
                }
            }
        }
        Ok(candidates)
    }
}

impl Dependent {
    /// Whether one of these lines is part of the target, or sets it as a constructor does.
    pub fn is_set_in(&self, source: &SourceFile, is_wanted: impl Fn(&u32) -> bool) -> bool {
        let name = short_name(self.on.anchor.as_deref().unwrap_or_default());
        let is_own = |number: u32| self.on.lines.is_some_and(|lines| lines.contains(number));
        (1..).zip(source.text.lines()).any(|(number, line)| {
            is_wanted(&number) && (is_own(number) || assignment(line, name).is_some())
        })
    }
}
