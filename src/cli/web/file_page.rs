//! One file's page: its code, and beside it the reasons and the assumptions that bear on it.

use maud::{Markup, html};

use super::address::{self, UP};
use super::assumption::Assumption;
use super::assumptions_page;
use super::cards::{Card, line_list};
use super::code::{self, Margin};
use super::coverage::{Coverage, FileSummary, Mention};
use super::layout::{self, Section, grouped};
use super::site::Site;
use crate::error::Result;
use crate::git::TreeFile;
use crate::read::{Entry, Span, Survey, View};
use crate::sys::files::MIB;

/// A browser is slow with more than this.
const MAX_BYTES: u64 = MIB;
const MAX_LINES: usize = 50_000;
/// Git also calls a file binary when it has a NUL among this many first bytes.
const SNIFFED_BYTES: usize = 8000;

enum Content {
    Text(String, Vec<Entry>),
    /// Says why the file is not shown.
    Omitted(&'static str),
}

/// Returns the page and its sums. A file that cannot be read gives a warning, and its page says so.
pub fn render(
    site: &Site,
    (view, survey): (&View<'_>, &Survey<'_>),
    file: &TreeFile,
) -> (String, FileSummary) {
    let name = file.path.to_string_lossy();
    let content = read(view, survey, file).unwrap_or_else(|error| {
        view.warn(error.during(format_args!("cannot read {name}")));
        Content::Omitted("could not be read")
    });
    let (text, entries, omission) = match content {
        Content::Text(text, entries) => (text, entries, None),
        Content::Omitted(why) => (String::new(), Vec::new(), Some(why)),
    };
    let cards = Vec::from_iter(entries.iter().flat_map(Card::all_of));
    let assumptions = site.assumptions_in(&name);
    let margins = margins((&name, text.lines().count()), &cards, &assumptions);
    let coverage = Coverage {
        lines: margins.len(),
        explained: margins.iter().filter(|it| it.is_explained).count(),
    };
    let body = html! {
        (layout::breadcrumbs(site, &file.path))
        p class="lead" {
            @if omission.is_none() {
                (grouped(coverage.explained)) " of " (grouped(coverage.lines))
                " lines are explained. "
            }
            @if let Some(url) = site.links.file(site.tip, &file.path) {
                a id="forge" href=(url) data-line-prefix=(site.links.line_prefix()) {
                    "Open on the forge"
                }
            }
        }
        div class="file" {
            aside aria-label="Reasons" tabindex="0" {
                p id="selection" class="about" aria-live="polite" {}
                @if !assumptions.is_empty() { h2 { "Assumptions" } }
                @for (index, assumption) in &assumptions {
                    (assumption_card(site, &name, *index, assumption))
                }
                @if omission.is_none() {
                    h2 { "Reasons" }
                    @if cards.is_empty() {
                        p class="empty" {
                            "Nobody has said why. Add a reason with "
                            code { "git ultragit reason add" } "."
                        }
                    }
                }
                @for card in &cards { (card.markup()) }
            }
            @if let Some(why) = omission {
                p class="empty" { "Not shown: " (why) "." }
            } @else {
                (code::listing(&name, &text, &margins))
            }
        }
    };
    let mention = |entry: &Entry| Mention {
        commit: entry.commit,
        first_line: entry.lines.first().map(|span| span.start),
        pull_request: entry.pull_request.clone(),
    };
    let summary = FileSummary {
        path: file.path.clone(),
        coverage,
        omission,
        mentions: entries.iter().map(mention).collect(),
    };
    (layout::page(site, Section::Files, &name, body), summary)
}

fn read(view: &View<'_>, survey: &Survey<'_>, file: &TreeFile) -> Result<Content> {
    let Some(blob) = file.blob else {
        return Ok(Content::Omitted("submodule"));
    };
    let Some(bytes) = view.repo.fetched_blob(blob, MAX_BYTES)? else {
        return Ok(Content::Omitted("too large"));
    };
    if bytes.iter().take(SNIFFED_BYTES).any(|byte| *byte == 0) {
        return Ok(Content::Omitted("binary"));
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    if text.lines().count() > MAX_LINES {
        return Ok(Content::Omitted("too large"));
    }
    Ok(Content::Text(text, survey.file(&file.path, blob, &bytes)?))
}

fn margins(
    (file, length): (&str, usize),
    cards: &[Card<'_>],
    assumptions: &[(usize, &Assumption)],
) -> Vec<Margin> {
    let mut margins = vec![Margin::default(); length];
    for card in cards.iter().filter(|card| card.explains()) {
        for span in card.lines {
            within(&mut margins, *span).for_each(|margin| margin.is_explained = true);
        }
    }
    // Changed assumptions come first, so theirs is the mark that stays.
    for (_, assumption) in assumptions {
        let target = assumption.target.as_ref().filter(|it| it.file == file);
        if let Some(span) = target.and_then(|target| target.lines) {
            for margin in within(&mut margins, span) {
                margin.watched = margin.watched.or(Some(assumption.state.class()));
            }
        }
    }
    margins
}

fn within(margins: &mut [Margin], span: Span) -> impl Iterator<Item = &mut Margin> {
    let up_to_end = margins.iter_mut().take(span.end as usize);
    up_to_end.skip((span.start as usize).saturating_sub(1))
}

fn assumption_card(site: &Site, file: &str, index: usize, assumption: &Assumption) -> Markup {
    let ends = assumption.target.iter().chain([&assumption.dependent]);
    let here = ends.filter(|code| code.file == file);
    let spans = Vec::from_iter(here.filter_map(|code| code.lines));
    html! {
        article class="card" data-lines=(line_list(&spans)) {
            (assumptions_page::brief(site, UP, assumption))
            p class="about" { a href={ (UP) (address::assumption(index)) } { "Details" } }
        }
    }
}
