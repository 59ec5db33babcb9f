//! The formats of `check --format`, and printing a verdict in one of them.

use serde::Serialize;

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::{github, gitlab, markdown, sarif, text, wording};
use crate::cli::output::{json, print, remark};
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::read::{AssumptionState, Dependent, Ended, Waived};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Json,
    GitHub,
    GitLab,
    Sarif,
    Markdown,
}

const NAMES: [(&str, Format); 6] = [
    ("text", Format::Text),
    ("json", Format::Json),
    ("github", Format::GitHub),
    ("gitlab", Format::GitLab),
    ("sarif", Format::Sarif),
    ("markdown", Format::Markdown),
];

#[derive(Serialize)]
struct Json<'v> {
    dependents: &'v [Dependent],
    waived: &'v [Waived],
    ended: &'v [Ended],
    #[serde(skip_serializing_if = "Option::is_none")]
    assumptions: Option<&'v [AssumptionState]>,
    watched: usize,
    has_notes: bool,
    base: Option<CommitId>,
    tip: CommitId,
}

impl Format {
    pub fn parse(name: &str) -> Result<Self> {
        let found = NAMES.iter().find(|(it, _)| it.eq_ignore_ascii_case(name));
        found.map(|(_, format)| *format).ok_or_else(|| {
            let names = NAMES.map(|(name, _)| name).join(", ");
            Error::usage(format!("--format takes one of {names}, not '{name}'"))
        })
    }

    /// Whether it is made to be read on a forge, by people who may have installed nothing.
    pub fn is_for_forge(self) -> bool {
        !matches!(self, Self::Text | Self::Json)
    }

    pub fn print(self, verdict: &Verdict, step: NextStep, width: usize) -> Result<()> {
        match self {
            Self::Text => print(&text::report(verdict, step, width)),
            Self::Json => json(&Json {
                dependents: &verdict.findings,
                waived: &verdict.waived,
                ended: &verdict.ended,
                assumptions: verdict.all.as_deref(),
                watched: verdict.watched,
                has_notes: verdict.has_notes,
                base: verdict.base,
                tip: verdict.tip,
            }),
            // GitHub shows ten annotations for a step, so the log gets the whole text as well.
            Self::GitHub => print(&github::commands(verdict, step))
                .and_then(|()| print(&text::report(verdict, step, width))),
            Self::GitLab => {
                // That report has no place for a remark.
                if !verdict.has_notes {
                    remark(wording::MESSAGES_ALONE);
                }
                json(&gitlab::report(verdict, step))
            }
            Self::Sarif => json(&sarif::log(verdict, step)),
            Self::Markdown => print(&markdown::report(verdict, step)),
        }
    }
}
