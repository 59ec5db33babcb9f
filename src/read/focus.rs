//! Narrowing a reading to a definition, or to some lines.

use std::collections::BTreeSet;

use super::source::SourceFile;
use super::span::{NamedSpan, Span};
use crate::code::outline::is_named;
use crate::code::syntax::short_name;
use crate::error::{Error, Result, similar_names};

/// Which part of the file is asked about.
#[derive(Default, Clone)]
pub struct Focus {
    pub anchor: Option<String>,
    pub lines: Vec<Span>,
}

impl Focus {
    pub fn is_whole(&self) -> bool {
        self.anchor.is_none() && self.lines.is_empty()
    }

    /// `None` for the whole file.
    pub(super) fn spans(
        &self,
        source: &SourceFile,
        definitions: &[NamedSpan],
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
        let named: Vec<Span> = definitions
            .iter()
            .filter(|definition| is_named(&definition.name, anchor))
            .map(|definition| definition.span)
            .collect();
        if named.is_empty() {
            let near = similar_names(
                anchor,
                definitions.iter().flat_map(|definition| {
                    [definition.name.as_str(), short_name(&definition.name)]
                }),
            );
            let hint = match (near.is_empty(), definitions.is_empty()) {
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
