//! Reading one file: the reasons behind its lines, and the code that relies on it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::focus::Focus;
use super::reader::Reader;
use super::reading::Reading;
use super::source::SourceFile;
use super::view::View;
use crate::code::outline::is_named;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Query {
    /// From the session's folder, or absolute.
    pub path: PathBuf,
    pub focus: Focus,
    /// The revision to read. With none, the file is read from the working tree.
    pub rev: Option<String>,
    /// The file's text where that is not on the disk, as in an editor.
    pub text: Option<Vec<u8>>,
}

impl Query {
    pub fn of(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            ..Self::default()
        }
    }
}

impl View<'_> {
    pub fn read(&self, query: &Query) -> Result<Reading> {
        let tip = self.repo.resolve(query.rev.as_deref().unwrap_or("HEAD"))?;
        let path = self.repository_path(&query.path)?;
        let source = SourceFile::open(
            self.repo,
            tip,
            &path,
            query.rev.is_some(),
            query.text.clone(),
        )?;
        Reader::new(self, tip)?.read(&source, &query.focus)
    }
}

impl Reader<'_> {
    fn read(&self, source: &SourceFile, focus: &Focus) -> Result<Reading> {
        let whole = self.entries(source)?;
        let wanted = focus.spans(source, &whole.sections)?;
        let mut entries = whole.entries;
        if let Some(wanted) = &wanted {
            entries
                .iter_mut()
                .for_each(|entry| entry.narrow(wanted, &whole.sections));
            entries.retain(|entry| !entry.lines.is_empty());
        }
        let noted: BTreeSet<u32> = entries
            .iter()
            .flat_map(|entry| &entry.lines)
            .flat_map(|span| span.lines())
            .collect();
        let is_wanted = |line: &u32| {
            wanted
                .as_ref()
                .is_none_or(|wanted| wanted.iter().any(|span| span.contains(*line)))
        };
        let unannotated = (1..=source.length())
            .filter(|line| is_wanted(line) && !noted.contains(line))
            .count();

        let mut dependents = self.dependents_of(source, &whole.paths)?;
        let is_in_focus = |anchor: &String| {
            whole.sections.iter().any(|section| {
                is_named(&section.name, anchor) && section.span.lines().any(|line| is_wanted(&line))
            })
        };
        dependents.retain(|dependent| {
            wanted.is_none()
                || dependent.on.anchor.as_ref().is_none_or(is_in_focus)
                || dependent.is_set_in(source, is_wanted)
        });
        for fault in whole.faults {
            self.view.warn(Error::new(fault));
        }
        Ok(Reading {
            file: source.path.clone(),
            entries,
            dependents,
            unannotated,
            omitted: None,
            sections: whole.sections,
        })
    }
}
