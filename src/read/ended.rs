//! Lists the assumptions that a branch ended: retired, retracted or edited away.
//!
//! Such an assumption gives no finding, so a reviewer would otherwise never hear of it. It is listed
//! when the branch holds its retirement. It is also listed, wherever the ending was recorded, for
//! the branch that first changes its target.

use std::collections::{BTreeSet, HashSet};

use jiff::Timestamp;
use serde::Serialize;

use super::reader::Reader;
use super::source::working_text;
use super::view::View;
use crate::code::outline::Outline;
use crate::error::Result;
use crate::git::CommitId;
use crate::note::{EndedAssumption, Note, Retired};
use crate::store::index::Key;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Retired,
    Retracted,
    Edited,
}

/// An assumption that no longer counts.
#[derive(Debug, Clone, Serialize)]
pub struct Ended {
    pub id: String,
    pub how: Ending,
    /// Who ended it.
    pub author: Option<String>,
    pub timestamp: String,
    pub because: Option<String>,
    /// The sentence; `None` once it is retracted.
    pub nature: Option<String>,
    /// The target. Its file is empty for a sentence that watched nothing.
    pub file: String,
    pub anchor: Option<String>,
    /// Whether the branch also changes the target.
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The digest of the target on the base branch when it ended.
    #[serde(skip)]
    tokens: Option<String>,
}

impl View<'_> {
    /// Returns what was ended between `base` and `tip`, or the working tree if `with_work`.
    pub fn ended_assumptions(
        &self,
        base: Option<CommitId>,
        tip: CommitId,
        with_work: bool,
    ) -> Result<Vec<Ended>> {
        let (repo, reader) = (self.repo, Reader::new(self, tip)?);
        let index = reader.index()?;
        let keys = [Key::AnyRetirement, Key::AnyRetraction, Key::AnyEdit].into_iter();
        let commits = BTreeSet::from_iter(keys.flat_map(|key| index.find(key, usize::MAX)));
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let own = repo.walk(&[tip], base.as_slice(), usize::MAX)?;
        let own: HashSet<CommitId> = own.into_iter().collect();
        let (base, tip) = (
            base.map(|it| repo.commit(it)).transpose()?,
            repo.commit(tip)?,
        );
        let top = repo.work_tree().filter(|_| with_work);
        let now = |path: &str| match top {
            Some(top) => Some(Outline::new(path, working_text(&top.join(path)).ok()??)),
            None => Outline::in_tree(repo, tip.tree, path),
        };

        let mut all: Vec<Ended> = Vec::new();
        for commit in commits {
            let note = reader.note_in_history(commit);
            for mut ended in note.iter().flat_map(endings_in) {
                let old =
                    (base.as_ref()).and_then(|it| Outline::in_tree(repo, it.tree, &ended.file));
                let digest = old.and_then(|old| ended.compare(&old, now));
                let time = ended.timestamp.parse::<Timestamp>().unwrap_or_default();
                let is_recent = (base.as_ref()).is_some_and(|it| time.as_second() > it.commit_time);
                let is_first_change = ended.changed && (is_recent || digest == ended.tokens);
                let is_own = ended.how == Ending::Retired && own.contains(&commit);
                if (is_own || is_first_change) && !all.iter().any(|it| it.is_same(&ended)) {
                    all.push(ended);
                }
            }
        }
        all.sort_by(|a, b| (!a.changed, &a.file, &a.id).cmp(&(!b.changed, &b.file, &b.id)));
        Ok(all)
    }
}

impl Ended {
    /// Records how the target differs now, and returns its digest in `old`.
    fn compare(&mut self, old: &Outline, now: impl Fn(&str) -> Option<Outline>) -> Option<String> {
        let anchor = self.anchor.as_deref();
        let (digest, new) = (old.watch(anchor)?.digest, now(&self.file));
        let watched = new.as_ref().and_then(|new| new.watch(anchor));
        self.changed = watched.is_none_or(|watched| watched.digest != digest);
        if let Some(difference) = new.and_then(|new| old.difference(anchor, &new, anchor)) {
            (self.before, self.after) = (Some(difference.before), Some(difference.after));
        }
        Some(digest)
    }

    fn is_same(&self, other: &Self) -> bool {
        (&self.id, &self.author, &self.because) == (&other.id, &other.author, &other.because)
    }
}

fn endings_in(note: &Note) -> Vec<Ended> {
    let ended = |how, it: &EndedAssumption, author: &Option<String>, timestamp: &String| {
        let in_note = note.assumptions().find(|own| own.id() == it.id);
        let nature = in_note.map_or(&it.nature, |own| &own.nature);
        Ended {
            id: it.id.clone(),
            how,
            author: author.clone(),
            timestamp: timestamp.clone(),
            because: None,
            nature: Some(nature.clone()).filter(|text| !text.is_empty()),
            file: it.file.clone(),
            anchor: it.anchor.clone(),
            changed: false,
            before: None,
            after: None,
            tokens: it.tokens.clone(),
        }
    };
    let mut all = Vec::new();
    for retired in Retired::all_in(note) {
        all.extend(retired.what.assumptions.iter().map(|it| Ended {
            because: Some(retired.what.because.clone()),
            ..ended(Ending::Retired, it, &retired.author, &retired.timestamp)
        }));
    }
    for by in note.retractions() {
        let erased = by.assumptions.iter();
        all.extend(erased.map(|it| ended(Ending::Retracted, it, &by.author, &by.timestamp)));
    }
    for edit in &note.contexts {
        let dropped = edit.dropped.iter();
        all.extend(dropped.map(|it| ended(Ending::Edited, it, &edit.author, &edit.timestamp)));
    }
    all
}
