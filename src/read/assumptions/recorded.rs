//! An assumption as its commit records it, whether in the note or in the message.

use serde::{Deserialize, Serialize};

use crate::code::regions;
use crate::git::{Commit, CommitId};
use crate::note::message::{Kind, Message};
use crate::note::{Assumption, Note, Reason, Region, Source};

const MAX_REASON_CHARS: usize = 300;

#[derive(Default, Serialize, Deserialize)]
pub struct CommitRecord {
    pub assumptions: Vec<Recorded>,
    /// Ids, or the starts of ids.
    pub acknowledged: Vec<String>,
}

/// An assumption as its commit records it. A sentence with two targets is two of these.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Recorded {
    pub id: String,
    /// The id that it has in a clone without the note, if the message says it too.
    pub message_id: Option<String>,
    pub commit: CommitId,
    pub summary: String,
    pub author: String,
    pub reason: Option<String>,
    pub sentence: String,
    pub source: Source,
    pub origin: Origin,
    /// The file and the anchor that the sentence names in its commit, if any.
    pub target: Option<(String, Option<String>)>,
    /// The code that relies on it. A commit that wrote no code has none.
    pub regions: Vec<WrittenRegion>,
    /// Whether a rewrite has copied it from the commit that it was written for.
    pub is_rewritten: bool,
    /// The target's digest when the note was first written, if a rewrite has copied it since.
    pub first_digest: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Origin {
    /// A note's context, by its id, and the commit that this was first written for.
    Reason {
        id: String,
        commit: Option<CommitId>,
        /// For each current version of the reason that makes it, the ids that can retire that.
        makers: Vec<Vec<String>>,
    },
    Model,
    /// The part is given where the message has records, which a later commit can end.
    Message {
        part_of_record: Option<String>,
    },
}

/// A region of a note, without what was said about it.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct WrittenRegion {
    pub file: String,
    /// `None` for lines outside any definition.
    pub name: Option<String>,
    pub lines: (u32, u32),
    /// Whether it is the code that a reason was added to, which the commit need not have written.
    pub is_added: bool,
}

impl WrittenRegion {
    pub fn of(region: &Region) -> Self {
        let anchor = &region.ast_anchor;
        let is_definition = ![regions::FILE, regions::HUNK].contains(&anchor.kind.as_str());
        Self {
            file: region.file.clone(),
            name: is_definition.then(|| anchor.name.clone()),
            lines: (region.lines.start, region.lines.end),
            is_added: false,
        }
    }
}

impl Recorded {
    /// An assumption with the words of the commit's message, and no regions yet.
    pub fn new(commit: &Commit, message: &Message, assumption: &Assumption) -> Self {
        let part = |kind| message.parts.iter().find(|part| part.kind == kind);
        let why = part(Kind::Why).or_else(|| part(Kind::Prose));
        let target = (assumption.file.clone(), assumption.anchor.clone());
        Self {
            id: assumption.id(),
            message_id: None,
            commit: commit.id,
            summary: message.subject.clone(),
            author: commit.author_name.clone(),
            reason: why.map(|part| excerpt(&part.text)),
            sentence: assumption.nature.clone(),
            source: Source::Inferred,
            origin: Origin::Model,
            target: (!assumption.file.is_empty()).then_some(target),
            regions: Vec::new(),
            is_rewritten: false,
            first_digest: None,
        }
    }

    /// Puts the words of the note, and of the reasons that make the assumption, over the message's.
    pub fn take_words(&mut self, note: &Note, makers: &[&Reason]) {
        if !note.title().is_empty() {
            self.summary = note.title().to_owned();
        }
        if let Some(reason) = makers.first() {
            if let Some(author) = &reason.author {
                self.author.clone_from(author);
            }
            self.source = Source::Author;
            self.origin = Origin::Reason {
                id: reason.id.clone(),
                commit: CommitId::parse(&reason.origin),
                makers: (makers.iter())
                    .map(|it| it.versions().cloned().collect())
                    .collect(),
            };
            self.reason = (reason.reasoning.as_deref().map(excerpt)).or(self.reason.take());
        }
    }
}

/// The start of a reason, on one line.
fn excerpt(text: &str) -> String {
    let paragraph = text.trim().split("\n\n").next().unwrap_or_default();
    let line = Vec::from_iter(paragraph.split_whitespace()).join(" ");
    match line.char_indices().nth(MAX_REASON_CHARS) {
        Some((end, _)) => format!("{}...", line.get(..end).unwrap_or_default()),
        None => line,
    }
}
