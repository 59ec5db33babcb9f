//! Leaves of a commit's note and message only what still holds.
//!
//! A retirement lies in the note of the commit that was checked out when it was made, so it counts
//! in the histories that have that commit. A reader gathers those, and applies them to all that it
//! is about to show or check.

use serde::Serialize;

use super::format::{Note, Reason, Region};
use super::ids::short_hash;
use super::life::Retirement;
use super::message::{Kind, Message, Part};

/// A retirement, with who made it and where it lies.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Retired {
    /// The id of the context that holds it.
    pub id: String,
    /// The commit whose note holds that context.
    pub recorded_on: String,
    pub author: Option<String>,
    pub timestamp: String,
    #[serde(flatten)]
    pub what: Retirement,
}

/// What identifies the commit that a message is of, also after a rewrite.
#[derive(Debug, Clone, Copy)]
pub struct Speaker<'a> {
    pub commit: &'a str,
    pub author_time: i64,
}

/// The retirements of one history.
#[derive(Debug, Clone, Default)]
pub struct Retirements(pub Vec<Retired>);

impl Retired {
    pub fn all_in(note: &Note) -> impl Iterator<Item = Self> {
        note.contexts.iter().filter_map(|context| {
            Some(Self {
                what: (**context.retires.as_ref()?).clone(),
                id: context.id.clone(),
                recorded_on: note.commit.clone(),
                author: context.author.clone(),
                timestamp: context.timestamp.clone(),
            })
        })
    }

    pub fn ends_reason(&self, reason: &Reason) -> bool {
        (reason.versions()).any(|id| Some(id) == self.what.reason.as_ref())
    }

    /// Tells whether it ends assumptions, and leaves the rest of their reason or message.
    pub fn is_of_assumption(&self) -> bool {
        self.what.reason.is_none() && self.what.parts.is_empty()
    }

    /// Returns the sentences that it takes out of a reason, or out of a message for `None`.
    fn sentences(&self, reason: Option<&Reason>) -> impl Iterator<Item = &str> {
        let ended = self.what.assumptions.iter();
        let own = ended.filter(move |ended| match reason {
            Some(reason) => (reason.versions()).any(|id| Some(id) == ended.context.as_ref()),
            // A trailer may repeat the sentence of a note.
            None => true,
        });
        let own = own.filter(|_| self.is_of_assumption());
        // Sentences about one target were joined into one assumption.
        own.flat_map(|ended| ended.nature.split("; "))
            .flat_map(|part| part.split_inclusive(". "))
            .map(str::trim)
    }

    /// A rewrite keeps a commit's author date. A squash does not, but then it holds both the
    /// message and the retirement.
    fn is_about(&self, speaker: Speaker<'_>) -> bool {
        self.what.written == speaker.author_time || self.recorded_on == speaker.commit
    }

    /// Takes what it ends out of the message, and tells whether there was anything.
    fn cut_message(&self, speaker: Speaker<'_>, message: &mut Message) -> bool {
        if !self.is_about(speaker) {
            return false;
        }
        let before = message.parts.clone();
        (message.parts).retain(|part| !self.what.parts.contains(&part_hash(part)));
        for sentence in self.sentences(None) {
            let assumptions = message.parts.iter_mut();
            for part in assumptions.filter(|part| part.kind == Kind::Assumption) {
                let bare = sentence.strip_prefix("Assumes ").unwrap_or(sentence);
                part.text = without_sentence(&without_sentence(&part.text, sentence), bare);
            }
        }
        message.parts.retain(|part| !part.text.is_empty());
        message.parts != before
    }
}

impl Retirements {
    /// Leaves only what holds, and says it once. This is what the check and a model get to see.
    pub fn apply(&self, author_time: i64, note: &mut Note, message: &mut Message) {
        let commit = note.commit.as_str();
        let speaker = Speaker {
            commit,
            author_time,
        };
        message.drop_repeats(&note.contexts);
        self.cut_message(speaker, message);
        self.cut_note(&mut note.contexts, &mut note.regions);
    }

