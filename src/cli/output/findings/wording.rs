//! The phrases in which every format describes a finding. They are plain text on one line.

use super::next_step::NextStep;
use super::verdict::Verdict;
use crate::cli::output::plain;
use crate::cli::output::text::{count, one_line};
use crate::note::Source;
use crate::read::{ChangeKind, Dependent, Span, Unwatched};

/// A longer value does not fit beside its name, and is shown as lines that differ.
const MAX_INLINE_CHARS: usize = 60;
/// How much of each side of a longer change is shown. The diff has the rest.
const MAX_EXCERPT_LINES: usize = 6;
const MAX_EXCERPT_LINE_CHARS: usize = 160;
/// How much of a reason is quoted. `show` has the rest.
const MAX_REASON_CHARS: usize = 300;

pub const MESSAGES_ALONE: &str = "There are no notes here, so only commit messages were checked.";
pub const REVIEW: &str = "Check the code that relies on it.";

/// `path:line`, as editors and terminals follow it.
pub fn position(file: &str, lines: Option<Span>) -> String {
    match lines {
        Some(lines) => flat(&format!("{file}:{}", lines.start)),
        None => flat(file),
    }
}

/// `is_expired (jobs/lease.py:6)`, or the position alone.
pub fn code(file: &str, anchor: Option<&str>, lines: Option<Span>) -> String {
    match anchor {
        Some(anchor) => format!("{} ({})", flat(anchor), position(file, lines)),
        None => position(file, lines),
    }
}

pub fn dependent(it: &Dependent) -> String {
    code(&it.file, it.anchor.as_deref(), it.lines)
}

pub fn target(it: &Dependent) -> String {
    code(&it.on.file, it.on.anchor.as_deref(), it.on.lines)
}

/// The sentence without its own leading "Assumes", so that it can follow "assumes:".
pub fn assumption(sentence: &str) -> String {
    let sentence = flat(sentence);
    match sentence.split_once(' ') {
        Some((first, rest)) if first.trim_end_matches(':').eq_ignore_ascii_case("assumes") => {
            rest.trim_start().to_owned()
        }
        _ => sentence,
    }
}

pub fn assumes(it: &Dependent) -> &'static str {
    match it.source {
        Source::Author => "assumes",
        Source::Inferred => "assumes (inferred by a model)",
    }
}

pub fn reason(it: &Dependent) -> Option<String> {
    let reason = plain(it.reason.as_deref()?);
    let words: Vec<&str> = reason.split_whitespace().collect();
    (!words.is_empty()).then(|| shortened(&words.join(" "), MAX_REASON_CHARS))
}

/// `edited`, `renamed`, `deleted` or why it is unreadable, with the commit that did it.
pub fn how(it: &Dependent) -> String {
    if let Some(cause) = &it.unreadable {
        let since = it.changed_by.map(|it| format!(" since {}", it.short()));
        return format!("unreadable{} ({cause})", since.unwrap_or_default());
    }
    let verb = match it.change {
        Some(ChangeKind::Edited) | None => "edited",
        Some(ChangeKind::Renamed) => "renamed",
        Some(ChangeKind::Deleted) => "deleted",
    };
    match it.changed_by {
        Some(commit) => format!("{verb} in {}", commit.short()),
        None => verb.to_owned(),
    }
}

/// A target's value before and after.
pub enum Values {
    Unknown,
    /// Both are short. `after` is `None` for a target that is gone.
    Short {
        before: String,
        after: Option<String>,
    },
    /// Lines that start with `-` or `+`, as in a diff.
    Lines(Vec<String>),
}

impl Values {
    pub fn of(it: &Dependent) -> Self {
        let [before, after] = [&it.before, &it.after]
            .map(|side| side.as_deref().map(plain).filter(|text| !text.is_empty()));
        let is_short = |text: &str| {
            !text.contains('\n') && text.chars().count() <= MAX_INLINE_CHARS && text == text.trim()
        };
        let is_gone = it.change == Some(ChangeKind::Deleted) || it.unreadable.is_some();
        match (before, after) {
            (None, None) => Self::Unknown,
            (Some(before), after)
                if is_short(&before) && after.as_deref().map_or(is_gone, is_short) =>
            {
                Self::Short { before, after }
            }
            (before, after) => Self::Lines([excerpt('-', before), excerpt('+', after)].concat()),
        }
    }

