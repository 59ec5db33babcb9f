//! A commit's page: all that it says, and the files in which that still shows.

use maud::html;

use super::address::{self, UP};
use super::cards::TITLE_CHARS;
use super::coverage::{FileSummary, Mention};
use super::layout::{self, Section, clip};
use super::passages::{self, Passage};
use super::site::Site;
use crate::cli::output::life;
use crate::read::SurveyedCommit;

pub fn passages_of(commit: &SurveyedCommit) -> Vec<Passage> {
    let reasons = commit.reasons.iter();
    let mut all = Vec::from_iter(reasons.flat_map(|it| passages::of_reason(it, &commit.author)));
    all.extend(passages::of_message(&commit.message));
    all.extend(passages::of_regions(&commit.regions));
    all
}

pub fn render(site: &Site, commit: &SurveyedCommit, places: &[(&FileSummary, &Mention)]) -> String {
    let request = places.iter().find_map(|(_, it)| it.pull_request.as_ref());
    let mut rest = passages::of_message(&commit.message);
    rest.extend(passages::of_regions(&commit.regions));
    let body = html! {
        article class="commit" {
            h1 { (commit.summary) }
            p class="lead" {
                (commit.time.strftime("%F").to_string()) " · " (commit.author) " · "
                @if let Some(url) = site.links.commit(commit.id) {
                    a href=(url) { code { (commit.id.short()) } }
                } @else {
                    code { (commit.id.short()) }
                }
                @if let Some(request) = request {
                    " · " a href=[request.url.as_deref()] { "pull request #" (request.number) }
                }
            }
            @for reason in &commit.reasons {
                section class="panel" {
                    (passages::whole(&passages::of_reason(reason, &commit.author)))
                    p class="about" {
                        "Reason " code { (reason.id) }
                        @if let Some(location) = &reason.location {
                            ", added to " (life::added_to(location))
                        }
                    }
                }
            }
            @if !rest.is_empty() {
                section class="panel" { (passages::whole(&rest)) }
            }
            h2 { "Where it shows" }
            @if places.is_empty() {
                p class="empty" { "No file of this revision shows its reason." }
            }
            ul class="places" {
                @for (file, mention) in places {
                    @let line = mention.first_line.map(|line| format!("#L{line}"));
                    li {
                        a href={ (UP) (address::file(&file.path)) (line.unwrap_or_default()) } {
                            (file.path.display().to_string())
                        }
                    }
                }
            }
        }
    };
    let title = clip(&commit.summary, TITLE_CHARS);
    layout::page(site, Section::Commits, &title, body)
}
