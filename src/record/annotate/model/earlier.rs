//! The reasons already recorded on the lines that a commit changes.

use std::collections::HashSet;

use crate::git::{Change, Commit, Patch, Repo};
use crate::note::message::Message;
use crate::note::{Note, Reason, Region, Retirements};
use crate::store::config::Config;
use crate::store::index::{Index, Key};
use crate::store::notes::{Snapshot, Store};
use crate::store::retirements;

/// Only this many files are looked at, since each costs a blame.
const MAX_FILES: usize = 10;
const MAX_PER_FILE: usize = 5;

pub struct Earlier<'r> {
    repo: &'r Repo,
    commit: &'r Commit,
    notes: Option<(Snapshot<'r>, Index<'r>)>,
    blamed: usize,
    quoted: HashSet<String>,
    retirements: Retirements,
}

impl<'r> Earlier<'r> {
    /// Returns the commit's own message and reasons, without what was edited away or retired.
    pub fn own_words(&self, note: &Note) -> (String, Vec<Reason>) {
        let (mut note, whole) = (note.clone(), Message::parse(&self.commit.message));
        let mut message = whole.clone();
        (self.retirements).apply(self.commit.author_time, &mut note, &mut message);
        note.contexts.retain(|it| it.location.is_none());
        let text = match message == whole {
            true => self.commit.message.clone(),
            false => format!(
                "{}\n\n{}",
                message.subject,
                message.body().unwrap_or_default()
            ),
        };
        (text, note.contexts)
    }

    pub fn new(repo: &'r Repo, config: &'r Config, commit: &'r Commit) -> Self {
        let store = Store::new(repo, config.notes_ref());
        let notes = store
            .snapshot()
            .and_then(|notes| Index::open(repo, store, &notes).map(|index| (notes, index)))
            .ok();
        let head = repo.head().ok().flatten();
        let counts = |holder| {
            head.iter()
                .chain([&commit.id])
                .any(|tip| repo.reaches(*tip, holder))
        };
        let loaded =
            (notes.as_ref()).map(|(notes, index)| retirements::load((notes, index), counts));
        Self {
            retirements: loaded.and_then(Result::ok).unwrap_or_default(),
            repo,
            commit,
            notes,
            blamed: 0,
            quoted: HashSet::new(),
        }
    }

    /// Returns the reasons behind the changed lines and the definitions around them. The prompt
    /// works without them, so a fault gives an empty list.
    pub fn reasons(&mut self, change: &Change, patch: &Patch, regions: &[&Region]) -> Vec<String> {
        let (Some((notes, index)), Some(&parent), Some(_)) =
            (&self.notes, self.commit.parents.first(), change.old)
        else {
            return Vec::new();
        };
        let has_reasons = |commit: &_| {
            *commit != self.commit.id
                && notes
                    .get(*commit)
                    .ok()
                    .flatten()
                    .is_some_and(|note| !note.contexts.is_empty())
        };
        if self.blamed >= MAX_FILES
            || !index
                .find(Key::File(&change.old_path), 200)
                .iter()
                .any(has_reasons)
        {
            return Vec::new();
        }
        self.blamed += 1;
        let mut reasons = Vec::new();
        for run in self
            .repo
            .blame(parent, change.old_path.as_ref(), true, None)
            .unwrap_or_default()
        {
            let Ok(Some(mut note)) = notes.get(run.commit) else {
                continue;
            };
            (self.retirements).cut_note(&mut note.contexts, &mut []);
            note.contexts.retain(|it| is_about(it, regions));
            let (start, end) = (
                (run.start as usize).saturating_sub(1),
                (run.start + run.count) as usize - 1,
            );
            let is_near = patch
                .hunks
                .iter()
                .any(|hunk| hunk.old.start <= end && start <= hunk.old.end);
            let is_same = |theirs: &Region| {
                theirs.file == run.path
                    && theirs.ast_anchor.signature.is_some()
                    && regions
                        .iter()
                        .any(|ours| ours.ast_anchor.name == theirs.ast_anchor.name)
            };
            if is_near || note.regions.iter().any(is_same) {
                let news = note.contexts.iter().filter(|context| {
                    context.files.contains(&run.path) && self.quoted.insert(context.id.clone())
                });
                reasons.extend(news.map(|context| {
                    format!(
                        "In {:?}, from commit {}:\n{}",
                        change.path,
                        run.commit.short(),
                        reason_text(context)
                    )
                }));
            }
        }
        reasons.truncate(MAX_PER_FILE);
        reasons
    }
}

/// An added or squashed reason that names its definitions speaks of those alone.
fn is_about(reason: &Reason, regions: &[&Region]) -> bool {
    let added = reason.location.iter().flat_map(|it| &it.anchor);
    let mut names = added
        .chain(reason.scope.iter().flat_map(|it| &it.anchors))
        .peekable();
    names.peek().is_none() || names.any(|name| regions.iter().any(|it| it.ast_anchor.name == *name))
}

/// Formats a reason for a prompt. Its file names are left out, since some may be excluded files.
pub fn reason_text(context: &Reason) -> String {
    let tags = (!context.tags.is_empty()).then(|| context.tags.join(", "));
    let rejected = (!context.rejected.is_empty()).then(|| context.rejected.join("\n"));
    let fields = [
        ("task", &context.task),
        ("reasoning", &context.reasoning),
        ("dependencies", &context.dependencies),
        ("rejected", &rejected),
        ("tags", &tags),
    ];
    fields
        .into_iter()
        .filter_map(|(name, text)| Some(format!("{name}: {}\n", text.as_ref()?)))
        .collect()
}
