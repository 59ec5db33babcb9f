//! Findings as Markdown, for a job's summary, a comment or a pull request's description.

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::wording::{self, Values};
use crate::cli::output::life;
use crate::cli::output::markup::{code_block, code_span, inline};
use crate::cli::output::text::inert_in_logs;
use crate::read::{Dependent, Ended, Span, Unwatched, Waived};

/// Never empty, since the forges refuse an empty comment.
pub fn report(verdict: &Verdict, step: NextStep) -> String {
    let mut blocks = vec![format!("## Assumptions\n\n{}\n", wording::summary(verdict))];
    if !verdict.has_notes {
        blocks.push(format!("{}\n", wording::MESSAGES_ALONE));
    }
    if !verdict.findings.is_empty() {
        blocks.extend(verdict.findings.iter().map(finding));
        blocks.push(format!("{} {}\n", wording::REVIEW, step.lead()));
        blocks.push(code_block("sh", &step.command(&verdict.findings)));
    }
    let unchanged = |it: &Dependent| format!("- {}\n  - {}\n", target(it), statement(it));
    let lists: [(&str, String); 4] = [
        ("Acknowledged", verdict.waived.iter().map(waived).collect()),
        (
            "Retired or retracted",
            verdict.ended.iter().map(ended).collect(),
        ),
        (
            "Watching nothing",
            verdict.unwatched().into_iter().map(unwatched).collect(),
        ),
        (
            "Unchanged",
            verdict.unchanged().into_iter().map(unchanged).collect(),
        ),
    ];
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    blocks.extend(lists.map(|(title, items)| format!("### {title}\n\n{items}")));
    inert_in_logs(&blocks.join("\n"))
}

/// The part of a pull request's description that says which assumptions it touched and waived.
pub fn touched_section(findings: &[Dependent], acknowledged: &[Waived]) -> String {
    let open = |it| {
        format!(
            "- {}, **not acknowledged**\n  - {}\n",
            change(it),
            statement(it)
        )
    };
    let items: String = (findings.iter().map(open))
        .chain(acknowledged.iter().map(waived))
        .collect();
    match items.is_empty() {
        true => items,
        false => inert_in_logs(&format!("## Assumptions that this touches\n\n{items}")),
    }
}

/// The part of a pull request's description that says which assumptions it ended.
pub fn ended_section(all: &[Ended]) -> String {
    let items: String = all.iter().map(ended).collect();
    match items.is_empty() {
        true => items,
        false => inert_in_logs(&format!("## Assumptions that this ends\n\n{items}")),
    }
}

fn finding(it: &Dependent) -> String {
    let mut text = format!("### {}\n\n", change(it));
    if let Values::Lines(lines) = Values::of(it) {
        text += &code_block("diff", &lines.join("\n"));
        text.push('\n');
    }
    text += &format!("- {}\n", statement(it));
    if let Some(reason) = wording::reason(it) {
        text += &format!("- Why: {}\n", inline(&reason));
    }
    let origin = inline(&wording::origin(&it.author, it.commit));
    text + &format!("- Recorded by {origin}, id {}\n", code_span(&it.id))
}

fn waived(waived: &Waived) -> String {
    let it = &waived.dependent;
    let by = match waived.acknowledged_by {
        Some(commit) => format!("in {}", commit.short()),
        None => "for the next commit".to_owned(),
    };
    format!(
        "- {}, acknowledged {by}\n  - {}\n",
        change(it),
        statement(it)
    )
}

fn ended(it: &Ended) -> String {
    format!("- {}\n", inline(&life::ended(it)))
}

fn unwatched(it: &Unwatched) -> String {
    format!(
        "- {} assumes: {}\n  - {}\n",
        code(&it.file, it.anchor.as_deref(), it.lines),
        inline(&wording::assumption(&it.nature)),
        inline(&it.why)
    )
}

fn change(it: &Dependent) -> String {
    let values = match Values::of(it) {
        Values::Short { before, after } => match after {
            Some(after) => format!(": {} → {}", code_span(&before), code_span(&after)),
            None => format!(": was {}", code_span(&before)),
        },
        _ => String::new(),
    };
    format!("{} {}{values}", target(it), wording::how(it))
}

fn statement(it: &Dependent) -> String {
    format!(
        "{} {}: {}",
        code(&it.file, it.anchor.as_deref(), it.lines),
        wording::assumes(it),
        inline(&wording::assumption(&it.nature))
    )
}

fn target(it: &Dependent) -> String {
    code(&it.on.file, it.on.anchor.as_deref(), it.on.lines)
}

fn code(file: &str, anchor: Option<&str>, lines: Option<Span>) -> String {
    let position = code_span(&wording::position(file, lines));
    match anchor {
        Some(anchor) => format!("{} ({position})", code_span(anchor)),
        None => position,
    }
}
