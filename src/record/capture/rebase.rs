//! Reads the state of a rebase in progress from git's `rebase-merge` or `rebase-apply` folder.

use std::path::PathBuf;

use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::store::queue::Step;
use crate::sys::files::{self, MIB};

/// Our log of the rebase's steps. It lies in git's own state folder, so git removes it when the
/// rebase ends or is aborted.
const STEPS: &str = "ultragit-steps";

pub struct State {
    folder: PathBuf,
}

impl State {
    pub fn find(repo: &Repo) -> Option<Self> {
        ["rebase-merge", "rebase-apply"]
            .into_iter()
            .map(|name| repo.git_dir().join(name))
            .find(|folder| folder.is_dir())
            .map(|folder| Self { folder })
    }

    /// Tells whether the rebase is in the middle of a pick. Git removes the author script before
    /// each step and writes `stopped-sha` at each stop, so this is never true for a user's commit.
    pub fn is_picking(&self) -> bool {
        self.folder.ends_with("rebase-merge")
            && self.folder.join("author-script").exists()
            && self.stopped_at().is_none()
    }

    /// Returns the commit at which the rebase stopped, for an edit or a conflict.
    pub fn stopped_at(&self) -> Option<CommitId> {
        self.id("stopped-sha")
    }

    /// Returns the commit to amend at this stop: the copy to edit, or the one that a fixup goes
    /// into.
    pub fn to_amend(&self) -> Option<CommitId> {
        self.id("amend")
    }

    pub fn old_tips(&self) -> Vec<CommitId> {
        ["onto", "orig-head"]
            .into_iter()
            .filter_map(|name| self.id(name))
            .collect()
    }

    /// Returns the commit that the current step folds in, if the step is a squash or fixup.
    pub fn folding(&self, repo: &Repo) -> Option<CommitId> {
        let done = self.text("done");
        let mut words = done
            .lines()
            .rfind(|line| !line.trim().is_empty() && !line.starts_with('#'))?
            .split_whitespace();
        words
            .next()
            .filter(|verb| matches!(*verb, "f" | "fixup" | "s" | "squash"))?;
        repo.resolve(words.find(|word| !word.starts_with('-'))?)
            .ok()
    }

    /// Returns the lines that git gives to post-rewrite at the end.
    pub fn rewritten(&self) -> String {
        self.text("rewritten-list") + &self.text("rewritten")
    }

    pub fn record(&self, step: Step) -> Result<()> {
        files::append(
            &self.folder.join(STEPS),
            (serde_json::to_string(&step).unwrap_or_default() + "\n").as_bytes(),
        )
    }

    pub fn steps(&self) -> Vec<Step> {
        self.text(STEPS)
            .lines()
            .filter_map(|line| serde_json::from_str(line).ok())
            .collect()
    }

    fn id(&self, name: &str) -> Option<CommitId> {
        CommitId::parse(self.text(name).trim())
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(
            &files::read(&self.folder.join(name), 64 * MIB)
                .ok()
                .flatten()
                .unwrap_or_default(),
        )
        .into_owned()
    }
}

pub fn is_picking(repo: &Repo) -> bool {
    State::find(repo).is_some_and(|rebase| rebase.is_picking())
}
