//! Held reasons, which wait in `held-context/` while other work is committed. Each has its own
//! file.
//!
//! Before anyone takes or changes the pending file, [`Locked::keep_only_due`] leaves in it only the
//! reasons that are due. A file is always written before the one that it replaces is removed, so a
//! crash loses nothing.

use std::path::PathBuf;

use super::origin::{Hold, Origin, Verdict};
use super::trail::Trail;
use super::{Locked, Pending, PendingFile};
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::{ReasonInput, short_hash};
use crate::sys::files;

const FOLDER: &str = "held-context";

/// A pending or held reason, and what should become of it.
pub struct Entry {
    path: PathBuf,
    origin: Origin,
    pub input: ReasonInput,
    pub verdict: Verdict,
}

impl Entry {
    /// Returns the id by which the user attaches or drops the reason.
    pub fn id(&self) -> String {
        short_hash(&serde_json::to_string(&self.input).unwrap_or_default())
    }
}

impl Hold {
    /// Completes "The context is held: ...".
    pub fn describe(&self) -> String {
        match self {
            Self::Stashed(_) => "its work is in a stash".to_owned(),
            Self::Elsewhere(Some(branch)) => format!("it was set on the branch {branch}"),
            Self::Elsewhere(None) => "it was set on a detached HEAD".to_owned(),
            Self::InDoubt(commit) => {
                format!("it may be for {}, which ran no hook", commit.short())
            }
        }
    }

    /// Returns the command that overrules the hold.
    pub fn remedy(&self, id: &str) -> String {
        let commit = match self {
            Self::InDoubt(commit) => commit.short().to_string(),
            _ => "HEAD".to_owned(),
        };
        format!("git ultragit context attach {id} {commit}")
    }
}

impl Pending<'_> {
    fn held_files(&self) -> Vec<PathBuf> {
        files::list_json(&self.repo.worktree_state(FOLDER))
    }

    /// Tells whether any reason is pending or held.
    pub fn has_context(&self) -> bool {
        self.path.exists() || !self.held_files().is_empty()
    }

    /// Judges every waiting reason for a commit that was just made, or with `None` for the next
    /// one. It changes nothing. A held file that cannot be read stays, and is reported.
    pub fn survey(&self, commit: Option<CommitId>, warnings: &mut Vec<Error>) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut trail = None;
        for path in self.held_files().into_iter().chain([self.path.clone()]) {
            let waiting = match self.read_file(&path) {
                Ok(Some(waiting)) if !waiting.input.is_empty() => waiting,
                // Whoever goes on to use the pending file reports its faults.
                Err(error) if path != self.path => {
                    warnings.push(error.hint("read that file, then delete it"));
                    continue;
                }
                _ => continue,
            };
            if waiting.commit_token.is_some() {
                continue;
            }
            let trail = trail.get_or_insert_with(|| Trail::read(self.repo));
            let origin = waiting.origin.unwrap_or_else(|| {
                let written = super::modified(&path).unwrap_or_default();
                Origin::at(self.repo, trail, written.as_second())
            });
            entries.push(Entry {
                verdict: origin.judge(self.repo, trail, commit),
                path,
                origin,
                input: waiting.input,
            });
        }
        entries
    }
}

impl Locked<'_> {
    /// Holds the entries that are not due, and gathers the due ones in the pending file. The caller
    /// must already have delivered and forgotten the overdue ones.
    pub fn keep_only_due(&self, entries: Vec<Entry>, warnings: &mut Vec<Error>) -> Result<()> {
        let Pending { repo, path } = self.pending;
        let mut resumed = Vec::new();
        for mut entry in entries {
            match entry.verdict.clone() {
                Verdict::Held(hold) => {
                    let id = entry.id();
                    entry.origin.hold(repo, &Trail::read(repo), &hold);
                    let held = repo.worktree_state(FOLDER).join(format!("{id}.json"));
                    files::write_json(&held, &PendingFile::new(entry.input, Some(entry.origin)))?;
                    if entry.path != held {
                        files::remove(&entry.path)?;
                        warnings.push(hold_warning(&hold, &id));
                    }
                }
                Verdict::Due if entry.path != *path => resumed.push(entry),
                Verdict::Due | Verdict::Overdue(_) => {}
            }
        }
        for entry in resumed {
            let later = self.read(warnings).unwrap_or_default();
            // The reason stays held while a running commit uses the file, or if the two together
            // would be too long.
            if later.commit_token.is_none()
                && let Ok(reason) = joined(entry.input, later.input).checked()
            {
                self.write(&PendingFile::new(
                    reason,
                    later.origin.or(Some(entry.origin)),
                ))?;
                files::remove(&entry.path)?;
            }
        }
        Ok(())
    }

    /// Removes a reason that has reached a job, or that the user no longer wants.
    pub fn forget(&self, entry: &Entry) -> Result<()> {
        files::remove(&entry.path).map(drop)
    }
}

fn hold_warning(hold: &Hold, id: &str) -> Error {
    Error::new(format!(
        "the pending context is held for its own work: {}",
        hold.describe()
    ))
    .hint(format!("to overrule that, run: {}", hold.remedy(id)))
}

/// Joins two reasons that were set separately and are due for one commit. Neither replaces anything
/// of the other.
pub fn joined(earlier: ReasonInput, later: ReasonInput) -> ReasonInput {
    let both = |first: Option<String>, second: Option<String>, gap: &str| match (first, second) {
        (Some(first), Some(second)) if first != second => Some(first + gap + &second),
        (first, second) => first.or(second),
    };
    ReasonInput {
        task: both(earlier.task, later.task, ", "),
        reasoning: both(earlier.reasoning, later.reasoning, "\n\n"),
        dependencies: both(earlier.dependencies, later.dependencies, "\n"),
        tags: [earlier.tags, later.tags].concat(),
        rejected: [earlier.rejected, later.rejected].concat(),
        author: later.author.or(earlier.author),
        acknowledged: [earlier.acknowledged, later.acknowledged].concat(),
        timestamp: later.timestamp.or(earlier.timestamp),
    }
}
