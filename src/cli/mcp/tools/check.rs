//! The tool `check`: the recorded assumptions that a change touches.

use super::tool::{Tool, WIDTH};
use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::cli::output::findings::{self, NextStep, Verdict};
use crate::error::{Error, Result};
use crate::read::{Changes, CheckRequest, View};

/// So many findings fit in a result, with the next step after them.
const MAX_FINDINGS: usize = 8;
/// These are listed before the findings, and must not crowd them out.
const MAX_SETTLED: usize = 3;

pub const CHECK: Tool = Tool {
    name: "check",
    purpose: "Lists the recorded assumptions that your changes touch, each with the code that \
        relies on it. Call it before you commit. By default it checks the branch since its base, \
        with uncommitted work.",
    parameters: &[
        Parameter(
            "range",
            Kind::Text,
            "Check these commits instead, such as main..HEAD",
        ),
        Parameter("uncommitted", Kind::Switch, "Check only uncommitted work"),
    ],
    required: &[],
    is_read_only: true,
    run: check,
};

fn check(view: &View<'_>, arguments: &Arguments) -> Result<String> {
    let range = arguments.revision("range")?;
    let has_range = range.is_some();
    let changes = match (range, arguments.is_on("uncommitted")) {
        (Some(_), true) => return Err(Error::usage("give 'range' or 'uncommitted', not both")),
        (Some(range), false) => Changes::Range(range),
        (None, true) => Changes::Uncommitted,
        (None, false) => Changes::Branch,
    };
    let mut verdict = Verdict::from(view.check(&CheckRequest::of(changes))?);
    let mut text = String::new();
    text += &shorten(&mut verdict.findings, MAX_FINDINGS, "findings");
    if !verdict.findings.is_empty() {
        text += &shorten(&mut verdict.waived, MAX_SETTLED, "acknowledged changes");
        text += &shorten(&mut verdict.ended, MAX_SETTLED, "ended assumptions");
    }
    let is_committed = has_range || verdict.findings.iter().all(|it| it.changed_by.is_some());
    let tip = is_committed.then_some(verdict.tip);
    let step = NextStep::choose(&verdict.findings, tip, verdict.has_notes);
    Ok(text + &findings::text_report(&verdict, step, WIDTH))
}

/// Keeps the first items, and returns a line that says so if there were more.
fn shorten<T>(items: &mut Vec<T>, kept: usize, what: &str) -> String {
    let total = items.len();
    items.truncate(kept);
    match total > kept {
        true => format!("There are {total} {what}. Only the first {kept} are counted below.\n"),
        false => String::new(),
    }
}
