//! One commit's note and message together.

use jiff::Timestamp;
use serde::{Serialize, Serializer};

use super::pull_request::PullRequest;
use super::records::Records;
use crate::error::Result;
use crate::git::Commit;
use crate::note::message::Message;
use crate::note::{Note, Retired, Retirements, Speaker, stamp};

pub struct CommitReasons {
    /// The stored note, or else one that holds only the commit's subject.
    pub note: Note,
    pub has_note: bool,
    pub author: String,
    /// The day on which it was written.
    pub date: String,
    pub message: Message,
    /// Whether a record in the message was superseded or replaced, or has expired.
    pub is_retired: bool,
    pub pull_request: Option<PullRequest>,
    /// The retirements of its reasons, its assumptions or its message.
    pub retirements: Vec<Retired>,
    author_time: i64,
}

impl CommitReasons {
    /// `None` for a commit with neither a note nor a reason in its message.
    pub fn new(
        commit: &Commit,
        note: Option<Note>,
        (records, retirements): (&Records<'_>, &Retirements),
    ) -> Result<Option<Self>> {
        let mut message = Message::parse(&commit.message);
        let (contexts, regions) = match &note {
            Some(note) => (&note.contexts[..], &note.regions[..]),
            None => Default::default(),
        };
        message.drop_repeats(contexts);
        let speaker = Speaker {
            commit: &commit.id.to_string(),
            author_time: commit.author_time,
        };
        let retirements = retirements.of(speaker, (contexts, regions), &message);
        if note.is_none() && !message.is_reason() {
            return Ok(None);
        }
        let time = Timestamp::from_second(commit.author_time).unwrap_or_default();
        Ok(Some(Self {
            has_note: note.is_some(),
            note: note.unwrap_or_else(|| Note {
                summary: message.subject.clone(),
                timestamp: stamp(time),
                ..Note::empty(commit.id)
            }),
            author: commit.author_name.clone(),
            date: time.strftime("%F").to_string(),
            is_retired: !message.records.is_empty()
                && records.drop_retired(commit.id, &mut message.clone())?,
            message,
            pull_request: None,
            retirements,
            author_time: commit.author_time,
        }))
    }

    /// Whether someone said why, in the note or in the message.
    pub fn has_reason(&self) -> bool {
        self.note.reasons().next().is_some() || self.message.is_reason()
    }

    /// Returns the note and the message with only what still holds.
    pub fn in_force(&self) -> (Note, Message) {
        let (mut note, mut message) = (self.note.clone(), self.message.clone());
        Retirements(self.retirements.clone()).apply(self.author_time, &mut note, &mut message);
        (note, message)
    }
}

/// The note as it is stored. Where the message gives a reason or something is retired, a few fields
/// are added for that.
impl Serialize for CommitReasons {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithMessage<'a> {
            #[serde(flatten)]
            note: &'a Note,
            has_note: bool,
            author: &'a str,
            message: Option<String>,
            retired: bool,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            retirements: &'a [Retired],
            #[serde(skip_serializing_if = "Option::is_none")]
            pull_request: &'a Option<PullRequest>,
        }
        if !self.message.is_reason() && self.retirements.is_empty() {
            return self.note.serialize(serializer);
        }
        let whole = WithMessage {
            note: &self.note,
            has_note: self.has_note,
            author: &self.author,
            message: self.message.body(),
            retired: self.is_retired || self.retirements.iter().any(|it| !it.what.parts.is_empty()),
            retirements: &self.retirements,
            pull_request: &self.pull_request,
        };
        whole.serialize(serializer)
    }
}
