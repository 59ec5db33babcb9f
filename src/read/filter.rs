//! Choosing notes by task, tag or text.

use wildmatch::WildMatch;

use crate::code::outline::occurrences;
use crate::note::Note;

/// Each list that is not empty must match, by any of its values, in any letter case.
/// Tasks and tags may hold the wildcards `*` and `?`.
pub struct Filter {
    pub tasks: Vec<String>,
    pub tags: Vec<String>,
    pub texts: Vec<String>,
}

impl Filter {
    pub fn admits(&self, note: &Note) -> bool {
        matches(&self.tasks, tasks(note), names_task)
            && matches(&self.tags, tags(note), |tag, wanted| {
                WildMatch::new(wanted).matches(tag)
            })
            && matches(&self.texts, texts(note), |text, part| text.contains(part))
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
        .chain(said.chain(inferred).flatten())
}