    /// Returns the retirements that bear on a commit's contexts, regions or message.
    pub fn of(
        &self,
        speaker: Speaker<'_>,
        (contexts, regions): (&[Reason], &[Region]),
        message: &Message,
    ) -> Vec<Retired> {
        let bears = |retired: &&Retired| {
            let mut assumptions = regions.iter().flat_map(|it| &it.semantic_dependencies);
            let ended = &retired.what.assumptions;
            (contexts.iter())
                .any(|it| retired.ends_reason(it) || retired.sentences(Some(it)).next().is_some())
                || retired.is_about(speaker) && retired.cut_message(speaker, &mut message.clone())
                || retired.is_of_assumption()
                    && assumptions.any(|it| ended.iter().any(|ended| ended.id == it.id()))
        };
        self.0.iter().filter(bears).cloned().collect()
    }

    pub fn cut_message(&self, speaker: Speaker<'_>, message: &mut Message) {
        for retired in &self.0 {
            retired.cut_message(speaker, message);
        }
    }

    /// Leaves the current versions of the reasons that hold, and the assumptions that those make.
    pub fn cut_note(&self, contexts: &mut Vec<Reason>, regions: &mut [Region]) {
        let is_plain = |it: &Reason| it.retires.is_none() && it.replaces.is_empty();
        if self.0.is_empty() && contexts.iter().all(is_plain) {
            return;
        }
        let all = std::mem::take(contexts);
        let current = || all.iter().filter(|it| it.is_current_among(&all));
        let holds = |reason: &&Reason| !self.0.iter().any(|it| it.ends_reason(reason));
        contexts.extend(current().filter(holds).cloned());
        let is_any_retired = contexts.len() < current().count();
        let ended = self.0.iter().filter(|retired| retired.is_of_assumption());
        let ended: Vec<_> = ended.flat_map(|it| &it.what.assumptions).collect();

        for region in regions {
            region.semantic_dependencies.retain(|assumption| {
                let has_author = all
                    .iter()
                    .any(|it| Some(&it.id) == assumption.context.as_ref());
                (!has_author || contexts.iter().any(|reason| reason.makes(assumption)))
                    && !ended.iter().any(|ended| ended.id == assumption.id())
            });
            // A model's account repeats the reasons that it was given.
            if is_any_retired && contexts.is_empty() {
                (region.intent, region.reasoning, region.risk_notes) = (None, None, None);
                region.constraints.clear();
            }
        }
        for reason in contexts.iter_mut() {
            let sentences = self.0.iter().flat_map(|it| it.sentences(Some(reason)));
            let sentences: Vec<String> = sentences.map(str::to_owned).collect();
            for sentence in sentences {
                let text = reason.dependencies.take();
                let text = text.map(|text| without_sentence(&text, &sentence));
                reason.dependencies = text.filter(|text| !text.is_empty());
            }
        }
        // A reason that only made one assumption has nothing left to say.
        contexts.retain(|reason| reason.has_text() || all.contains(reason));
    }
}

/// Returns the hash by which a retirement names a paragraph of a message.
pub fn part_hash(part: &Part) -> String {
    short_hash(&Vec::from_iter(part.text.split_whitespace()).join(" "))
}

/// Takes a whole sentence out of a text, along with a line that it leaves without words.
fn without_sentence(text: &str, sentence: &str) -> String {
    let starts_after = |head: &str| {
        let head = head.trim_end_matches(['-', '*', ' ']);
        head.is_empty() || head.ends_with(['.', ';'])
    };
    let ends_before = |tail: &str| {
        let is_closed = sentence.ends_with('.') && tail.starts_with(' ');
        tail.trim().is_empty() || tail.starts_with("; ") || is_closed
    };
    let cut = |line: &str| {
        let splits = line.match_indices(sentence);
        let mut splits = splits.map(|(at, _)| (&line[..at], &line[at + sentence.len()..]));
        let Some((head, tail)) =
            splits.find(|(head, tail)| starts_after(head) && ends_before(tail))
        else {
            return Some(line.to_owned());
        };
        let rest = format!("{head}{}", tail.trim_start_matches([';', ' ']));
        let rest = rest.trim_end_matches([';', ' ']);
        rest.contains(char::is_alphanumeric)
            .then(|| rest.to_owned())
    };
    Vec::from_iter(text.lines().filter_map(cut)).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_sentence_is_taken_out() {
        assert_eq!(without_sentence("a is 3. b is 4", "a is 3."), "b is 4");
        assert_eq!(without_sentence("a is 3; b is 4", "b is 4"), "a is 3");
        assert_eq!(without_sentence("- a is 3\n- b", "a is 3"), "- b");
        assert_eq!(without_sentence("a is 30", "a is 3"), "a is 30");
        assert_eq!(without_sentence("not a is 3", "a is 3"), "not a is 3");
    }
}
