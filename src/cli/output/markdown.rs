//! A draft of a pull request's description.

use std::collections::BTreeSet;

use super::plain;
use super::text::list_items;
use crate::note::{Note, Reason};

/// `notes` are newest first, as the log has them.
pub fn description(notes: &[Note]) -> String {
    let mut seen = BTreeSet::new();
    let (mut changes, mut tasks, mut assumptions, mut risks) =
        (String::new(), Vec::new(), Vec::new(), Vec::new());
    for note in notes.iter().rev() {
        changes += &format!(
            "- **{}** ({:.8})\n",
            inline(&note.summary),
            inline(&note.commit)
        );
        let contexts: Vec<&Reason> = note
            .contexts
            .iter()
            .filter(|context| seen.insert(&context.id))
            .collect();
        let reasons: Vec<&str> = contexts
            .iter()
            .filter_map(|context| context.reasoning.as_deref())
            .collect();
        for line in plain(&reasons.join("\n\n")).lines() {
            changes += format!("  > {}", inline(line)).trim_end();
            changes.push('\n');
        }
        tasks.extend(
            contexts
                .iter()
                .filter_map(|context| context.task.as_deref())
                .map(inline),
        );
        assumptions.extend(
            contexts
                .iter()
                .filter_map(|context| context.dependencies.as_deref())
                .flat_map(list_items)
                .map(inline),
        );
        let risky = note
            .regions
            .iter()
            .filter_map(|region| Some((region, region.risk_notes.as_ref()?)));
        risks.extend(risky.map(|(region, risk)| {
            format!("{}: {}", inline(&region.ast_anchor.name), inline(risk))
        }));
    }
    let list = |items: Vec<String>| {
        let mut seen = BTreeSet::new();
        items
            .into_iter()
            .filter(|item| seen.insert(item.clone()))
            .map(|item| format!("- {item}\n"))
            .collect::<String>()
    };
    let parts = [
        ("What and why", changes),
        ("Tasks", list(tasks)),
        ("Assumptions", list(assumptions)),
        ("Risks (inferred by a model)", list(risks)),
    ];
    parts
        .iter()
        .filter(|(_, body)| !body.is_empty())
        .map(|(title, body)| format!("## {title}\n\n{body}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// One line that stays text: no HTML, image, link, heading or mention.
fn inline(text: &str) -> String {
    let mut escaped = String::new();
    for c in plain(text).trim().chars() {
        match c {
            '\n' => escaped.push(' '),
            '<' => escaped += "&lt;",
            '@' => escaped += "@&#8203;",
            '\\' | '[' | ']' | '*' | '`' | '|' => escaped.extend(['\\', c]),
            '#' | '-' | '=' | '~' if escaped.is_empty() => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}
