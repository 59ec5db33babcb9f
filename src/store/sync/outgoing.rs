//! Publishing notes. The pushed commit is built on the remote's own, never on
//! our notes commit, which holds private notes.

use std::collections::BTreeMap;

use super::incoming::{RemoteView, record_pushed};
use super::{Sync, remotes};
use crate::error::Result;
use crate::git::{CommitId, Identity, Remote, Repo};
use crate::note::Note;
use crate::store::config::Config;
use crate::store::notes::{Snapshot, Store};

impl Sync<'_> {
    pub(super) fn publish(&mut self, remote: &Remote<'_>, view: &RemoteView) -> Result<()> {
        let (repo, name) = (self.repo, self.config.notes_ref());
        let store = Store::new(repo, name);
        let (ours, theirs) = (store.snapshot()?, store.at(view.notes)?);
        let (public, private) = differing(repo, &ours, &theirs, &view.tips)?;
        self.outcome.private = private;
        let (mut blobs, mut warnings) = (BTreeMap::new(), Vec::new());
        for commit in public {
            match to_publish(&ours, &theirs, commit)
                .and_then(|note| note.map(|note| note.to_bytes()).transpose())
            {
                Ok(Some(bytes)) => _ = blobs.insert(commit, Some(repo.write_blob(&bytes)?)),
                Ok(None) => {}
                Err(error) => warnings.push(error.during("a note is not published")),
            }
        }
        if !blobs.is_empty() {
            // A server may check who a commit is by.
            let author = Identity::of_user(repo, self.env).unwrap_or_else(Identity::ultragit);
            let commit = theirs.extended(&blobs, &author)?;
            remote.push(commit, name)?;
            store.record_loose_objects(commit, blobs.len());
            let synced = remotes::synced_ref(remote, self.config);
            record_pushed(repo, self.config, synced, commit, ours.tip())?;
        }
        self.outcome.published = blobs.len();
        self.outcome.warnings.extend(warnings);
        Ok(())
    }
}

/// Brings the folders that publishing will compare into libgit2's cache. The remote most likely
/// still has the notes that it had last time.
pub(super) fn read_ahead(repo: &Repo, config: &Config, remote: &Remote<'_>) -> Result<()> {
    if let Some(tip) = repo.read_ref(&remotes::synced_ref(remote, config))? {
        let store = Store::new(repo, config.notes_ref());
        store.snapshot()?.differences(&store.at(Some(tip))?)?;
    }
    Ok(())
}

/// Compares our notes with theirs. Returns the commits whose differing notes may be published, and
/// the number that may not.
pub fn differing(
    repo: &Repo,
    ours: &Snapshot<'_>,
    theirs: &Snapshot<'_>,
    tips: &[CommitId],
) -> Result<(Vec<CommitId>, usize)> {
    let mut commits = ours.differences(theirs)?;
    commits.retain(|commit| ours.has(*commit).unwrap_or(false));
    let total = commits.len();
    // A note that is public stays up to date, even once its branch is deleted: a retraction must reach it.
    let (mut public, mut others): (Vec<_>, Vec<_>) = commits
        .into_iter()
        .partition(|commit| theirs.has(*commit).unwrap_or(false));
    others.retain(|commit| repo.has_commit(*commit));
    if !others.is_empty() {
        let tips: Vec<CommitId> = tips
            .iter()
            .copied()
            .filter(|tip| repo.has_commit(*tip))
            .collect();
        let private = repo.unreached(&others, &tips)?;
        public.extend(
            others
                .into_iter()
                .filter(|commit| !private.contains(commit)),
        );
    }
    let private = total - public.len();
    Ok((public, private))
}

/// Returns the two notes merged, or `None` if theirs already has everything.
pub fn to_publish(
    ours: &Snapshot<'_>,
    theirs: &Snapshot<'_>,
    commit: CommitId,
) -> Result<Option<Note>> {
    let Some(note) = ours.get(commit)? else {
        return Ok(None);
    };
    let old = theirs.fetched(commit)?;
    let new = old.iter().cloned().fold(note, Note::merge);
    Ok((old.as_ref() != Some(&new)).then_some(new))
}

/// Tells whether any remote is known to have had this context on one of these commits.
pub fn was_published(repo: &Repo, config: &Config, commits: &[CommitId], id: &str) -> Result<bool> {
    let store = Store::new(repo, config.notes_ref());
    let holds = |notes: Snapshot<'_>| {
        commits
            .iter()
            .filter_map(|commit| notes.get(*commit).ok()?)
            .any(|note| note.contexts.iter().any(|context| context.id == id))
    };
    Ok(repo
        .tips(remotes::PREFIX)?
        .into_iter()
        .filter_map(|tip| store.at(Some(tip)).ok())
        .any(holds))
}
