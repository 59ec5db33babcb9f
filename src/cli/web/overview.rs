//! The front page: what is known, where nothing is, and which assumptions need attention.

use std::cmp::Reverse;
use std::path::Path;

use maud::{Markup, html};

use super::address::{self, HERE};
use super::assumption::State;
use super::assumptions_page;
use super::cards::TITLE_CHARS;
use super::coverage::{FileSummary, Folders};
use super::folder_page::{self, Row};
use super::layout::{self, Section, clip, grouped};
use super::passages::{self, Passage};
use super::site::Site;
use super::timeline::Timeline;
use crate::code::syntax::Language;
use crate::read::SurveyedCommit;

const MAX_FOLDERS: usize = 14;
const MAX_GAPS: usize = 8;
const MAX_ASSUMPTIONS: usize = 6;
const MAX_LATEST: usize = 4;
const EXCERPT_CHARS: usize = 200;
/// A folder with more than one in this many of all lines is shown with its subfolders.
const LARGE_FOLDER_SHARE: usize = 3;

/// What the overview keeps of the commits.
#[derive(Default)]
pub struct History {
    pub timeline: Timeline,
    latest: Vec<Markup>,
}

impl History {
    /// Takes the commits that have a reason, newest first.
    pub fn add_reason(&mut self, commit: &SurveyedCommit, passages: &[Passage]) {
        if self.latest.len() < MAX_LATEST {
            let (excerpt, _) = passages::excerpt(passages, EXCERPT_CHARS);
            self.latest.push(html! {
                article class="item" {
                    h3 { a href=(address::commit(commit.id)) { (clip(&commit.summary, TITLE_CHARS)) } }
                    p class="about" { (commit.time.strftime("%F").to_string()) " · " (commit.author) }
                    (excerpt)
                }
            });
        }
    }
}

pub fn render(
    site: &Site,
    files: &[FileSummary],
    folders: &Folders<'_>,
    history: &History,
) -> String {
    let top = folders.get(Path::new(""));
    let coverage = top.map(|top| top.coverage).unwrap_or_default();
    let commits = history.timeline.total();
    let all_files = address::folder(Path::new(""));
    let (by_folder, gaps) = (largest_folders(folders, coverage.lines), gaps(files));
    let body = html! {
        h1 { "Why " (site.name) " is as it is" }
        p class="lead" { "The reasons in its commit messages and notes, as of " (site.date) "." }
        div class="figures" {
            a href=(all_files) {
                strong { (coverage.percent()) "%" }
                "of " (grouped(coverage.lines)) " lines are explained"
            }
            a href="#time" {
                strong { (grouped(commits.explained)) }
                "of " (grouped(commits.commits)) " commits give a reason"
            }
            @if site.assumptions.is_empty() {
                a href=(address::ASSUMPTIONS) { strong { "0" } "assumptions are recorded" }
            } @else {
                @for (state, what) in [(State::Changed, "changed"), (State::WatchingNothing, "watching nothing")] {
                    @let number = site.count(state);
                    a href=(address::ASSUMPTIONS) class=[(number > 0).then_some(state.class())] {
                        strong { (grouped(number)) }
                        "of " (grouped(site.assumptions.len())) " assumptions " (what)
                    }
                }
            }
        }
        (attention(site))
        div class="columns" {
            div {
                section class="panel" {
                    h2 { "Reasons by folder" }
                    @if !by_folder.is_empty() { (folder_page::table(HERE, &by_folder)) }
                    p class="about" {
                        "A line is explained when a commit that shaped it says why. "
                        a href=(all_files) { "All files" }
                    }
                }
                section class="panel" {
                    h2 { "Where the least is known" }
                    @if gaps.is_empty() {
                        p class="empty" { "No line lacks a reason." }
                    } @else {
                        (folder_page::table(HERE, &gaps))
                        p class="about" { "The files with the most lines that nobody has explained." }
                    }
                }
            }
            div {
                section class="panel" id="time" {
                    h2 { "Reasons over time" }
                    (history.timeline.chart())
                }
                section class="panel" {
                    h2 { "Latest reasons" }
                    @if history.latest.is_empty() { p class="empty" { "No commit says why yet." } }
                    @for item in &history.latest { (item) }
                }
            }
        }
    };
    layout::page(site, Section::Overview, "Overview", body)
}

fn attention(site: &Site) -> Markup {
    let all = site.assumptions.iter();
    let urgent = Vec::from_iter(all.filter(|it| it.state != State::Unchanged));
    html! {
        @if !urgent.is_empty() {
            section class="panel" {
                h2 { "Assumptions that need attention" }
                @for assumption in urgent.iter().take(MAX_ASSUMPTIONS) {
                    article class="item" { (assumptions_page::brief(site, HERE, assumption)) }
                }
                @if urgent.len() > MAX_ASSUMPTIONS {
                    p { a href=(address::ASSUMPTIONS) { "All " (urgent.len()) } }
                }
            }
        }
    }
}

/// The largest folders at the top, and inside any that holds much of the project, by name.
fn largest_folders(all: &Folders<'_>, total_lines: usize) -> Vec<Row> {
    let top = Path::new("");
    let is_open = |path: &Path| {
        let lines = all.get(path).map_or(0, |folder| folder.coverage.lines);
        path == top || lines * LARGE_FOLDER_SHARE > total_lines
    };
    let mut shown = Vec::from_iter(all.iter());
    shown.retain(|(path, _)| path.parent().is_some_and(is_open));
    shown.sort_by_key(|(_, folder)| Reverse(folder.coverage.lines));
    shown.truncate(MAX_FOLDERS);
    shown.sort_by_key(|(path, _)| **path);
    let rows = shown.into_iter();
    Vec::from_iter(rows.map(|(path, folder)| Row::of_folder(top, path, folder)))
}

/// Source code comes first, since nobody misses the reasons for a lockfile or for test data.
fn gaps(files: &[FileSummary]) -> Vec<Row> {
    let mut gaps = Vec::from_iter(files.iter().filter(|it| it.coverage.unexplained() > 0));
    let is_code = |file: &FileSummary| Language::of(&file.path.to_string_lossy()).is_some();
    gaps.sort_by_key(|file| Reverse((is_code(file), file.coverage.unexplained())));
    let largest = gaps.into_iter().take(MAX_GAPS);
    Vec::from_iter(largest.map(|file| Row::of_file(Path::new(""), file)))
}
