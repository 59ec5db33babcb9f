//! Draws what relies on what: dependents on the left, targets on the right, and a line for each
//! assumption in the colour and stroke of its state.

use maud::{Markup, html};

use super::assumption::Code;
use super::layout::clip;
use super::site::Site;

/// More lines than this cannot be told apart. Those that need attention are drawn first.
const MAX_LINES: usize = 60;
const WIDTH: usize = 880;
const BOX_WIDTH: usize = 280;
const BOX_HEIGHT: usize = 44;
const ROW_HEIGHT: usize = 56;
const HEADING_HEIGHT: usize = 28;
const PADDING: usize = 12;
/// As many as fit in a box.
const NAME_CHARS: usize = 31;
const FILE_CHARS: usize = 38;

/// The boxes of one side, from the top. `None` is the box for "nothing".
#[derive(Default)]
struct Column<'a>(Vec<Option<&'a Code>>);

impl<'a> Column<'a> {
    /// Returns the row of this code, which gets a box if it has none.
    fn row_of(&mut self, code: Option<&'a Code>) -> usize {
        let known = self.0.iter().position(|it| *it == code);
        known.unwrap_or_else(|| {
            self.0.push(code);
            self.0.len() - 1
        })
    }

    /// The middle of a row, when the rows are spread over `height`.
    fn middle(&self, row: usize, height: usize) -> usize {
        HEADING_HEIGHT + (2 * row + 1) * height / (2 * self.0.len().max(1))
    }
}

pub fn render(site: &Site) -> Markup {
    let (mut left, mut right) = (Column::default(), Column::default());
    let mut lines = Vec::new();
    for assumption in site.assumptions.iter().take(MAX_LINES) {
        let from = left.row_of(Some(&assumption.dependent));
        lines.push((assumption, from, right.row_of(assumption.target.as_ref())));
    }
    let height = ROW_HEIGHT * left.0.len().max(right.0.len());
    let (right_edge, centre) = (WIDTH - BOX_WIDTH, WIDTH / 2);
    let curve = |from: usize, to: usize| {
        let (start, end) = (left.middle(from, height), right.middle(to, height));
        format!("M{BOX_WIDTH} {start}C{centre} {start} {centre} {end} {right_edge} {end}")
    };
    html! {
        div class="scroll" {
            svg class="picture" viewBox={ "-1 0 " (WIDTH + 2) " " (HEADING_HEIGHT + height) }
                role="group" aria-label="What relies on what" {
                text class="small" x="0" y="14" { "This code" }
                text class="small" x=(right_edge) y="14" { "relies on" }
                @for (index, (assumption, from, to)) in lines.iter().enumerate() {
                    a class={ "edge " (assumption.state.class()) } href={ "#a" (index) }
                        data-ends={ "from" (from) " to" (to) } tabindex="-1" {
                        title { (assumption.state.label()) ": " (assumption.sentence) }
                        path d=(curve(*from, *to)) {}
                    }
                }
                @for (side, column, x) in [("from", &left, 0), ("to", &right, right_edge)] {
                    @for (row, code) in column.0.iter().enumerate() {
                        @let y = column.middle(row, height) - BOX_HEIGHT / 2;
                        (node(site, *code, &format!("{side}{row}"), (x, y)))
                    }
                }
            }
        }
        p class="legend" {
            span class="key changed" { "changed" }
            span class="key unwatched" { "watching nothing" }
            span class="key unchanged" { "unchanged" }
            @if site.assumptions.len() > MAX_LINES {
                "The first " (MAX_LINES) " of " (site.assumptions.len()) " are drawn."
            }
        }
    }
}

fn node(site: &Site, code: Option<&Code>, key: &str, (x, y): (usize, usize)) -> Markup {
    let (name, file) = match code {
        Some(code) if code.anchor.is_some() => (code.name(), code.file.as_str()),
        Some(code) => (code.name(), "the file"),
        None => ("nothing", "no target was found"),
    };
    html! {
        a class="node" href=[code.and_then(|code| site.address_of(code))] data-node=(key) {
            title { (name) ", " (file) }
            rect x=(x) y=(y) width=(BOX_WIDTH) height=(BOX_HEIGHT) rx="6" {}
            text x=(x + PADDING) y=(y + 19) { (clip(name, NAME_CHARS)) }
            text class="small" x=(x + PADDING) y=(y + 35) { (clip(file, FILE_CHARS)) }
        }
    }
}
