//! The frame around every page, and the small parts that several pages share.

use std::path::Path;

use maud::{DOCTYPE, Markup, html};

use super::address::{self, UP};
use super::assumption::State;
use super::site::Site;

/// A page may load only the site's own files, and run no script that stands in the page itself.
/// Browsers differ on whether `'self'` covers the other files of a folder, so `file:` is named.
const POLICY: &str = "default-src 'none'; script-src 'self' file:; style-src 'self' file:; \
    img-src data:; form-action 'self' file:; base-uri 'none'";

/// The part of the site that a page belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Overview,
    Files,
    Commits,
    Assumptions,
    Search,
}

pub fn page(site: &Site, section: Section, title: &str, body: Markup) -> String {
    let root = match section {
        Section::Files | Section::Commits => UP,
        _ => address::HERE,
    };
    let current = |own: Section| (own == section).then_some("page");
    let changed = site.count(State::Changed);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="referrer" content="no-referrer";
                title { (title) " · " (site.name) }
                link rel="icon" href="data:,";
                link rel="stylesheet" href={ (root) "assets/site.css" };
                script defer src={ (root) "assets/site.js" } {}
            }
            body {
                a class="skip" href="#main" { "Skip to the content" }
                header class="top" {
                    a class="name" href={ (root) (address::OVERVIEW) } { (site.name) }
                    nav aria-label="Site" {
                        a href={ (root) (address::OVERVIEW) }
                            aria-current=[current(Section::Overview)] { "Overview" }
                        a href={ (root) (address::folder(Path::new(""))) }
                            aria-current=[current(Section::Files)] { "Files" }
                        a href={ (root) (address::ASSUMPTIONS) }
                            aria-current=[current(Section::Assumptions)] {
                            "Assumptions"
                            @if changed > 0 {
                                " " span class="badge changed" { (changed) " changed" }
                            }
                        }
                    }
                    form role="search" action={ (root) (address::SEARCH) } {
                        input id="query" type="search" name="q" aria-label="Search"
                            placeholder="Search reasons  ( / )" autocomplete="off";
                    }
                }
                main id="main" { (body) }
                footer {
                    "Revision " code { (site.tip.short()) } " of " (site.date)
                    ". Written by git ultragit web."
                }
            }
        }
    };
    visible(&page.into_string())
}

/// Replaces the characters that would hide or reorder the text around them.
pub fn visible(text: &str) -> String {
    let is_hidden = |c: char| {
        c.is_control() && !matches!(c, '\n' | '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.replace("\r\n", "\n").replace(is_hidden, "\u{fffd}")
}

/// A heading that links to each folder above the path.
pub fn breadcrumbs(site: &Site, path: &Path) -> Markup {
    let name = |path: &Path| match path.iter().next_back() {
        Some(name) => name.to_string_lossy().into_owned(),
        None => site.name.clone(),
    };
    let above = Vec::from_iter(path.ancestors().skip(1));
    html! {
        h1 class="path" {
            @for folder in above.into_iter().rev() {
                a href={ (UP) (address::folder(folder)) } { (name(folder)) }
                span class="slash" { "/" }
            }
            (name(path))
        }
    }
}

/// Keeps the start of a text, and marks the cut.
pub fn clip(text: &str, max_chars: usize) -> String {
    let cut = text.char_indices().nth(max_chars);
    match cut.and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{}…", start.trim_end()),
        None => text.to_owned(),
    }
}

/// Writes `12345` as `12,345`.
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
