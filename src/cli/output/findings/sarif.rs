//! A SARIF 2.1.0 log, for code scanning.
//!
//! GitHub shows an alert in a pull request only on changed lines, so a result stands on the target,
//! and the dependent is a related location.

use serde_json::{Value, json};

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::wording;
use crate::read::{Dependent, Span};

const CHANGED: &str = "assumption-changed";
const WATCHING_NOTHING: &str = "assumption-watching-nothing";

pub fn log(verdict: &Verdict, step: NextStep) -> Value {
    let mut results = Vec::new();
    for it in &verdict.findings {
        let text = wording::annotation(it, step).join("\n");
        results.push(on_target(it, ("fail", "warning"), &text));
    }
    for it in verdict.unwatched() {
        let (text, place) = (wording::unwatched(it), location(&it.file, it.lines));
        results.push(result(
            WATCHING_NOTHING,
            ("fail", "note"),
            &it.id,
            &text,
            place,
        ));
    }
    for it in verdict.unchanged() {
        results.push(on_target(it, ("pass", "none"), &wording::unchanged(it)));
    }
    let rules = [
        rule(
            CHANGED,
            "Code that a recorded assumption relies on has changed",
            "Check the code that relies on it. If the assumption still holds, add the trailer that the result names to a commit message.",
        ),
        rule(
            WATCHING_NOTHING,
            "A recorded assumption names nothing that can be watched",
            "Record it again, and name its target as path:name.",
        ),
    ];
    let notices = (!verdict.has_notes)
        .then(|| json!({"level": "note", "message": {"text": wording::MESSAGES_ALONE}}));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "Ultragit",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            }},
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notices.as_slice(),
            }],
            "results": results,
        }],
    })
}

fn rule(id: &str, description: &str, help: &str) -> Value {
    json!({
        "id": id,
        "shortDescription": {"text": description},
        "fullDescription": {"text": format!("{description}.")},
        "help": {"text": help},
    })
}

fn on_target(it: &Dependent, outcome: (&str, &str), text: &str) -> Value {
    let target = location(&it.on.file, it.on.lines);
    let mut result = result(CHANGED, outcome, &it.id, text, target);
    result["relatedLocations"] = json!([{
        "id": 1,
        "physicalLocation": location(&it.file, it.lines),
        "message": message(&wording::statement(it)),
    }]);
    result
}

fn result(rule: &str, (kind, level): (&str, &str), id: &str, text: &str, place: Value) -> Value {
    json!({
        "ruleId": rule,
        "kind": kind,
        "level": level,
        "message": message(text),
        "locations": [{"physicalLocation": place}],
        // An assumption keeps its id through rebases and moved lines. GitHub reads only the second.
        "partialFingerprints": {
            "ultragitAssumption/v1": id,
            "primaryLocationLineHash": format!("{id}:1"),
        },
    })
}

fn location(file: &str, lines: Option<Span>) -> Value {
    let (start, end) = lines.map_or((1, 1), |lines| (lines.start, lines.end));
    json!({
        "artifactLocation": {"uri": uri(file), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": start, "endLine": end},
    })
}

/// Even a plain message takes `[text](target)` for a link, and `{0}` for a placeholder.
fn message(text: &str) -> Value {
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\\' | '[' | ']' => escaped.extend(['\\', c]),
            '{' | '}' => escaped.extend([c, c]),
            _ => escaped.push(c),
        }
    }
    json!({"text": escaped})
}

fn uri(path: &str) -> String {
    let encoded = path.bytes().map(|byte| match byte {
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect()
}
