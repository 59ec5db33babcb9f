//! Asks a model for what the diff does not show, and adds its answer to a note.
//!
//! `prompt` builds the requests from `excerpt` and `earlier`. `reply` defines the answer, and
//! `ground` drops whatever in it names no real code.

mod earlier;
mod excerpt;
pub mod ground;
pub mod inferred;
mod prompt;
pub mod reply;

use super::local::Draft;
use crate::code::outline::Outline;
use crate::error::{Error, Result};
use crate::git::{Commit, CommitId, Repo};
use crate::note::{Note, Operation, short_hash, stamp};
use crate::record::provider::{Choice, Client, Fault, FaultKind, Request};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;
pub use ground::Grounding;

/// This is a cautious figure for code.
const BYTES_PER_TOKEN: usize = 3;

pub struct Model {
    client: Client,
    pub annotator: String,
}

/// A commit made ready to send.
pub struct Question {
    commit: Commit,
    /// The local note, which the reply fills in.
    note: Note,
    prompts: Vec<String>,
}

impl Question {
    /// Prepares the prompts. Returns `None` if there is nothing to send, or if the filter says no
    /// and `force` is not set.
    pub fn new(
        repo: &Repo,
        config: &Config,
        id: CommitId,
        stored: Option<Note>,
        force: bool,
    ) -> Result<Option<Self>> {
        let commit = repo.commit(id)?;
        let draft = Draft::new(repo, &commit, config, Operation::Backfill, force)?;
        let Some(Draft { mut note, .. }) = draft.filter(|draft| force || draft.deserves_model())
        else {
            return Ok(None);
        };
        if let Some(stored) = stored {
            (note.contexts, note.retracted) = (stored.contexts, stored.retracted);
        }
        let prompts = prompt::for_commit(repo, config, &commit, &note)?;
        Ok((!prompts.is_empty()).then_some(Self {
            commit,
            note,
            prompts,
        }))
    }

    pub fn requests(&self) -> usize {
        self.prompts.len()
    }

    /// Estimates the input tokens. Replies are short in comparison.
    pub fn estimated_tokens(&self) -> usize {
        let fixed = prompt::SYSTEM.len() + reply::schema().to_string().len();
        self.prompts
            .iter()
            .map(|prompt| prompt.len() + fixed)
            .sum::<usize>()
            / BYTES_PER_TOKEN
    }
}

impl Model {
    pub fn new(choice: &Choice, env: &Env) -> Result<Self> {
        Ok(Self {
            client: Client::new(choice, env)?,
            annotator: choice.annotator(),
        })
    }

    /// Asks the model, and returns the enriched note for merging into the stored one.
    pub fn enrich(
        &self,
        repo: &Repo,
        config: &Config,
        question: Question,
    ) -> std::result::Result<(Note, Grounding), Fault> {
        let Question {
            commit,
            mut note,
            prompts,
        } = question;
        let schema = reply::schema();
        // The chunks of a large commit are kept until all are in, so that a retry pays only for the
        // rest.
        let kept = |prompt: &String| {
            repo.shared_state(&format!(
                "cache/reply-{}.json",
                short_hash(&format!("{} {prompt}", self.annotator))
            ))
        };
        let mut replies = Vec::new();
        for prompt in &prompts {
            let value = match files::read_json(&kept(prompt)).ok().flatten() {
                Some(value) => value,
                None => self.client.complete(&Request {
                    system: prompt::SYSTEM,
                    user: prompt,
                    schema: &schema,
                })?,
            };
            let unfit = |error: Error| Fault {
                kind: FaultKind::Reply,
                error: error.during(&self.annotator),
            };
            let reply = reply::parse(value).map_err(unfit)?;
            if prompts.len() > 1 {
                let _ = files::write_compact_json(&kept(prompt), &reply);
            }
            replies.push(reply);
        }
        prompts
            .iter()
            .for_each(|prompt| drop(files::remove(&kept(prompt))));
        let outline = |file: &str| {
            Outline::in_tree(repo, commit.tree, file).filter(|_| !config.excludes(file))
        };
        let grounding = ground::apply(&replies, &mut note, &outline);
        note.provenance.annotator.clone_from(&self.annotator);
        note.timestamp = stamp(jiff::Timestamp::now());
        Ok((note, grounding))
    }
}
