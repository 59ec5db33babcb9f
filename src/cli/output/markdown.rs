//! A draft of a pull request's description.

use std::collections::BTreeSet;

use super::markup::inline;
use super::message::reflowed;
use super::plain;
use super::text::list_items;
use crate::note::Reason;
use crate::note::message::Kind;
use crate::read::CommitReasons;

/// `commits` are newest first, as the log has them.
pub fn description(commits: &[CommitReasons]) -> String {
    let mut seen = BTreeSet::new();
    let (mut changes, mut tasks, mut assumptions, mut risks) =
        (String::new(), Vec::new(), Vec::new(), Vec::new());
    for CommitReasons { note, message, .. } in commits.iter().rev() {
        changes += &format!(
            "- **{}** ({:.8})\n",
            inline(note.title()),
            inline(&note.commit)
        );
        let contexts: Vec<&Reason> = note
            .contexts
            .iter()
            .filter(|context| seen.insert(&context.id))
            .collect();
        let mut reasons: Vec<String> = contexts
            .iter()
            .filter_map(|context| context.reasoning.clone())
            .collect();
        for part in message.parts.iter().filter(|part| part.kind.explains()) {
            match part.kind {
                Kind::Task => tasks.push(inline(&part.text)),
                Kind::Assumption => assumptions.push(inline(&format!("Assumes {}", part.text))),
                Kind::Why | Kind::Prose => reasons.push(reflowed(&part.text)),
                _ => reasons.push(format!("{}: {}", part.label, part.text)),
            }
        }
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
