//! Finds what one word of a sentence means.
//!
//! A name is looked for in the type that the sentence gives as its place, then in the files that the
//! sentence names, and last in the tree. The more a word looks like prose, the sooner this stops.

use super::candidate::Candidate;
use super::lookup::{Found, Lookup, Reach};
use super::paths::{Standing, is_in_module, stem};
use super::rank;
use super::sentence::Sentence;
use super::words::{Form, Word};
use crate::code::outline::segments;
use crate::error::Result;

/// A written path that matches more files than this is not searched for a name.
const MAX_FILES_PER_PATH: usize = 40;
/// What a sentence can give a number to.
const VALUE_KINDS: [&str; 4] = ["const", "variable", "key", "macro"];
/// What an object, as opposed to a module, can have.
const MEMBER_KINDS: [&str; 6] = ["field", "method", "key", "entry", "const", "variable"];

pub enum Meaning {
    /// The word is not a name.
    Prose,
    /// It is written as a name, and nothing has that name.
    Missing,
    One(Candidate),
    Several(Vec<Candidate>),
}

impl Meaning {
    fn of(mut best: Vec<Candidate>) -> Option<Self> {
        match best.len() {
            0 | 1 => best.pop().map(Self::One),
            _ => Some(Self::Several(best)),
        }
    }
}

/// Reads the words of one sentence.
pub struct Reader<'a> {
    pub lookup: &'a Lookup<'a>,
    pub sentence: &'a Sentence,
}

