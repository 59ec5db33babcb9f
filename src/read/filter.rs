//! Chooses commits by what their notes and messages say.

use wildmatch::WildMatch;

use super::commit_reasons::CommitReasons;
use crate::code::outline::occurrences;
use crate::note::Note;
use crate::note::message::Kind;

/// Each list that is not empty must match, by any of its values, in any letter case.
/// Tasks and tags may hold the wildcards `*` and `?`.
pub struct Filter {
    pub tasks: Vec<String>,
    pub tags: Vec<String>,
    pub texts: Vec<String>,
    /// Whether a note with no reason in it is too little.
    pub needs_reason: bool,
}

impl Filter {
    pub fn admits(&self, commit: &CommitReasons) -> bool {
        let (note, parts) = (&commit.note, commit.message.parts.iter());
        let task_lines = parts.clone().filter(|part| part.kind == Kind::Task);
        let tasks = tasks(note).chain(task_lines.map(|part| &part.text));
        let texts = texts(note).chain(parts.map(|part| &part.text));
        (commit.has_reason() || !self.needs_reason)
            && matches(&self.tasks, tasks, names_task)
            && matches(&self.tags, tags(note), |tag, wanted| {
                WildMatch::new(wanted).matches(tag)
            })
            && matches(&self.texts, texts, |text, part| {
                // A phrase may be wrapped over two lines.
                text.replace('\n', " ").contains(part) || text.contains(part)
            })
    }
}

/// Only whole words count: PROJ-4 is not PROJ-42.
fn names_task(task: &str, wanted: &str) -> bool {
    let pattern = WildMatch::new(wanted);
    let mut words = task.split(|c: char| c.is_whitespace() || ",;:()[]".contains(c));
    occurrences(task.as_bytes(), wanted).next().is_some()
        || pattern.matches(task)
        || words.any(|word| !word.is_empty() && pattern.matches(word))
}

fn matches<'a>(
    wanted: &[String],
    found: impl Iterator<Item = &'a String>,
    test: impl Fn(&str, &str) -> bool,
) -> bool {
    let mut found = found.map(|text| text.to_lowercase());
    wanted.is_empty() || found.any(|text| wanted.iter().any(|one| test(&text, &one.to_lowercase())))
}

fn tasks(note: &Note) -> impl Iterator<Item = &String> {
    note.contexts.iter().flat_map(|context| &context.task)
}

fn tags(note: &Note) -> impl Iterator<Item = &String> {
    let given = note.contexts.iter().flat_map(|context| &context.tags);
    given.chain(note.regions.iter().flat_map(|region| &region.tags))
}

fn texts(note: &Note) -> impl Iterator<Item = &String> {
    let (contexts, regions) = (note.contexts.iter(), note.regions.iter());
    let said = contexts.flat_map(|context| [&context.reasoning, &context.dependencies]);
    let inferred =
        regions.flat_map(|region| [&region.intent, &region.reasoning, &region.risk_notes]);
    [&note.summary]
        .into_iter()
        .chain(tasks(note))
        .chain(tags(note))
        .chain(note.contexts.iter().flat_map(|context| &context.rejected))
        .chain(said.chain(inferred).flatten())
}
