//! Works out what the user means to read: a file, `PATH:LINE`, a folder, or a bare name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::focus::Focus;
use super::rank;
use super::reader::Reader;
use super::reading::{Entry, Reading};
use super::source::{SourceFile, working_text};
use super::span::{NamedSpan, Span};
use super::view::View;
use crate::code::outline::{is_named, segments};
use crate::code::syntax::Language;
use crate::error::{Error, Result};
use crate::git::{CommitId, MAX_FILE_BYTES};
use crate::sys::process::shell_quote;

/// A name that is in more files than this is too common to look up.
const MAX_FILES_WITH_NAME: usize = 400;
const MAX_CHOICES_LISTED: usize = 8;

#[derive(Default)]
pub struct Query {
    /// A path from the session's folder, perhaps with `:LINE` or `:NAME`, or a definition's name.
    pub target: PathBuf,
    pub focus: Focus,
    /// The revision to read. With none, the file is read from the working tree.
    pub rev: Option<String>,
    /// The file's text where that is not on the disk, as in an editor.
    pub text: Option<Vec<u8>>,
    pub subjects: Subjects,
    /// Whether retired reasons stay, with their retirements beside them.
    pub with_retired: bool,
}

/// Which of the commits that have nothing but a subject stay entries. The rest become a count.
#[derive(Default, Clone, Copy, PartialEq, Eq)]
pub enum Subjects {
    #[default]
    Folded,
    /// Those with a note, whose regions a program may want.
    WithNotes,
    All,
}

impl Query {
    pub fn of(target: impl Into<PathBuf>) -> Self {
        Self {
            target: target.into(),
            ..Self::default()
        }
    }
}

