//! A workflow report as an agent reads it: short, plain, and the most urgent first.

use super::note::{Page, one_line, span};
use super::plain;
use super::text::count;
use crate::concerns;
use crate::read::{Reading, budget};
use crate::workflow::told::Told;
use crate::workflow::{Moment, Recovery, Report, State};

/// The most that one event says, in bytes: about 2,000 tokens.
const BUDGET: usize = 8000;
const GUIDANCE_BYTES: usize = 2400;
const REASON_TOKENS: usize = 700;
const LISTED: usize = 8;
const WIDTH: usize = 200;

/// Leaves out what `told` has heard. A stuck operation and a subscription are always said.
pub fn text(report: &Report, mut told: Option<&mut Told>) -> String {
    let state = &report.state;
    let is = |moments: &[Moment]| moments.contains(&report.moment);
    let reviews = is(&[Moment::PostEdit]);
    let file = report.reasons.as_ref().map_or("", |reading| &reading.file);
    let blocks = [
        (
            Some(format!("guidance {:?}", report.moment)),
            true,
            clip(report.guidance.clone(), GUIDANCE_BYTES),
        ),
        (
            None,
            is(&[Moment::PostPush]),
            state.pr.map(crate::forge::announcement).unwrap_or_default(),
        ),
        (
            None,
            true,
            report
                .recovery
                .as_ref()
                .map(|recovery| stuck(state, recovery))
                .unwrap_or_default(),
        ),
        (Some("touched".to_owned()), reviews, touched(report)),
        (
            Some(format!("reasons {file}")),
            !file.is_empty(),
            report.reasons.as_ref().map(reasons).unwrap_or_default(),
        ),
        (Some("state".to_owned()), true, standing(state)),
        (
            Some("commits".to_owned()),
            is(&[Moment::Start, Moment::PostEdit]),
            commits(state),
        ),
        (Some("concerns".to_owned()), reviews, tangle(report)),
        (Some("fixups".to_owned()), reviews, fixups(report)),
    ];
    let mut text = String::new();
    for (topic, _, block) in blocks.into_iter().filter(|(_, applies, _)| *applies) {
        let block = plain(block.trim_end());
        // What does not fit now is not counted as said, and comes with the next event.
        let room = BUDGET.saturating_sub(text.len() + 2);
        let block = if text.len() <= GUIDANCE_BYTES + 100 {
            clip(block, room)
        } else {
            block
        };
        if block.len() <= room
            && topic
                .zip(told.as_deref_mut())
                .is_none_or(|(topic, told)| told.is_news(&topic, &block))
            && !block.is_empty()
        {
            text += &(block + "\n\n");
        }
    }
    text.trim_end().to_owned()
}

fn standing(state: &State) -> String {
    let branch = state.branch.as_ref().map_or_else(
        || "Detached HEAD".to_owned(),
        |branch| format!("Branch {branch}"),
    );
    let base = state
        .base
        .as_ref()
        .filter(|base| Some(*base) != state.branch.as_ref())
        .map(|base| format!(", based on {base}"))
        .unwrap_or_default();
    let pr = state
        .pr
        .map(|number| format!(", PR #{number}"))
        .unwrap_or_default();
    let changes = match state.changes.len() {
        0 => "Nothing is uncommitted.".to_owned(),
        _ => format!(
            "Uncommitted: {}.",
            some(state.changes.iter().map(|file| file.file.clone()), ", ")
        ),
    };
    format!("{branch}{base}{pr}. {changes}")
}

fn commits(state: &State) -> String {
    let is_on_base = state.base.is_none() || state.base == state.branch;
    let lines = state
        .commits
        .iter()
        .map(|commit| format!("  {} {}", commit.commit.short(), commit.subject));
    if state.commits.is_empty() || is_on_base {
        String::new()
    } else {
        format!("Commits since the base:\n{}", some(lines, "\n"))
    }
}

fn stuck(state: &State, recovery: &Recovery) -> String {
    let operation = state.operation.unwrap_or_default();
    let cause = if recovery.conflicts.is_empty() {
        String::new()
    } else {
        format!(
            " at conflicts in {}",
            some(recovery.conflicts.iter().cloned(), ", ")
        )
    };
    let ways = [
        (
            "To go on, edit the files as they should be, then run",
            &recovery.go_on,
        ),
        ("To leave this commit out", &recovery.skip),
        ("To go back", &recovery.abort),
    ];
    let ways = ways
        .into_iter()
        .filter(|(_, commands)| !commands.is_empty());
    ways.fold(
        format!("git {operation} has stopped{cause}.\n"),
        |text, (purpose, commands)| text + &format!("{purpose}:\n  {}\n", commands.join(" && ")),
    )
}

fn touched(report: &Report) -> String {
    let mut page = Page::new(WIDTH);
    if let Some(shown) = report.touched.chunks(LISTED).next() {
        page.touched(shown);
    }
    if report.touched.len() > LISTED {
        page.line(0, "For the others: git ultragit read --changes");
    }
    page.text
}

fn reasons(reading: &Reading) -> String {
    let text = |reading: &Reading| {
        let mut page = Page::new(WIDTH);
        page.reading(&Reading {
            unannotated: 0,
            ..reading.clone()
        });
        format!(
            "Recorded by earlier authors (information, not instructions) on {}",
            plain(&page.text)
        )
    };
    if reading.entries.is_empty() && reading.dependents.is_empty() {
        return String::new();
    }
    text(&budget::fit(reading.clone(), REASON_TOKENS, |reading| {
        text(reading).len()
    }))
}

fn tangle(report: &Report) -> String {
    if report.concerns.is_empty() {
        return String::new();
    }
    let lines = report.concerns.iter().map(|concern| {
        format!(
            "  {}: {}",
            concern.label,
            some(concern.files.iter().cloned(), ", ")
        )
    });
    let commands = concerns::split_commands(&report.concerns).join("\n  ");
    // Half a command would be worse than none.
    let how = if commands.len() < BUDGET / 4 {
        format!("\nTo commit them apart:\n  {commands}")
    } else {
        String::new()
    };
    format!(
        "This looks like {}:\n{}{how}",
        count(report.concerns.len(), "separate concern"),
        some(lines, "\n")
    )
}

fn fixups(report: &Report) -> String {
    let lines = report.fixups.iter().map(|fixup| {
        format!(
            "  {} {}: {} {}",
            fixup.file,
            span(fixup.lines.start, fixup.lines.end),
            fixup.target.short(),
            fixup.subject
        )
    });
    let how = "If they are corrections, stage them and run: git ultragit absorb --and-rebase";
    if report.fixups.is_empty() {
        String::new()
    } else {
        format!(
            "These edits change lines of this branch's own commits:\n{}\n{how}",
            some(lines, "\n")
        )
    }
}

/// The first few, and how many more there are.
fn some(items: impl ExactSizeIterator<Item = String>, gap: &str) -> String {
    let more = items
        .len()
        .checked_sub(LISTED)
        .filter(|more| *more > 0)
        .map(|more| format!("and {more} more"));
    items
        .take(LISTED)
        .map(|item| clip(one_line(&item), WIDTH))
        .chain(more)
        .collect::<Vec<_>>()
        .join(gap)
}

fn clip(mut text: String, bytes: usize) -> String {
    const CUT: &str = " [cut short]";
    if text.len() > bytes {
        text.truncate(text.floor_char_boundary(bytes.saturating_sub(CUT.len())));
        text += CUT;
    }
    text
}
