//! The reasons beside a file's code, as one card for each.
//!
//! A card holds only the start of a reason. The rest is on the commit's page, so a long message
//! about a hundred files is stored once.

use maud::{Markup, html};

use super::address::{self, UP};
use super::layout::clip;
use super::passages::{self, Passage};
use crate::read::{Entry, Role, SWEEP_FILES, Span};

const EXCERPT_CHARS: usize = 360;
pub const TITLE_CHARS: usize = 160;
/// How many runs of lines a card links to. Choosing the card marks them all.
const SPANS_NAMED: usize = 4;

pub struct Card<'e> {
    entry: &'e Entry,
    pub lines: &'e [Span],
    passages: Vec<Passage>,
    /// Whether a person said it. A model's guess is shown, but is not what the team knows.
    is_authored: bool,
}

impl<'e> Card<'e> {
    /// Each reason of a squash gets a card of its own, on the lines that it was written for.
    pub fn all_of(entry: &'e Entry) -> Vec<Self> {
        let (mut cards, mut shared) = (Vec::new(), Vec::new());
        for reason in &entry.contexts {
            let passages = passages::of_reason(reason, &entry.author);
            match entry.reason_lines.get(&reason.id) {
                Some(lines) => cards.push(Self {
                    entry,
                    lines,
                    passages,
                    is_authored: true,
                }),
                None => shared.extend(passages),
            }
        }
        if entry.message.is_reason() {
            shared.extend(passages::of_message(&entry.message));
        }
        let is_authored = !shared.is_empty();
        shared.extend(passages::of_regions(&entry.regions));
        if !shared.is_empty() {
            cards.push(Self {
                entry,
                lines: &entry.lines,
                passages: shared,
                is_authored,
            });
        }
        cards
    }

    /// Whether its lines count as explained. The reason for a move or a sweep is not about them.
    pub fn explains(&self) -> bool {
        let standing = &self.entry.standing;
        let has_shaped = matches!(
            standing.role,
            Some(Role::Wrote | Role::Earlier | Role::Commented)
        );
        self.is_authored && has_shaped && standing.files_changed < SWEEP_FILES
    }

    pub fn markup(&self) -> Markup {
        let entry = self.entry;
        let page = format!("{UP}{}", address::commit(entry.commit));
        let (excerpt, is_cut) = passages::excerpt(&self.passages, EXCERPT_CHARS);
        html! {
            article class="card" data-lines=(line_list(self.lines)) {
                h3 { a href=(page) { (clip(&entry.summary, TITLE_CHARS)) } }
                p class="about" {
                    (entry.date) " · " (clip(&entry.author, TITLE_CHARS))
                    @if let Some(bearing) = bearing(entry) { " · " (bearing) }
                }
                (excerpt)
                p class="about" {
                    @if !self.lines.is_empty() { "Lines " }
                    @for span in self.lines.iter().take(SPANS_NAMED) {
                        a class="lines" href={ "#L" (span.start) } { (range(span)) } " "
                    }
                    @if self.lines.len() > SPANS_NAMED {
                        "and " (self.lines.len() - SPANS_NAMED) " more "
                    }
                    @if is_cut { a class="more" href=(page) { "Read it all" } }
                }
            }
        }
    }
}

/// Returns `3-9,12`, which `site.js` reads.
pub fn line_list(spans: &[Span]) -> String {
    Vec::from_iter(spans.iter().map(range)).join(",")
}

fn range(span: &Span) -> String {
    match span.start == span.end {
        true => span.start.to_string(),
        false => format!("{}-{}", span.start, span.end),
    }
}

/// What sets the commit apart from one that simply wrote the code.
fn bearing(entry: &Entry) -> Option<&'static str> {
    match entry.standing.role {
        None => Some("on code that is gone"),
        Some(Role::Earlier) => Some("earlier version"),
        Some(Role::Removed) => Some("removed code here"),
        Some(Role::Commented) => Some("comments only"),
        Some(Role::Moved) => Some("moved it here"),
        Some(Role::Formatted) => Some("layout only"),
        Some(Role::Wrote) => {
            (entry.standing.files_changed >= SWEEP_FILES).then_some("a sweep over many files")
        }
    }
}