impl View<'_> {
    pub fn read(&self, query: &Query) -> Result<Reading> {
        let tip = self.repo.resolve(query.rev.as_deref().unwrap_or("HEAD"))?;
        let in_revision = query.rev.is_some() || self.repo.work_tree().is_none();
        let (path, focus) = self.locate(query, tip, in_revision)?;
        let reader = Reader::new(self, tip)?;
        let mut reading = if self.is_folder(&path, tip, in_revision)? {
            if !focus.is_whole() {
                let error = Error::usage(format!("{} is a folder", query.target.display()));
                return Err(error.hint("lines and definitions are chosen in a file"));
            }
            reader.read_folder(&path, in_revision)?
        } else {
            let source = SourceFile::open(self.repo, tip, &path, in_revision, query.text.clone())?;
            let read = || reader.read_file(&source, &focus, query.text.is_none());
            reader.early_scan.beside(self, tip, read)?
        };
        reader.apply_life_cycles(&mut reading.entries)?;
        reader.apply_retirements(&mut reading.entries, query.with_retired)?;
        (reading.entries).retain(|entry| entry.standing.role.is_some() || entry.has_reasons());
        rank::sort(&mut reading.entries);
        rank::fold_subjects(&mut reading, |entry: &Entry| match query.subjects {
            Subjects::Folded => false,
            Subjects::WithNotes => entry.standing.has_note,
            Subjects::All => true,
        });
        Ok(reading)
    }

    pub(super) fn is_folder(&self, path: &Path, tip: CommitId, in_revision: bool) -> Result<bool> {
        let tree = self.repo.commit(tip)?.tree;
        let on_disk = self.repo.work_tree().filter(|_| !in_revision);
        let on_disk = on_disk.and_then(|top| top.join(path).symlink_metadata().ok());
        Ok(match on_disk {
            Some(found) => found.is_dir(),
            None if path.as_os_str().is_empty() => true,
            None => (self.repo.entry(tree, path)).is_some_and(|id| self.repo.is_tree(id)),
        })
    }

    /// The path from the top of the repository, and what is chosen in it. A path that exists
    /// always means itself.
    pub(super) fn locate(
        &self,
        query: &Query,
        tip: CommitId,
        in_revision: bool,
    ) -> Result<(PathBuf, Focus)> {
        let tree = self.repo.commit(tip)?.tree;
        let existing = |typed: &Path| {
            let path = self.repository_path(typed).ok()?;
            (self.exists(typed) || self.repo.entry(tree, &path).is_some()).then_some(path)
        };
        let (typed, mut focus) = (&query.target, query.focus.clone());
        if let (None, Some(text)) = (existing(typed), typed.to_str()) {
            for (colon, _) in text.match_indices(':') {
                if let Some(path) = existing(text[..colon].as_ref()).filter(|_| colon > 0) {
                    focus.add_suffix(text[colon..].trim_matches(':'))?;
                    return Ok((path, focus));
                }
            }
            if focus.is_whole()
                && let Some((path, name)) = self.find_definition(text, tip, in_revision)?
            {
                focus.anchor = Some(name);
                return Ok((path.into(), focus));
            }
        }
        Ok((self.repository_path(typed)?, focus))
    }

    /// The file and full name of the one definition with this name. Several are an error.
    fn find_definition(
        &self,
        name: &str,
        tip: CommitId,
        in_revision: bool,
    ) -> Result<Option<(String, String)>> {
        let is_name_part = |c: char| c.is_alphanumeric() || "_:.#$?!".contains(c);
        let looks_like_file = Language::of(name).is_some() && name.contains('.');
        let word = segments(name).next_back();
        let Some(word) = word.filter(|_| name.chars().all(is_name_part) && !looks_like_file) else {
            return Ok(None);
        };
        let mut files = self
            .repo
            .files_with_word(word, in_revision.then_some(tip))?;
        files.retain(|path| Language::of(path).is_some());
        if files.len() > MAX_FILES_WITH_NAME {
            let error = Error::new(format!("'{name}' is in {} files", files.len()));
            return Err(error.hint(format!(
                "name the one to read: git ultragit read PATH {name}"
            )));
        }
        let tree = self.repo.commit(tip)?.tree;
        let mut found = BTreeSet::new();
        for path in files {
            let text = match (self.repo.work_tree(), self.repo.entry(tree, &path)) {
                (Some(top), _) if !in_revision => working_text(&top.join(&path)).ok().flatten(),
                (_, Some(blob)) => self.repo.fetched_blob(blob, MAX_FILE_BYTES)?,
                _ => None,
            };
            let definitions = NamedSpan::all_in(&path, &text.unwrap_or_default()).into_iter();
            let named = definitions.filter(|it| !it.is_impl && is_named(&it.name, name));
            found.extend(named.map(|it| (path.clone(), it.name)));
        }
        // A C declaration and its definition are one thing.
        let is_header = |path: &str| path.ends_with(".h") || path.ends_with(".hpp");
        let bodies: Vec<String> = (found.iter().filter(|(path, _)| !is_header(path)))
            .map(|(_, name)| name.clone())
            .collect();
        found.retain(|(path, name)| !is_header(path) || !bodies.contains(name));
        if found.len() <= 1 {
            return Ok(found.pop_first());
        }
        let error = Error::new(format!("{} definitions are named '{name}'", found.len()));
        let choices = found.iter().take(MAX_CHOICES_LISTED);
        Err(choices.fold(error, |error, (path, name)| {
            let path = shell_quote(&self.typed_path(path.as_ref()).to_string_lossy());
            error.hint(format!("git ultragit read {path} {}", shell_quote(name)))
        }))
    }
}

impl Focus {
    /// Takes what follows `PATH:`, as compilers and grep print it: `12`, `12-20`, `12:5` with a
    /// column, or a definition's name.
    fn add_suffix(&mut self, suffix: &str) -> Result<()> {
        if suffix.starts_with(|c: char| c.is_ascii_digit()) {
            let lines = suffix.split(':').next().unwrap_or_default();
            self.lines.push(Span::parse(&lines.replace('-', ","))?);
        } else if !suffix.is_empty() {
            self.anchor = Some(suffix.to_owned());
        }
        Ok(())
    }
}
