//! The page of all assumptions, and the short form of one that other pages show.

use maud::{Markup, html};

use super::address::{self, HERE};
use super::assumption::{Assumption, Code, State};
use super::layout::{self, Section, clip};
use super::picture;
use super::site::Site;

const BRIEF_CHARS: usize = 240;

pub fn render(site: &Site) -> String {
    let body = html! {
        h1 { "Assumptions" }
        @if site.assumptions.is_empty() {
            (none_yet())
        } @else {
            p class="lead" {
                (site.count(State::Changed)) " changed, "
                (site.count(State::WatchingNothing)) " watching nothing, "
                (site.count(State::Unchanged)) " unchanged."
            }
            section class="panel" {
                h2 { "What relies on what" }
                (picture::render(site))
            }
            @for (index, assumption) in site.assumptions.iter().enumerate() {
                article class="card" id={ "a" (index) } {
                    (statement(site, HERE, assumption, usize::MAX))
                    p class="about" {
                        (assumption.author) " · "
                        a href=(address::commit(assumption.commit)) { (assumption.commit.short()) }
                        " · id " code { (assumption.id) }
                        @if assumption.state == State::Changed {
                            ". If the code still holds, commit with "
                            code { "Ultragit-Ack: " (assumption.id) } " in the message."
                        }
                    }
                }
            }
        }
    };
    layout::page(site, Section::Assumptions, "Assumptions", body)
}

pub fn none_yet() -> Markup {
    html! {
        p class="empty" {
            "No assumption is recorded. Add one with a line such as "
            code { "Assumes: request_timeout is under 30" } " in a commit message."
        }
    }
}

pub fn brief(site: &Site, root: &str, assumption: &Assumption) -> Markup {
    statement(site, root, assumption, BRIEF_CHARS)
}

fn statement(site: &Site, root: &str, assumption: &Assumption, max_chars: usize) -> Markup {
    html! {
        p class="passage" {
            span class={ "badge " (assumption.state.class()) } { (assumption.state.label()) }
            " " (clip(&assumption.sentence, max_chars))
        }
        p class="relation" {
            (link(site, root, &assumption.dependent))
            @if let Some(target) = &assumption.target {
                " relies on " (link(site, root, target))
            }
        }
        @if let Some(detail) = &assumption.detail {
            p class={ "detail " (assumption.state.class()) } { (clip(detail, max_chars)) }
        }
    }
}

fn link(site: &Site, root: &str, code: &Code) -> Markup {
    let address = site.address_of(code).map(|it| format!("{root}{it}"));
    html! {
        a href=[address] { code { (code.name()) } }
        @if code.anchor.is_some() { " " span class="about" { "(" (code.file) ")" } }
    }
}
