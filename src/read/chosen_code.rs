//! Works out the committed code that `reason add` is to speak of.

use std::collections::BTreeSet;

use super::focus::Focus;
use super::query::Query;
use super::source::{SourceFile, committed_text};
use super::span::{NamedSpan, Span};
use super::view::View;
use crate::code::location;
use crate::code::outline::{Outline, is_named};
use crate::error::{Error, Result};
use crate::note::Location;

impl View<'_> {
    /// Returns the code that the query names in the working tree, as `HEAD` has it. It fails for
    /// code that is not committed, since a note needs a commit.
    pub fn chosen_code(&self, query: &Query) -> Result<Location> {
        let tip = self.repo.resolve("HEAD")?;
        let in_revision = self.repo.work_tree().is_none();
        let (path, focus) = self.locate(query, tip, in_revision)?;
        if self.is_folder(&path, tip, in_revision)? {
            let error = Error::usage(format!("{} is a folder", query.target.display()));
            return Err(error.hint("add the reason to a file in it"));
        }
        let source = SourceFile::open(self.repo, tip, &path, in_revision, query.text.clone())?;
        let uncommitted = |what: &str| {
            Error::new(format!("{what} is not committed as it stands"))
                .hint("commit it first, or give the reason with: git ultragit commit")
        };
        let Some((_, blob)) = source.committed.as_ref().filter(|(old, _)| *old == path) else {
            return Err(uncommitted(&source.path));
        };
        let committed = Outline::new(&source.path, committed_text(self.repo, *blob)?);
        let Some(span) = chosen_span(&source, &focus)? else {
            return Ok(location::of(&committed, None));
        };
        let line_map = (1..).zip(source.line_map(&committed.text)?);
        let kept = line_map.filter(|(_, now)| now.is_some_and(|now| span.contains(now)));
        match Span::of(kept.map(|(line, _)| line))[..] {
            [then] if then.end - then.start == span.end - span.start => {
                Ok(location::of(&committed, Some((then.start, then.end))))
            }
            _ => Err(uncommitted(&format!(
                "the code at {}:{}",
                source.path, span.start
            ))),
        }
    }
}

/// Returns the one run of lines that is chosen; `None` for the whole file.
fn chosen_span(source: &SourceFile, focus: &Focus) -> Result<Option<Span>> {
    let outline = Outline::new(&source.path, source.text.clone());
    let mut targets = NamedSpan::of(outline.targets());
    if let Some(anchor) = &focus.anchor {
        // A type's `impl` blocks only borrow its name.
        let has_own = |it: &NamedSpan| !it.is_impl && is_named(&it.name, anchor);
        if targets.iter().any(has_own) {
            targets.retain(has_own);
        }
        if targets.iter().any(|it| it.name == *anchor) {
            targets.retain(|it| it.name == *anchor);
        }
        let named = targets.iter().filter(|it| is_named(&it.name, anchor));
        let names = BTreeSet::from_iter(named.map(|it| it.name.as_str()));
        if names.len() > 1 && focus.lines.is_empty() {
            let error = Error::new(format!(
                "{} has several things named '{anchor}'",
                source.path
            ));
            return Err(error.hint(format!("name one of: {}", Vec::from_iter(names).join(", "))));
        }
    }
    match focus.spans(source, &targets)?.as_deref() {
        None => Ok(None),
        Some([span]) => Ok(Some(Span {
            end: span.end.min(source.length()),
            ..*span
        })),
        Some([]) => Err(Error::new("those lines are outside that definition")
            .hint("give either the name or the lines")),
        Some(spans) => {
            let choices = spans.iter().map(|it| format!("-L {},{}", it.start, it.end));
            Err(
                Error::new("a reason is added to one run of lines").hint(format!(
                    "choose one: {}",
                    Vec::from_iter(choices).join(" or ")
                )),
            )
        }
    }
}
