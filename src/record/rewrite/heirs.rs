//! Points a reason at the files that hold the heirs of its lines.
//!
//! A match compares one source with the target, and so finds only the lines that are left. In a
//! squash, other commits may have overwritten those lines and taken the new ones to another file.
//! Readers show a reason only on the files that it names, so it has to name that file.

use super::counts::hash;
use super::matcher::Matcher;
use super::traced_reason::Match;
use crate::error::Result;
use crate::git::CommitId;
use crate::store::notes::Overlay;

impl Matcher<'_> {
    /// Corrects the files of the reasons in these matches, which are all for one target.
    pub fn name_files_of_heirs(
        &self,
        notes: &Overlay<'_>,
        target: CommitId,
        matches: &mut [Match],
    ) -> Result<()> {
        let may_have_heirs = |found: &Match| {
            !found.is_unchanged && !found.reasons.is_empty() && self.repo.has_commit(found.source)
        };
        if !matches.iter().any(may_have_heirs) {
            return Ok(());
        }
        let target = self.fingerprint(target)?;
        let sources = Vec::from_iter(matches.iter().map(|found| found.source));
        let mut own_lines = self.tracer(notes, &target, &sources);
        for found in matches.iter_mut().filter(|found| may_have_heirs(found)) {
            let written_files = self.fingerprint(found.source)?.lines.telling().files();
            // A reason that was added to some code does not speak for all lines of its commit.
            for reason in found.reasons.iter_mut().filter(|it| it.location.is_none()) {
                let own = own_lines(reason).unwrap_or_default().telling().files();
                let holding = own.iter().filter_map(|key| target.file(*key));
                let paths = Vec::from_iter(holding.map(|file| &file.change.path));
                if paths.iter().any(|path| !reason.files.contains(*path)) {
                    // A file in which the source wrote nothing telling cannot be seen to be left.
                    (reason.files).retain(|path| !written_files.contains(&hash(path)));
                    reason.files.extend(paths.into_iter().cloned());
                }
            }
        }
        Ok(())
    }
}