    /// `25 → 60`, where that fits on a line.
    pub fn inline(&self) -> Option<String> {
        match self {
            Self::Short { before, after } => Some(match after {
                Some(after) => format!("{before} → {after}"),
                None => format!("was {before}"),
            }),
            _ => None,
        }
    }

    pub fn lines(&self) -> &[String] {
        match self {
            Self::Lines(lines) => lines,
            _ => &[],
        }
    }
}

fn excerpt(mark: char, text: Option<String>) -> Vec<String> {
    let text = text.unwrap_or_default();
    let marked = |line| format!("{mark} {}", shortened(line, MAX_EXCERPT_LINE_CHARS));
    let mut lines: Vec<String> = text.lines().take(MAX_EXCERPT_LINES).map(marked).collect();
    let left_out = text.lines().count() - lines.len();
    if left_out > 0 {
        lines.push(format!("{mark} … {}", count(left_out, "more line")));
    }
    lines
}

fn shortened(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", text.get(..end).unwrap_or(text).trim_end()),
        None => text.to_owned(),
    }
}

pub fn flat(text: &str) -> String {
    one_line(&plain(text))
}

/// `request_timeout edited: 25 → 60`.
pub fn title(it: &Dependent) -> String {
    let name = flat(it.on.anchor.as_deref().unwrap_or(&it.on.file));
    match Values::of(it).inline() {
        Some(values) => format!("{name} {}: {values}", how(it)),
        None => format!("{name} {}", how(it)),
    }
}

/// A whole finding, a line for each part, for a CI system to show beside the changed code.
pub fn annotation(it: &Dependent, step: NextStep) -> Vec<String> {
    let mut lines = vec![format!("{}.", title(it))];
    lines.extend_from_slice(Values::of(it).lines());
    lines.push(statement(it));
    lines.extend(reason(it).map(|reason| format!("Why: {reason}")));
    lines.push(format!("Recorded by {}.", origin(&it.author, it.commit)));
    let command = step.command(std::slice::from_ref(it));
    lines.push(format!("{REVIEW} {} {command}", step.lead()));
    lines
}

/// `is_expired (jobs/lease.py:6) assumes: request_timeout is under 30`.
pub fn statement(it: &Dependent) -> String {
    let sentence = assumption(&it.nature);
    format!("{} {}: {sentence}", dependent(it), assumes(it))
}

pub fn unchanged(it: &Dependent) -> String {
    format!("Unchanged: {}. {}", target(it), statement(it))
}

pub fn unwatched(it: &Unwatched) -> String {
    format!(
        "Watches nothing ({}). {} assumes: {}",
        flat(&it.why),
        code(&it.file, it.anchor.as_deref(), it.lines),
        assumption(&it.nature)
    )
}

/// `Ada in 46fb77c2`.
pub fn origin(author: &str, commit: crate::git::CommitId) -> String {
    format!("{} in {}", flat(author), commit.short())
}

/// The sentence that sums a verdict up.
pub fn summary(verdict: &Verdict) -> String {
    let (found, watched) = (verdict.findings.len(), verdict.watched);
    match (&verdict.all, found, verdict.waived.len()) {
        (Some(all), ..) if all.is_empty() => "No assumption is recorded.".to_owned(),
        (Some(all), ..) => format!(
            "{}: {found} changed, {} unchanged, {} watching nothing.",
            count(all.len(), "assumption"),
            watched - found,
            all.len() - watched
        ),
        (None, 0, 0) if verdict.ended.iter().any(|it| it.changed) => {
            format!("This change touches only assumptions that were ended ({watched} watched).")
        }
        (None, 0, 0) => format!("This change touches no recorded assumption ({watched} watched)."),
        (None, 0, waived) => format!(
            "This change touches {}, acknowledged ({watched} watched).",
            count(waived, "recorded assumption")
        ),
        (None, ..) => touches(found),
    }
}

pub fn touches(found: usize) -> String {
    format!(
        "This change touches {}.",
        count(found, "recorded assumption")
    )
}
