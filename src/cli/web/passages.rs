//! Turns a commit's notes and message into one list of labelled passages.
//!
//! A commit's page shows them all, a file's page shows how they start, and search holds their text.

use maud::{Markup, html};

use super::layout::clip;
use crate::cli::output::text::list_items;
use crate::cli::output::{life, reflowed};
use crate::note::message::{Kind, Message};
use crate::note::{Reason, Region};

pub struct Passage {
    kind: Kind,
    label: String,
    text: String,
}

impl Passage {
    fn new(kind: Kind, label: &str, text: &str) -> Self {
        Self {
            kind,
            label: label.to_owned(),
            text: text.to_owned(),
        }
    }

    fn markup(&self, text: &str) -> Markup {
        let class = match self.kind {
            Kind::Warning => "passage warning",
            kind if kind.explains() => "passage",
            _ => "passage quiet",
        };
        html! {
            @if self.kind == Kind::Log {
                pre tabindex="0" { (text) }
            } @else {
                p class=(class) {
                    @if !self.label.is_empty() { b { (self.label) } " " }
                    (text)
                }
            }
        }
    }
}

/// `author` is the commit's. Anyone else who gave the reason is named.
pub fn of_reason(reason: &Reason, author: &str) -> Vec<Passage> {
    let mut all = Vec::new();
    let mut add = |kind: Kind, label: &str, text: &str| all.push(Passage::new(kind, label, text));
    if let Some(text) = &reason.reasoning {
        add(Kind::Why, "Why", text);
    }
    for text in &reason.rejected {
        add(Kind::Rejected, "Rejected", text);
    }
    for text in list_items(reason.dependencies.as_deref().unwrap_or_default()) {
        add(Kind::Assumption, "Depends", text);
    }
    if let Some(text) = &reason.task {
        add(Kind::Task, "Task", text);
    }
    if !reason.tags.is_empty() {
        add(Kind::Task, "Tags", &reason.tags.join(", "));
    }
    if let Some(text) = life::speaker(reason, author) {
        add(Kind::Reference, "", &text);
    }
    all
}

/// Warnings and rules come first, and then the rest in the author's order.
pub fn of_message(message: &Message) -> Vec<Passage> {
    let passages = message.parts.iter().map(|part| match part.kind {
        Kind::Log => Passage::new(Kind::Log, "", &part.text),
        kind => Passage::new(kind, &part.label, &reflowed(&part.text)),
    });
    let mut all = Vec::from_iter(passages);
    all.sort_by_key(|passage| match passage.kind {
        Kind::Log => Kind::Prose,
        kind => kind,
    });
    all
}

/// What a model inferred, which is never shown as a person's words.
pub fn of_regions(regions: &[Region]) -> Vec<Passage> {
    let passage = |region: &Region| {
        let texts = [&region.intent, &region.reasoning, &region.risk_notes];
        let texts = Vec::from_iter(texts.into_iter().filter_map(|text| text.as_deref()));
        let label = format!("Inferred by a model, on {}", region.ast_anchor.name);
        (!texts.is_empty()).then(|| Passage::new(Kind::Prose, &label, &texts.join("\n")))
    };
    regions.iter().filter_map(passage).collect()
}

pub fn whole(passages: &[Passage]) -> Markup {
    html! { @for passage in passages { (passage.markup(&passage.text)) } }
}

/// The start of the passages, without logs. Returns whether anything was left out, too.
pub fn excerpt(passages: &[Passage], max_chars: usize) -> (Markup, bool) {
    /// A passage is not begun with less room than this.
    const MIN_CHARS: usize = 24;
    let (mut room, mut is_cut, mut shown) = (max_chars, false, Vec::new());
    for passage in passages {
        if passage.kind == Kind::Log || room < MIN_CHARS {
            is_cut = true;
            continue;
        }
        let length = passage.text.chars().count();
        shown.push(passage.markup(&clip(&passage.text, room)));
        is_cut |= length > room;
        room = room.saturating_sub(length.max(MIN_CHARS));
    }
    (html! { @for markup in shown { (markup) } }, is_cut)
}

pub fn plain_text(passages: &[Passage]) -> String {
    let texts = passages.iter().map(|passage| match passage.label.as_str() {
        "" => passage.text.clone(),
        label => format!("{label}: {}", passage.text),
    });
    Vec::from_iter(texts).join("\n")
}
