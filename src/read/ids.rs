//! Finds what an id names. Any prefix will do that only one id has.

use std::collections::BTreeMap;

use super::assumptions::AssumptionState;
use super::view::View;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::Reason;
use crate::store::index::{Index, Key};

/// The length of a whole id.
const ID_DIGITS: usize = 12;
const MAX_CHOICES_LISTED: usize = 8;

/// The kinds of id that a command takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum IdKind {
    Context,
    Assumption,
    Commit,
}

#[derive(Debug, Clone)]
pub enum Named {
    /// A context, with the commits whose notes hold it.
    Context(Box<Reason>, Vec<CommitId>),
    /// The id of a context that was erased.
    Retracted(String),
    Assumption(String),
    Commit(CommitId),
}

impl AssumptionState {
    pub fn id(&self) -> &str {
        match self {
            Self::Unchanged(it) | Self::Changed(it) => &it.id,
            Self::WatchingNothing(it) => &it.id,
        }
    }

    /// Returns the commit that recorded it, and its sentence.
    pub fn said(&self) -> (CommitId, &str) {
        match self {
            Self::Unchanged(it) | Self::Changed(it) => (it.commit, &it.nature),
            Self::WatchingNothing(it) => (it.commit, &it.nature),
        }
    }
}

impl View<'_> {
    /// Returns the one thing of these kinds that the user means.
    pub fn find_id(&self, typed: &str, kinds: &[IdKind]) -> Result<Named> {
        let prefix = typed.trim().to_lowercase();
        let is_hex = !prefix.is_empty() && prefix.bytes().all(|byte| byte.is_ascii_hexdigit());
        let mut found = BTreeMap::new();
        if is_hex && kinds.contains(&IdKind::Context) {
            found = self.contexts_with(&prefix)?;
        }
        let is_settled = |found: &BTreeMap<String, Named>| found.contains_key(&prefix);
        if is_hex && kinds.contains(&IdKind::Assumption) && !is_settled(&found) {
            let ids = self.assumption_ids(&prefix)?.into_iter();
            found.extend(ids.map(|id| (id.clone(), Named::Assumption(id))));
        }
        if kinds.contains(&IdKind::Commit)
            && !is_settled(&found)
            && let Ok(commit) = self.repo.resolve(typed)
        {
            found.insert(commit.to_string(), Named::Commit(commit));
        }
        if found.len() > 1 {
            let error = Error::new(format!("{} ids start with '{prefix}'", found.len()));
            let choices = found.iter().take(MAX_CHOICES_LISTED);
            return Err(choices.fold(error, |error, (id, it)| error.hint(describe(id, it))));
        }
        found
            .into_values()
            .next()
            .ok_or_else(|| unknown(typed, kinds))
    }

    fn contexts_with(&self, prefix: &str) -> Result<BTreeMap<String, Named>> {
        let notes = self.notes()?;
        let index = Index::open(self.repo, self.store(), &notes)?;
        let keys = match prefix.len() {
            ID_DIGITS => [Key::Reason(prefix), Key::Retracted(prefix)],
            _ => [Key::AnyReason, Key::AnyRetraction],
        };
        let mut found = BTreeMap::new();
        for commit in keys.iter().flat_map(|key| index.find(*key, usize::MAX)) {
            let note = notes.get(commit).map_err(|error| self.warn(error));
            let Some(note) = note.ok().flatten() else {
                continue;
            };
            for id in note
                .retracted
                .into_iter()
                .filter(|id| id.starts_with(prefix))
            {
                found.entry(id.clone()).or_insert(Named::Retracted(id));
            }
            for context in note
                .contexts
                .into_iter()
                .filter(|it| it.id.starts_with(prefix))
            {
                match found.get_mut(&context.id) {
                    Some(Named::Context(_, holders)) if holders.contains(&commit) => {}
                    Some(Named::Context(_, holders)) => holders.push(commit),
                    _ => {
                        let id = context.id.clone();
                        found.insert(id, Named::Context(Box::new(context), vec![commit]));
                    }
                }
            }
        }
        Ok(found)
    }
}

fn describe(id: &str, named: &Named) -> String {
    /// Enough to tell two reasons apart.
    const MAX_CHARS: usize = 50;
    let what = match named {
        Named::Context(context, _) if context.retires.is_some() => "a retirement".to_owned(),
        Named::Context(context, _) => {
            let texts = [&context.reasoning, &context.dependencies, &context.task];
            let text = texts.into_iter().flatten().chain(&context.rejected).next();
            let line = text
                .and_then(|text| text.lines().next())
                .unwrap_or_default();
            format!("a reason: {line:.MAX_CHARS$}")
        }
        Named::Retracted(_) => "a retracted reason".to_owned(),
        Named::Assumption(_) => "an assumption".to_owned(),
        Named::Commit(_) => "a commit".to_owned(),
    };
    format!("{id} is {what}")
}

fn unknown(typed: &str, kinds: &[IdKind]) -> Error {
    const SHOW: &str = "git ultragit show REV prints the ids";
    match kinds {
        [IdKind::Context] => Error::new(format!("no note holds a context '{typed}'")).hint(SHOW),
        _ => Error::new(format!(
            "'{typed}' is no reason, assumption in force or commit"
        ))
        .hint(SHOW),
    }
}
