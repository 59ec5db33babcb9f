//! The parts of a note, for a person.

use std::collections::BTreeSet;

use anstyle::Style;

use super::text::{list_items, one_line, place, span};
use super::{BOLD, CYAN, DIM, Page, life, paint};
use crate::code::regions::{FILE, HUNK};
use crate::note::{Note, Operation, Provenance, Reason, Region, Retired, Source};

impl Page {
    pub fn note(&mut self, note: &Note) {
        self.headline(0, &note.commit, note.title(), "");
        self.note_body(note, &[]);
    }

    /// All of a note but its summary.
    pub(super) fn note_body(&mut self, note: &Note, retirements: &[Retired]) {
        for context in note.reasons() {
            self.gap();
            self.reason(2, context);
            let mut about = format!("context {}, {:.10}", context.id, context.timestamp);
            about.extend(life::speaker(context, "").map(|who| format!(", {who}")));
            about.extend(context.replaces.last().map(|id| format!(", replaces {id}")));
            match &context.location {
                Some(location) => about += &format!(", added to {}", life::added_to(location)),
                None if context.origin == note.commit => {}
                None => about += &format!(", written for {:.8}", context.origin),
            }
            self.authored(2, "", &one_line(&about), DIM);
            match retirements.iter().any(|it| it.ends_reason(context)) {
                true => self.retired_marks(retirements, Some(context)),
                false => self.watched(note, context, retirements),
            }
        }
        self.retired_marks(retirements, None);
        if note.retractions().next().is_some() || Retired::all_in(note).next().is_some() {
            self.gap();
        }
        self.retirements_made(note);
        self.retractions(note);
        if !note.acknowledged.is_empty() {
            self.gap();
            self.acknowledged(2, &note.acknowledged);
        }
        let mut file = None;
        for region in &note.regions {
            if file.replace(&region.file) != Some(&region.file) {
                self.gap();
                self.line(2, paint(CYAN, one_line(&region.file)));
            }
            self.region(region);
        }
        self.gap();
        for concern in &note.cross_cutting {
            self.inferred(2, "across regions", &concern.description);
        }
        self.field(2, "", "", &origin(&note.provenance), DIM);
    }

    pub fn reason(&mut self, indent: usize, context: &Reason) {
        let tags = (!context.tags.is_empty()).then(|| context.tags.join(", "));
        let mut show = |label, text: &str| self.authored(indent, label, text, Style::new());
        if let Some(reasoning) = &context.reasoning {
            show("Why", reasoning);
        }
        for option in &context.rejected {
            show("Rejected", option);
        }
        for assumption in list_items(context.dependencies.as_deref().unwrap_or_default()) {
            show("Depends", assumption);
        }
        for (label, text) in [("Task", &context.task), ("Tags", &tags)] {
            if let Some(text) = text {
                show(label, text);
            }
        }
    }

    pub fn acknowledged<'a>(&mut self, indent: usize, ids: impl IntoIterator<Item = &'a String>) {
        let ids: Vec<&str> = ids.into_iter().map(String::as_str).collect();
        self.field(indent, "", "Acknowledges", &ids.join(", "), BOLD);
    }

    /// What the names in a context's assumptions were resolved to.
    fn watched(&mut self, note: &Note, context: &Reason, retirements: &[Retired]) {
        let ended = retirements.iter().flat_map(|it| &it.what.assumptions);
        let ended = BTreeSet::from_iter(ended.map(|it| it.id.clone()));
        let regions = note.regions.iter();
        let watched: BTreeSet<String> = regions
            .flat_map(|region| &region.semantic_dependencies)
            .filter(|found| context.makes(found) && !ended.contains(&found.id()))
            .map(|found| {
                format!(
                    "{}, id {}",
                    place(&found.file, found.anchor.as_deref()),
                    found.id()
                )
            })
            .collect();
        for text in &watched {
            self.field(2, "", "Watches", text, Style::new());
        }
        if watched.is_empty() && ended.is_empty() && context.dependencies.is_some() {
            self.field(
                2,
                "",
                "Watches",
                "nothing: no name or path was resolved",
                DIM,
            );
        }
    }

    fn region(&mut self, region: &Region) {
        let lines = span(region.lines.start, region.lines.end);
        match region.ast_anchor.kind.as_str() {
            FILE => {}
            HUNK => self.line(4, paint(DIM, lines)),
            kind => {
                let name = paint(BOLD, one_line(&region.ast_anchor.name));
                self.line(
                    4,
                    name + &paint(DIM, one_line(&format!("  {kind}, {lines}"))),
                );
            }
        }
        self.inferred_text(6, region);
    }

    /// What a model found about a region.
    pub fn inferred_text(&mut self, indent: usize, region: &Region) {
        for (label, text) in [
            ("intent", &region.intent),
            ("why", &region.reasoning),
            ("risk", &region.risk_notes),
        ] {
            if let Some(text) = text {
                self.inferred(indent, label, text);
            }
        }
        for constraint in &region.constraints {
            let text = &constraint.text;
            match constraint.source {
                Source::Author => self.authored(indent, "Must hold (author)", text, Style::new()),
                Source::Inferred => self.inferred(indent, "constraint", text),
            }
        }
        let dependencies = region.semantic_dependencies.iter();
        for dependency in dependencies.filter(|dependency| dependency.context.is_none()) {
            let on = place(&dependency.file, dependency.anchor.as_deref());
            let text = format!("{on}: {}", dependency.nature);
            self.inferred(indent, "dependency", &text);
        }
    }
}

/// `amend of 2b11cbca; annotator local`
fn origin(provenance: &Provenance) -> String {
    let operation = serde_json::to_value(provenance.operation).unwrap_or_default();
    let mut text = operation.as_str().unwrap_or_default().to_owned();
    let mut before = match provenance.operation {
        Operation::Recovered => " from ",
        _ => " of ",
    };
    for commit in &provenance.derived_from {
        text += &format!("{before}{commit:.8}");
        before = ", ";
    }
    format!("{text}; annotator {}", provenance.annotator)
}
