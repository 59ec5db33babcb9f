//! The contents of a job file. It holds everything that the hook saw, since the worker may run much
//! later.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::git::{CommitId, Move};
use crate::note::{Operation, ReasonInput};
use crate::store::config::Config;
use crate::store::rewrite_log::Link;
use crate::sys::files;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    version: u32,
    /// The settings that the commit was made under, `git -c` included.
    pub config: Config,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
#[allow(clippy::large_enum_variant, reason = "nearly every job is a commit")]
pub enum Event {
    Commit {
        commit: CommitId,
        #[serde(rename = "words")]
        reason: Option<ReasonInput>,
        #[serde(default)]
        clues: Clues,
    },
    Amend {
        links: Vec<Link>,
    },
    Rebase(Rebase),
    /// A remote added to these commits' notes.
    Arrived {
        commits: Vec<CommitId>,
    },
}

/// Where a new commit's change may have come from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Clues {
    pub links: Vec<Link>,
    /// The commits that `merge --squash` named. That merge may have been abandoned since.
    pub squashed: Vec<CommitId>,
    /// Whether a merge or pick left its message: a conflict, or `cherry-pick -n`.
    pub after_merge: bool,
    /// The branch tips at that time, since the picked one may move before the worker runs.
    pub branches: Vec<CommitId>,
    /// Resets and amends of `HEAD`, as from and to, newest first.
    pub abandoned: Vec<(CommitId, CommitId)>,
}

/// A finished rebase. Git's pairs can mislead, so they come with what its steps showed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Rebase {
    pub pairs: Vec<(CommitId, CommitId)>,
    /// The new base and the old tip: what they reach was not made by this rebase.
    pub old_tips: Vec<CommitId>,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Step {
    /// The rebase amended a commit: to fold `source` in, or else to reword it.
    Amended {
        old: CommitId,
        new: CommitId,
        source: Option<CommitId>,
    },
    /// The user committed at a stop for this commit, whose copy is then known from there.
    Stopped { at: Option<CommitId> },
}

impl Clues {
    /// The source of a change is looked for among this many reflog entries.
    pub const MAX_MOVES: usize = 200;

    /// Tells whether `HEAD` went to a commit that was there already.
    pub fn only_moves(step: &Move) -> bool {
        let (action, detail) = step.message.split_once(": ").unwrap_or_default();
        step.is_one_of(&[
            "checkout", "reset", "(start)", "(reset)", "(finish)", "(abort)",
        ]) || !action.starts_with("commit") && detail.eq_ignore_ascii_case("fast-forward")
    }

    /// Tells whether a rebase may have folded one commit into another. After a conflict, a fold
    /// reads like a pick.
    pub fn may_fold(step: &Move) -> bool {
        step.is_one_of(&["(fixup)", "(squash)", "(continue)"])
    }

    /// Returns what the reflog says about the making of `commit`.
    pub fn from_reflog(moves: &[Move], commit: CommitId) -> Self {
        let is_amend = |step: &Move| step.message.starts_with("commit (amend)");
        // Under GIT_REFLOG_ACTION a reset reads "ACTION: updating HEAD"; update-ref may leave no message.
        let is_reset = |step: &Move| {
            step.message.starts_with("reset:")
                || step.message.ends_with("updating HEAD")
                || step.message.is_empty()
        };
        let made = moves.iter().position(|step| {
            step.to == commit
                && step.from != Some(commit)
                && !is_reset(step)
                && !Self::only_moves(step)
        });
        let Some((made, earlier)) = made.and_then(|made| moves.get(made..)?.split_first()) else {
            return Self::default();
        };
        let left = earlier
            .iter()
            .filter(|step| is_amend(step) || is_reset(step));
        Self {
            links: made
                .from
                .filter(|_| is_amend(made))
                .map(|old| Link::new(old, commit, Operation::Amend))
                .into_iter()
                .collect(),
            abandoned: left
                .filter_map(|step| Some((step.from?, step.to)))
                .filter(|(from, to)| from != to)
                .collect(),
            ..Self::default()
        }
    }

    /// Returns the clues from the rebase that made `commit`, if a rebase made it.
    pub fn from_rebase(moves: &[Move], commit: CommitId) -> Option<Self> {
        let made = moves.iter().position(|step| {
            step.to == commit
                && (Self::may_fold(step) || step.is_one_of(&["(pick)", "(reword)", "(edit)"]))
        })?;
        let steps = moves.get(made..)?;
        let start = steps.iter().position(|step| step.is_one_of(&["(start)"]))?;
        let left = steps
            .get(..=start)?
            .iter()
            .filter(|step| Self::may_fold(step) || step.is_one_of(&["(start)"]));
        Some(Self {
            abandoned: left
                .filter_map(|step| Some((step.from?, step.to)))
                .collect(),
            ..Self::default()
        })
    }
}

impl Job {
    pub fn new(config: &Config, event: Event) -> Self {
        Self {
            version: VERSION,
            config: config.clone(),
            event,
        }
    }

    /// Reads a job. Returns `None` if the file has gone.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        match files::read_json::<Self>(path)? {
            Some(job) if job.version > VERSION => Err(Error::new(format!(
                "{} is from a later Ultragit",
                path.display()
            ))
            .hint("upgrade Ultragit")),
            job => Ok(job),
        }
    }
}