impl Reader<'_> {
    /// The meaning of `path`, `path:name` or `path:12`.
    pub fn path(&self, at: usize, word: &Word) -> Result<Meaning> {
        let files = self.lookup.files;
        let matching = files.matching(&word.text);
        let best = rank::best_files(matching.clone(), &word.text, &self.lookup.own);
        let whole = |path: &&str| files.parsed(path).map(|file| Candidate::whole(&file));
        let found = match word.member.as_deref() {
            None => best
                .iter()
                .take(MAX_FILES_PER_PATH)
                .map(whole)
                .collect::<Result<_>>()?,
            Some(member) => match (line_range(member), best.as_slice()) {
                (Some((first, last)), [path]) => {
                    let file = files.parsed(path)?;
                    vec![
                        Candidate::around(&file, first, last)
                            .unwrap_or_else(|| Candidate::whole(&file)),
                    ]
                }
                _ => {
                    let name: Vec<&str> = segments(member).collect();
                    let mut found = self.defined_in(at, &name)?;
                    if let ([], [path]) = (found.as_slice(), best.as_slice()) {
                        found.extend(Candidate::lines(files, &files.parsed(path)?, member));
                    }
                    // An exact name is not a matter of preference.
                    if found.iter().any(|it| it.name() == member) {
                        found.retain(|it| it.name() == member);
                    }
                    self.best(found, at)
                }
            },
        };
        Ok(Meaning::of(found).unwrap_or(Meaning::Missing))
    }

    /// The meaning of any other word, and the word of its place if that was needed to find it.
    pub fn name(&self, at: usize, word: &Word) -> Result<(Meaning, Option<usize>)> {
        let sentence = self.sentence;
        let name: Vec<&str> = segments(&word.text).collect();
        let place = sentence
            .place_of(at)
            .and_then(|at| Some((at, sentence.words.get(at)?)));
        let is_prose = word.form == Form::Plain && !sentence.follows_type_keyword(at);

        if let Some((place_at, place)) = place {
            let found = match place.form {
                Form::Path => self.in_file(at, word, place_at)?,
                Form::Code | Form::Doubtful => {
                    let qualified: Vec<&str> =
                        segments(&place.text).chain(name.iter().copied()).collect();
                    self.anywhere(at, &qualified)?
                }
                Form::Plain | Form::Number => None,
            };
            if let Some(meaning) = found {
                return Ok((meaning, Some(place_at)));
            }
        }
        let is_named = word.form == Form::Code || sentence.follows_type_keyword(at);
        let is_subject = sentence.is_subject(at) && (!is_prose || sentence.is_given_a_number(at));
        if !is_named && !is_subject {
            return Ok((Meaning::Prose, None));
        }
        let mut meaning = self.anywhere(at, &name)?;
        if meaning.is_none() && word.form == Form::Code {
            meaning = self.loosely(at, word, &name)?;
        }
        let is_plausible = |it: &Candidate| match word.form {
            Form::Code => !word.is_call || !it.is_kind(&["key"]),
            _ if sentence.follows_type_keyword(at) => it.is_type(),
            Form::Plain => it.is_kind(&VALUE_KINDS) && it.standing() == Standing::Source,
            // "Linux" may be the name of a variant, and is far more often the system.
            _ => !it.is_kind(&["variant", "field", "entry"]) || sentence.is_given_a_number(at),
        };
        let meaning = match meaning {
            Some(Meaning::One(it)) if !is_plausible(&it) => None,
            Some(Meaning::Several(all)) if !all.iter().any(is_plausible) => None,
            other => other,
        };
        let is_missed = word.form == Form::Code || word.form == Form::Doubtful && is_subject;
        Ok((
            meaning.unwrap_or(if is_missed {
                Meaning::Missing
            } else {
                Meaning::Prose
            }),
            None,
        ))
    }

    fn best(&self, all: Vec<Candidate>, at: usize) -> Vec<Candidate> {
        rank::best(all, self.sentence, at, &self.lookup.own)
    }

    /// What has this name in the files that the path at `path_at` may mean.
    fn defined_in(&self, path_at: usize, name: &[&str]) -> Result<Vec<Candidate>> {
        let written = self
            .sentence
            .words
            .get(path_at)
            .map_or("", |word| &word.text);
        let mut matching = self.lookup.files.matching(written);
        let best = rank::best_files(matching.clone(), written, &self.lookup.own);
        let found = self
            .lookup
            .in_files(best.get(..MAX_FILES_PER_PATH).unwrap_or(&best), name)?;
        // A folder says which file is meant. A bare file name may mean any that has the name.
        if !found.is_empty() || written.contains('/') && matching.contains(&written) {
            return Ok(found);
        }
        matching.truncate(MAX_FILES_PER_PATH);
        self.lookup.in_files(&matching, name)
    }

    /// The meaning of a word that the sentence places in a file.
    fn in_file(&self, at: usize, word: &Word, path_at: usize) -> Result<Option<Meaning>> {
        let name: Vec<&str> = segments(&word.text).collect();
        let mut found = self.defined_in(path_at, &name)?;
        if found.is_empty() && name.len() > 1 {
            found = self.defined_in(path_at, name.get(..name.len() - 1).unwrap_or_default())?;
        }
        if self.sentence.is_kind_noun(at) {
            found.retain(|it| it.is_kind(&["key"]));
        }
        if !found.is_empty() {
            return Ok(Meaning::of(self.best(found, at)));
        }
        let path = self
            .sentence
            .words
            .get(path_at)
            .map(|path| self.path(path_at, path));
        let Some(Meaning::One(whole)) = path.transpose()? else {
            return Ok(None);
        };
        let is_name = word.form == Form::Code
            || word.form == Form::Doubtful && self.sentence.is_subject(at)
            || !self.sentence.is_kind_noun(at) && whole.has_line_starting(&word.text);
        if !is_name || !whole.holds(&word.text) {
            return Ok(None);
        }
        // The file uses the name without defining it: it is a local, a call or a string there.
        let around = || {
            let lines: Vec<u32> = whole.lines_holding(&word.text).collect();
            Candidate::around(&whole.file, *lines.first()?, *lines.last()?)
        };
        let found = Candidate::lines(self.lookup.files, &whole.file, &word.text).or_else(around);
        Ok(Some(Meaning::One(found.unwrap_or_else(|| whole.clone()))))
    }

    /// Looks in the files that the sentence names, then in the own files, then in the whole tree.
    fn anywhere(&self, at: usize, name: &[&str]) -> Result<Option<Meaning>> {
        let mut in_named_files = Vec::new();
        for (path_at, word) in self.sentence.words.iter().enumerate() {
            let is_same_side =
                (path_at < self.sentence.claim_start) == (at < self.sentence.claim_start);
            if word.form == Form::Path && word.member.is_none() && is_same_side {
                in_named_files.extend(self.defined_in(path_at, name)?);
            }
        }
        if !in_named_files.is_empty() {
            return Ok(Meaning::of(self.best(in_named_files, at)));
        }
        let own = self.lookup.find(Reach::OwnFiles, name)?;
        let near = self.best(own.candidates, at);
        if !near.is_empty()
            && !own.is_partial
            && near.iter().all(|it| self.cannot_be_bettered(it, at))
        {
            return Ok(Meaning::of(near));
        }
        let Found {
            candidates,
            is_partial,
        } = self.lookup.find(Reach::Tree, name)?;
        let best = self.best(candidates.clone(), at);
        // Files that were not parsed lie further away, so they matter unless the best is very near.
        let is_near = |it: &Candidate| self.lookup.own.nearness(it.path()).1;
        if is_partial && candidates.len() > 1 && !best.iter().any(is_near) {
            return Ok(Some(Meaning::Several(candidates)));
        }
        Ok(Meaning::of(best))
    }

    /// Whether nothing outside the own files could be preferred, which spares a search of the tree.
    fn cannot_be_bettered(&self, own: &Candidate, at: usize) -> bool {
        let kinds = self.sentence.kinds_of(at);
        let may_be_container = |(other, word): (usize, &Word)| {
            other != at
                && word.form != Form::Plain
                && word.text.starts_with(char::is_uppercase)
                && word.text.contains(char::is_lowercase)
        };
        let is_placed = own
            .containers()
            .any(|name| self.sentence.names().any(|(_, word)| word.text == name));
        let may_be_placed = !self.sentence.place_hints(at).is_empty()
            || self.sentence.names().any(may_be_container);
        own.standing() <= self.lookup.own.standing
            && !own.is_declaration()
            && !own.is_constructor()
            && !own.is_kind(&["variant", "entry"])
            && (kinds.is_empty() || own.is_kind(kinds))
            && (is_placed || !may_be_placed)
    }

    /// Reads a qualified name that nothing has as a whole: as a module, as something with a member
    /// that is not defined here (`STEPS.len()`), or as the member of an object (`config.max_size`).
    fn loosely(&self, at: usize, word: &Word, name: &[&str]) -> Result<Option<Meaning>> {
        let Some((last, head)) = name.split_last().filter(|(_, head)| !head.is_empty()) else {
            return Ok(None);
        };
        let files = self.lookup.files;
        if !word.is_call && files.has_extension(last) {
            return Ok(None);
        }
        let looks_like_code =
            |segment: &str| segment.contains('_') || segment.contains(char::is_uppercase);
        let is_module = |path: &&String| {
            stem(path) == *last
                && head
                    .iter()
                    .all(|it| *it == "crate" || is_in_module(path, it))
        };
        let modules: Vec<&String> = files.contents.keys().filter(is_module).collect();
        if let [path] = modules.as_slice() {
            return Ok(Some(Meaning::One(Candidate::whole(&files.parsed(path)?))));
        }
        if head
            .last()
            .is_some_and(|it| it.contains(char::is_uppercase))
            || word.is_call && word.text.contains('.') && head.iter().any(|it| looks_like_code(it))
        {
            // A type's members are defined here, so one that it lacks is a slip.
            let meaning = self.anywhere(at, head)?;
            return Ok(meaning.filter(|it| !matches!(it, Meaning::One(it) if it.is_type())));
        }
        if word.text.contains("::") || !looks_like_code(last) {
            return Ok(None);
        }
        let is_member = |it: &Candidate| {
            it.is_kind(&MEMBER_KINDS) && (last.contains('_') || it.containers().next().is_some())
        };
        Ok(match self.anywhere(at, &[last])? {
            Some(Meaning::One(it)) if !is_member(&it) => None,
            other => other,
        })
    }
}

/// Reads `12`, `12-20` or a forge's `L12-L20`.
fn line_range(text: &str) -> Option<(u32, u32)> {
    let number = |text: &str| text.trim_start_matches('L').parse().ok();
    let without_column = text.split(':').next()?;
    let (first, last) = without_column
        .split_once('-')
        .unwrap_or((without_column, without_column));
    Some((number(first)?, number(last)?))
}
