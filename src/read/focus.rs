//! Narrowing a reading to a definition, or to some lines.

use std::collections::BTreeSet;

use super::source::SourceFile;
use super::{Entry, Section, Span};
use crate::code::outline::is_named;
use crate::code::syntax::short_name;
use crate::error::{Error, Result, similar_names};

/// Which part of the file is asked about.
#[derive(Default)]
pub struct Focus {
    pub anchor: Option<String>,
    pub lines: Vec<Span>,
}

impl Focus {
    /// `None` for the whole file.
    pub(super) fn spans(
        &self,
        source: &SourceFile,
        sections: &[Section],
    ) -> Result<Option<Vec<Span>>> {
        let (path, length) = (&source.path, source.length());
        if let Some(past) = self.lines.iter().find(|span| span.start > length) {
            return Err(Error::new(format!(
                "{path} has only {length} lines, so it has no line {}",
                past.start
            )));
        }
        let Some(anchor) = &self.anchor else {
            return Ok((!self.lines.is_empty()).then(|| self.lines.clone()));
        };
        let named: Vec<Span> = sections
            .iter()
            .filter(|section| is_named(&section.name, anchor))
            .map(|section| section.span)
            .collect();
        if named.is_empty() {
            let near = similar_names(
                anchor,
                sections
                    .iter()
                    .flat_map(|section| [section.name.as_str(), short_name(&section.name)]),
            );
            let hint = match (near.is_empty(), sections.is_empty()) {
                (false, _) => format!("did you mean: {}", near.join(", ")),
                (_, true) => {
                    "no definitions are known in this file; choose lines with -L A,B".to_owned()
                }
                _ => "leave the anchor out to read the whole file".to_owned(),
            };
            return Err(
                Error::new(format!("{path} has no definition named '{anchor}'")).hint(hint),
            );
        }
        let is_chosen = |line: &u32| {
            self.lines.is_empty() || self.lines.iter().any(|span| span.contains(*line))
        };
        Ok(Some(Span::of(
            named
                .into_iter()
                .flat_map(Span::lines)
                .filter(is_chosen)
                .collect::<BTreeSet<_>>(),
        )))
    }
}

impl Entry {
    pub(super) fn narrow(&mut self, wanted: &[Span], sections: &[Section]) {
        self.lines = self
            .lines
            .iter()
            .flat_map(|span| wanted.iter().filter_map(|wanted| span.overlap(*wanted)))
            .collect();
        let is_shown = |name: &String| {
            sections.iter().any(|section| {
                section.name == *name
                    && self
                        .lines
                        .iter()
                        .any(|span| span.overlap(section.span).is_some())
            })
        };
        let hidden: Vec<String> = self
            .anchors
            .extract_if(.., |name| !is_shown(name))
            .collect();
        self.regions
            .retain(|region| !hidden.contains(&region.ast_anchor.name));
    }
}
