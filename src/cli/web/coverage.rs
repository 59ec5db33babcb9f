//! How much of each file and folder is explained.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use maud::{Markup, html};

use crate::git::CommitId;
use crate::read::PullRequest;

#[derive(Clone, Copy, Default)]
pub struct Coverage {
    pub lines: usize,
    pub explained: usize,
}

/// What is kept of a file once its page is written.
pub struct FileSummary {
    pub path: PathBuf,
    pub coverage: Coverage,
    /// Why its text or its reasons are not shown.
    pub omission: Option<&'static str>,
    pub mentions: Vec<Mention>,
}

/// A commit whose reason a file shows.
pub struct Mention {
    pub commit: CommitId,
    pub first_line: Option<u32>,
    pub pull_request: Option<PullRequest>,
}

#[derive(Default)]
pub struct Folder<'f> {
    /// These two count its subfolders too.
    pub coverage: Coverage,
    pub commits: BTreeSet<CommitId>,
    pub folders: BTreeSet<&'f Path>,
    pub files: Vec<&'f FileSummary>,
}

/// Every folder by its path. The top one has the empty path.
pub type Folders<'f> = BTreeMap<&'f Path, Folder<'f>>;

impl Coverage {
    /// Rounds down, so that 100 means every line.
    pub fn percent(self) -> usize {
        (100 * self.explained).checked_div(self.lines).unwrap_or(0)
    }

    pub fn unexplained(self) -> usize {
        self.lines.saturating_sub(self.explained)
    }

    /// The policy allows no inline style, so the bar is a small picture.
    pub fn bar(self) -> Markup {
        html! {
            span class="share" {
                svg class="bar" aria-hidden="true" {
                    rect width={ (self.percent()) "%" } height="100%" {}
                }
                span { (self.percent()) "%" }
            }
        }
    }
}

impl FileSummary {
    pub fn commits(&self) -> BTreeSet<CommitId> {
        self.mentions.iter().map(|it| it.commit).collect()
    }
}

pub fn folders(files: &[FileSummary]) -> Folders<'_> {
    let mut all = Folders::from([(Path::new(""), Folder::default())]);
    for file in files {
        let mut subfolder = None;
        for path in file.path.ancestors().skip(1) {
            let folder = all.entry(path).or_default();
            folder.coverage.lines += file.coverage.lines;
            folder.coverage.explained += file.coverage.explained;
            (folder.commits).extend(file.mentions.iter().map(|it| it.commit));
            match subfolder.replace(path) {
                Some(subfolder) => _ = folder.folders.insert(subfolder),
                None => folder.files.push(file),
            }
        }
    }
    all
}
