//! A code quality report, which GitLab shows in a merge request.

use serde_json::{Value, json};

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::wording;
use crate::read::Span;

pub fn report(verdict: &Verdict, step: NextStep) -> Value {
    let changed = verdict.findings.iter().map(|it| {
        let text = wording::annotation(it, step).join(" ");
        issue("changed", "major", &it.id, text, (&it.on.file, it.on.lines))
    });
    let unwatched = verdict.unwatched().into_iter().map(|it| {
        let text = wording::unwatched(it);
        issue(
            "watching-nothing",
            "minor",
            &it.id,
            text,
            (&it.file, it.lines),
        )
    });
    let unchanged = verdict.unchanged().into_iter().map(|it| {
        let text = wording::unchanged(it);
        issue(
            "unchanged",
            "info",
            &it.id,
            text,
            (&it.on.file, it.on.lines),
        )
    });
    changed.chain(unwatched).chain(unchanged).collect()
}

fn issue(
    state: &str,
    severity: &str,
    id: &str,
    description: String,
    (path, lines): (&str, Option<Span>),
) -> Value {
    json!({
        "description": description,
        "check_name": format!("ultragit/{state}"),
        // An assumption keeps its id through rebases and moved lines.
        "fingerprint": format!("ultragit-{state}-{id}"),
        "severity": severity,
        "location": {"path": path, "lines": {"begin": lines.map_or(1, |lines| lines.start)}},
    })
}
