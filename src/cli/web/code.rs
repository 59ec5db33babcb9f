//! A file's text as numbered, highlighted lines.

use std::ops::Range;

use maud::{Markup, html};

use crate::code::syntax::{Highlight, highlights};

/// What the margin says about one line.
#[derive(Clone, Copy, Default)]
pub struct Margin {
    pub is_explained: bool,
    /// The class of the state of an assumption that watches it.
    pub watched: Option<&'static str>,
}

type Piece<'t> = (&'t str, Option<Highlight>);

/// `margins` has an item for each line.
pub fn listing(path: &str, text: &str, margins: &[Margin]) -> Markup {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let lines = split(text, &highlights(path, text.as_bytes()));
    let class = |margin: &Margin| {
        let marks = margin.is_explained.then_some("explained").into_iter();
        let marks = Vec::from_iter(marks.chain(margin.watched));
        (!marks.is_empty()).then(|| marks.join(" "))
    };
    html! {
        div class="code" tabindex="0" role="region" aria-label="Code" {
            @for (number, (pieces, margin)) in (1_usize..).zip(lines.iter().zip(margins)) {
                div id={ "L" (number) } class=[class(margin)] {
                    // Thousands of stops would make the Tab key useless. J and K move by line.
                    a href={ "#L" (number) } tabindex="-1" { (number) }
                    code {
                        @for (piece, highlight) in pieces {
                            @if let Some(highlight) = highlight {
                                span class=(class_of(*highlight)) { (piece) }
                            } @else {
                                (piece)
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Cuts the text at each line end, and wherever a highlight starts or ends.
fn split<'t>(text: &'t str, highlights: &[(Range<usize>, Highlight)]) -> Vec<Vec<Piece<'t>>> {
    let (mut lines, mut line) = (Vec::new(), Vec::new());
    let mut add = |stretch: &'t str, highlight: Option<Highlight>| {
        for piece in stretch.split_inclusive('\n') {
            let bare = piece.trim_end_matches(['\n', '\r']);
            if !bare.is_empty() {
                line.push((bare, highlight));
            }
            if piece.ends_with('\n') {
                lines.push(std::mem::take(&mut line));
            }
        }
    };
    let mut done = 0;
    for (range, highlight) in highlights {
        if let Some((before, own)) = text.get(done..range.start).zip(text.get(range.clone())) {
            add(before, None);
            add(own, Some(*highlight));
            done = range.end;
        }
    }
    add(text.get(done..).unwrap_or_default(), None);
    if !line.is_empty() {
        lines.push(line);
    }
    lines
}

/// These are short, because a site holds a great many of them.
fn class_of(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Comment => "c",
        Highlight::String => "s",
        Highlight::Constant => "n",
        Highlight::Keyword => "k",
        Highlight::Type => "t",
        Highlight::Function => "f",
    }
}
