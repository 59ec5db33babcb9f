//! A folder's page, and the table of folders and files that the overview shares with it.

use std::path::Path;

use maud::{Markup, html};

use super::address::{self, UP};
use super::coverage::{Coverage, FileSummary, Folder, Folders};
use super::layout::{self, Section, grouped};
use super::site::Site;

pub struct Row {
    name: String,
    address: String,
    coverage: Coverage,
    reasons: usize,
    omission: Option<&'static str>,
}

impl Row {
    /// A row is named by its path from the folder `base`.
    pub fn of_folder(base: &Path, path: &Path, folder: &Folder<'_>) -> Self {
        Self {
            name: format!("{}/", path.strip_prefix(base).unwrap_or(path).display()),
            address: address::folder(path),
            coverage: folder.coverage,
            reasons: folder.commits.len(),
            omission: None,
        }
    }

    pub fn of_file(base: &Path, file: &FileSummary) -> Self {
        let name = file.path.strip_prefix(base).unwrap_or(&file.path);
        Self {
            name: name.display().to_string(),
            address: address::file(&file.path),
            coverage: file.coverage,
            reasons: file.commits().len(),
            omission: file.omission,
        }
    }
}

pub fn render(site: &Site, all: &Folders<'_>, path: &Path, folder: &Folder<'_>) -> String {
    let subfolders = folder.folders.iter();
    let subfolders = subfolders.filter_map(|it| Some(Row::of_folder(path, it, all.get(*it)?)));
    let files = folder.files.iter().map(|file| Row::of_file(path, file));
    let rows = Vec::from_iter(subfolders.chain(files));
    let body = html! {
        (layout::breadcrumbs(site, path))
        p class="lead" {
            (grouped(folder.coverage.explained)) " of " (grouped(folder.coverage.lines))
            " lines are explained."
        }
        section class="panel" { (table(UP, &rows)) }
    };
    let title = match path.as_os_str().is_empty() {
        true => "Files".into(),
        false => path.to_string_lossy(),
    };
    layout::page(site, Section::Files, &title, body)
}

pub fn table(root: &str, rows: &[Row]) -> Markup {
    html! {
        table {
            thead {
                tr {
                    th { "Name" }
                    th class="number" { "Lines" }
                    th class="number" { "Reasons" }
                    th class="number" { "Explained" }
                }
            }
            tbody {
                @for row in rows {
                    tr {
                        td { a href={ (root) (row.address) } { (row.name) } }
                        @if let Some(why) = row.omission {
                            td class="number about" colspan="3" { (why) }
                        } @else {
                            td class="number" { (grouped(row.coverage.lines)) }
                            td class="number" { (grouped(row.reasons)) }
                            td class="number" { (row.coverage.bar()) }
                        }
                    }
                }
            }
        }
    }
}
