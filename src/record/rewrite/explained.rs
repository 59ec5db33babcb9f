//! Tells whether the known sources of an unseen commit account for all of its change.
//!
//! Recovery stops there, since a further search could only find commits that resemble it.

use std::rc::Rc;

use super::counts::{Line, LineStats};
use super::fingerprint::{ChangedFile, Fingerprint};
use super::matcher::Matcher;
use crate::error::Result;
use crate::git::CommitId;
use crate::store::notes::Overlay;
use crate::store::queue::Clues;
use crate::store::rewrite_log::Link;

impl Matcher<'_> {
    /// Whether the commit has reasons, and their sources account for all of its change.
    pub fn is_explained(&self, notes: &Overlay<'_>, id: CommitId) -> bool {
        let Some(note) = notes.get(id).filter(|note| !note.contexts.is_empty()) else {
            return false;
        };
        let Ok(target) = self.fingerprint(id) else {
            return true;
        };
        let sources = note.provenance.derived_from.iter();
        let sources: Vec<_> = sources.filter_map(|id| CommitId::parse(id)).collect();
        sources.is_empty() || self.account_for(&self.fingerprints(&sources), &target)
    }

    /// Whether the commits that were last abandoned account for all of the commit's change, with
    /// or without reasons.
    pub fn is_recommit(&self, clues: &Clues, id: CommitId) -> Result<bool> {
        let Some((chain, _)) = self.sources(clues, id)?.into_iter().next() else {
            return Ok(false);
        };
        let target = self.fingerprint(id)?;
        Ok(target.texts().telling() > 0 && self.account_for(&self.fingerprints(&chain), &target))
    }

    /// Whether the link's two commits make the very same change.
    pub fn is_copy(&self, link: &Link) -> bool {
        match &self.fingerprints(&[link.source, link.target])[..] {
            [source, target] => source.is_same_change(target),
            _ => false,
        }
    }

    fn account_for(&self, sources: &[Rc<Fingerprint>], target: &Fingerprint) -> bool {
        let rest = self.novel(target, sources.iter().cloned());
        let is_new_rename =
            |file: &ChangedFile| file.is_renamed() && file.count_paths().is_within(&rest);
        // A source that only moved a line does not account for a commit that writes it.
        let lacks_writer = |(line, stats): (&Line, &LineStats)| {
            let writes = |commit: &Fingerprint| {
                commit.texts().contains(line.text, true) && !commit.moved.contains(&line.text)
            };
            stats.is_added()
                && !stats.is_weak
                && writes(target)
                && !sources.iter().any(|source| writes(source))
        };
        rest.telling().is_empty()
            && !target.files.iter().any(is_new_rename)
            && !target.lines.0.iter().any(lacks_writer)
    }
}
