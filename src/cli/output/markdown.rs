//! Drafts a pull request's description, with what a reviewer asks first: why, what was rejected,
//! what the new code assumes, and what no longer holds.

use std::collections::BTreeSet;

use super::markup::inline;
use super::message::reflowed;
use super::text::list_items;
use super::{life, plain};
use crate::note::message::{Kind, Message};
use crate::note::{Note, Reason, Retired};
use crate::read::CommitReasons;

/// The items of each section, already in Markdown.
#[derive(Default)]
struct Description {
    changes: String,
    rejected: Vec<String>,
    tasks: Vec<String>,
    assumptions: Vec<String>,
    retired: Vec<String>,
    risks: Vec<String>,
    /// The ids of the reasons so far. A split leaves one reason on several commits.
    told: BTreeSet<String>,
}

/// `commits` are newest first, as the log has them. Only the reasons that still hold are given.
pub fn description(commits: &[CommitReasons]) -> String {
    let mut all = Description::default();
    for commit in commits.iter().rev() {
        all.add_commit(commit);
    }
    let sections = [
        ("What and why", all.changes),
        ("Rejected", list(all.rejected)),
        ("Tasks", list(all.tasks)),
        ("Assumptions", list(all.assumptions)),
        ("Reasons that no longer hold", list(all.retired)),
        ("Risks (inferred by a model)", list(all.risks)),
    ];
    let sections = sections.iter().filter(|(_, body)| !body.is_empty());
    Vec::from_iter(sections.map(|(title, body)| format!("## {title}\n\n{body}"))).join("\n")
}

impl Description {
    fn add_commit(&mut self, commit: &CommitReasons) {
        let (note, message) = commit.in_force();
        let (title, id) = (inline(note.title()), inline(&note.commit));
        self.changes += &format!("- **{title}** ({id:.8})\n");
        let mut paragraphs = Vec::new();
        for reason in &note.contexts {
            if self.told.insert(reason.id.clone()) {
                paragraphs.extend(self.add_reason(reason, &commit.author));
            }
        }
        paragraphs.extend(self.add_message(&message));
        for line in plain(&paragraphs.join("\n\n")).lines() {
            self.changes += format!("  > {}", inline(line)).trim_end();
            self.changes.push('\n');
        }
        self.add_retirements(&commit.note);
        for region in &note.regions {
            let name = inline(&region.ast_anchor.name);
            let risks = region.risk_notes.iter();
            (self.risks).extend(risks.map(|risk| format!("{name}: {}", inline(risk))));
        }
    }

    /// Files the reason's fields under their sections, and returns its paragraph.
    fn add_reason(&mut self, reason: &Reason, commit_author: &str) -> Option<String> {
        self.rejected
            .extend(reason.rejected.iter().map(|it| rejected(it)));
        self.tasks.extend(reason.task.as_deref().map(inline));
        let sentences = reason.dependencies.iter().flat_map(|it| list_items(it));
        self.assumptions.extend(sentences.map(inline));
        let mut text = reason.reasoning.clone()?;
        text.extend(
            (reason.location.iter()).map(|it| format!(" (added to {})", life::added_to(it))),
        );
        text.extend(life::speaker(reason, commit_author).map(|who| format!(" ({who})")));
        Some(text)
    }

    /// Files the message's keyed lines under their sections, and returns its other paragraphs.
    fn add_message(&mut self, message: &Message) -> Vec<String> {
        let mut paragraphs = Vec::new();
        for part in message.parts.iter().filter(|part| part.kind.explains()) {
            let text = &part.text;
            match part.kind {
                Kind::Task => self.tasks.push(inline(text)),
                Kind::Assumption => self.assumptions.push(inline(&format!("Assumes {text}"))),
                Kind::Rejected => self.rejected.push(rejected(text)),
                Kind::Why | Kind::Prose => paragraphs.push(reflowed(text)),
                _ => paragraphs.push(format!("{}: {text}", part.label)),
            }
        }
        paragraphs
    }

    /// A retired assumption is left to the check's section, which knows what became of its target.
    fn add_retirements(&mut self, note: &Note) {
        for retired in Retired::all_in(note).filter(|it| !it.is_of_assumption()) {
            let by = life::by(retired.author.as_deref(), &retired.timestamp);
            let mut what = life::retired_thing(&retired.what);
            if retired.what.reason.is_some() {
                what += &format!(" of {:.8}", retired.what.commit);
            }
            let because = &retired.what.because;
            (self.retired).push(inline(&format!("Retired {what} {by}: {because}")));
        }
    }
}

/// Sets `option | because` with the option in bold.
fn rejected(text: &str) -> String {
    match text.split_once(" | ") {
        Some((option, because)) if !option.trim().is_empty() => {
            format!("**{}**: {}", inline(option), inline(because))
        }
        _ => inline(text),
    }
}

fn list(items: Vec<String>) -> String {
    let mut seen = BTreeSet::new();
    let distinct = items.iter().filter(|item| seen.insert(*item));
    distinct.map(|item| format!("- {item}\n")).collect()
}
