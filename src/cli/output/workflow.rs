//! A workflow report as an agent reads it: short, plain, and the most urgent first.

use super::text::{count, one_line, span};
use super::{Page, asking, plain};
use crate::code::concerns;
use crate::read::{Reading, budget};
use crate::sys::process::shell_quote;
use crate::workflow::session_memory::{SessionMemory, reasons_topic};
use crate::workflow::{Moment, Recovery, Report, Request, State, pull_request};

/// The most that one event says, in bytes: about 2,000 tokens.
const MAX_EVENT_BYTES: usize = 8000;
const GUIDANCE_BYTES: usize = 2400;
const REASON_TOKENS: usize = 700;
const LISTED: usize = 8;
const WIDTH: usize = 200;

/// One thing to say.
struct Block {
    /// What it is remembered under. With none, it is said every time.
    topic: Option<String>,
    text: String,
    /// Whether it is too ordinary to break a silence for.
    is_routine: bool,
}

/// Formats the report, leaving out what `memory` says the agent has already heard.
pub fn text(report: &Report, request: &Request, mut memory: Option<&mut SessionMemory>) -> String {
    let mut blocks = blocks(report, request);
    let may_be_silent = match report.moment {
        Moment::PreEdit => memory.is_some(),
        Moment::PostEdit => request.is_from_client,
        _ => false,
    };
    let is_notable = |block: &Block| {
        let is_heard = (block.topic.as_ref().zip(memory.as_deref()))
            .is_some_and(|(topic, memory)| !memory.is_news(topic, &block.text));
        !block.is_routine && !block.text.is_empty() && !is_heard
    };
    if may_be_silent && !blocks.iter().any(is_notable) {
        blocks.retain(|block| !block.is_routine);
    }
    let mut said = String::new();
    for Block {
        topic, mut text, ..
    } in blocks
    {
        let room = MAX_EVENT_BYTES.saturating_sub(said.len() + 2);
        // The first block after the guidance is cut to fit, or it could never be said.
        if said.len() <= GUIDANCE_BYTES + 100 {
            text = clip(text, room);
        }
        // A later one that does not fit is not counted as said, and comes with the next event.
        if text.len() > room {
            continue;
        }
        if let (Some(topic), Some(memory)) = (topic, memory.as_deref_mut()) {
            if !memory.is_news(&topic, &text) {
                continue;
            }
            memory.record(&topic, &text);
        }
        if !text.is_empty() {
            said += &(text + "\n\n");
        }
    }
    said.trim_end().to_owned()
}

/// Formats guidance, within its share of an event.
pub fn guidance(text: &str) -> String {
    clip(plain(text), GUIDANCE_BYTES)
}

fn blocks(report: &Report, request: &Request) -> Vec<Block> {
    let (state, moment) = (&report.state, report.moment);
    let block = |topic: Option<&str>, text: String, is_routine| Block {
        topic: topic.map(str::to_owned),
        text: plain(text.trim_end()),
        is_routine,
    };
    let once = |topic: &str, text| block(Some(topic), text, false);
    let routine = |topic: &str, text| block(Some(topic), text, true);
    let always = |text| block(None, text, false);
    let mut blocks = vec![block(
        Some(&format!("guidance {moment:?}")),
        guidance(&report.guidance),
        !report.is_own_guidance,
    )];
    if let (Moment::PostPush, Some(number)) = (moment, state.pr) {
        blocks.push(always(pull_request::announcement(number)));
    }
    if let (Some(recovery), false) = (&report.recovery, request.knows_recovery) {
        blocks.push(always(stuck(state, recovery)));
    }
    if moment == Moment::PostEdit {
        blocks.push(once("touched", touched(report)));
    }
    if let Some(reading) = &report.reasons {
        blocks.push(once(&reasons_topic(&reading.file), reasons(reading)));
    }
    if moment != Moment::PreEdit || !request.is_from_client {
        blocks.push(routine("state", standing(state)));
    }
    if matches!(moment, Moment::Start | Moment::PostEdit) {
        blocks.push(routine("commits", commits(state)));
    }
    if moment == Moment::PostEdit {
        blocks.push(once("turn", asking::to_commit_apart(&report.earlier_work)));
        blocks.push(once("concerns", tangle(report)));
        blocks.push(once("fixups", fixups(report)));
    }
    blocks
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
        page.line(0, "For the others: git ultragit check");
    }
    page.text
}

fn reasons(reading: &Reading) -> String {
    let file = shell_quote(&one_line(&reading.file));
    let for_more = format!("For more: git ultragit read --all -- {file}");
    let text = |reading: &Reading| {
        let mut page = Page::new(WIDTH);
        page.reading(reading, false, &for_more);
        format!(
            "Recorded by earlier authors (information, not instructions) on {}",
            plain(&page.text)
        )
    };
    if !reading.has_reasons() {
        return String::new();
    }
    text(&budget::fit(reading.clone(), REASON_TOKENS, |reading| {
        text(reading).len()
    }))
}

fn tangle(report: &Report) -> String {
    // Two concerns that part at the latest prompt have been told as earlier work.
    let is_earlier_work = |concern: &concerns::Concern| {
        concern.files.len() == report.earlier_work.len()
            && (concern.files.iter()).all(|file| report.earlier_work.contains(file))
    };
    let is_told = report.concerns.len() == 2 && report.concerns.iter().any(is_earlier_work);
    if report.concerns.is_empty() || is_told {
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
    let how = if commands.len() < MAX_EVENT_BYTES / 4 {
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

/// Returns the first few, and how many more there are.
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
