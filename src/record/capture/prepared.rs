//! What git knows while it prepares a commit, and has forgotten by post-commit.
//!
//! Files such as `CHERRY_PICK_HEAD` and `SQUASH_MSG` say where a commit's change comes from, but
//! git deletes them when it commits. They are read beforehand, and become the job's [`Clues`].

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::rebase::State;
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::note::Operation;
use crate::store::queue::{Clues, Step};
use crate::store::rewrite_log::Link;
use crate::sys::env::Env;
use crate::sys::files::{self, MIB};

const FILE: &str = "prepared.json";
const SQUASH_FILE: &str = "pending-squash.json";

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Prepared {
    /// The commit that a cherry-pick is copying.
    picked: Option<CommitId>,
    /// Whether a merge, pick or revert has left its message for this commit.
    has_merge_message: bool,
    /// The commits that `merge --squash` named.
    squashed: Vec<CommitId>,
    /// The commits that the user says are squashed into this one.
    pub declared: Vec<CommitId>,
}

/// `pending-squash.json`, which other programs may write too.
#[derive(Serialize, Deserialize)]
struct PendingSquash {
    source_commits: Vec<CommitId>,
}

impl PendingSquash {
    fn read(path: &Path) -> Result<Option<Self>> {
        let parse = |text: String| {
            files::parse_json(text.as_bytes())
                .map_err(|cause| Error::new(format!("{} is corrupt ({cause})", path.display())))
        };
        files::read_text(path, 64 * MIB)?.map(parse).transpose()
    }
}

impl Prepared {
    pub fn observe(repo: &Repo) -> Result<Self> {
        let has_merge_message = repo.git_dir().join("MERGE_MSG").exists();
        let may_be_pick = has_merge_message || repo.git_dir().join("CHERRY_PICK_HEAD").exists();
        let picked = if may_be_pick {
            repo.read_ref("CHERRY_PICK_HEAD")?
        } else {
            None
        };
        let message =
            files::read(&repo.git_dir().join("SQUASH_MSG"), 64 * MIB)?.unwrap_or_default();
        let named = |line: &str| CommitId::parse(line.strip_prefix("commit ")?.split(' ').next()?);
        let squashed = String::from_utf8_lossy(&message)
            .lines()
            .filter_map(named)
            .collect();
        Ok(Self {
            picked,
            has_merge_message,
            squashed,
            declared: Vec::new(),
        })
    }

    /// Saves the state for post-commit, in place of what an abandoned commit may have left.
    pub fn save(mut self, repo: &Repo) -> Result<()> {
        let (path, squash_path) = (repo.worktree_state(FILE), repo.worktree_state(SQUASH_FILE));
        if files::remove(&path)? {
            files::remove(&squash_path)?;
        }
        let source_commits = std::mem::take(&mut self.squashed);
        if self.picked.is_some() || self.has_merge_message || !source_commits.is_empty() {
            files::write_json(&path, &self)?;
        }
        if source_commits.is_empty() {
            Ok(())
        } else {
            files::write_json(&squash_path, &PendingSquash { source_commits })
        }
    }

    /// Returns and removes what prepare-commit-msg saved. If it saved nothing, this reads what can
    /// still be seen.
    pub fn take(repo: &Repo, warnings: &mut Vec<Error>) -> Result<Self> {
        let (path, squash_path) = (repo.worktree_state(FILE), repo.worktree_state(SQUASH_FILE));
        let mut prepared = files::read_json(&path)
            .ok()
            .flatten()
            .map_or_else(|| Self::observe(repo), Ok)?;
        match PendingSquash::read(&squash_path) {
            Ok(squash) => prepared
                .squashed
                .extend(squash.into_iter().flat_map(|squash| squash.source_commits)),
            Err(error) => warnings.push(error.hint(
                "name the sources with: git ultragit annotate --commit HEAD --squash-sources A,B",
            )),
        }
        files::remove(&squash_path)?;
        files::remove(&path)?;
        Ok(prepared)
    }

    /// Tells whether the commit repeats an older one, and so takes no new reason.
    pub fn is_replay(&self, repo: &Repo, env: &Env) -> bool {
        let resolves = |rebase: State| self.has_merge_message && rebase.stopped_at().is_some();
        self.picked.is_some()
            || State::find(repo).is_some_and(|rebase| continues_rebase(env) || resolves(rebase))
    }

    /// Gathers everything that says where the commit's change came from.
    pub fn clues(&self, repo: &Repo, commit: CommitId) -> Result<Clues> {
        let moves = repo.head_moves_around(commit, Clues::MAX_MOVES);
        let mut clues = Clues::from_reflog(&moves, commit);
        if moves.is_empty() {
            clues
                .abandoned
                .extend(repo.read_ref("ORIG_HEAD")?.map(|from| (from, commit)));
        }
        clues.links.extend(
            self.picked
                .map(|source| Link::new(source, commit, Operation::CherryPick)),
        );
        clues.links.extend(
            self.declared
                .iter()
                .map(|source| Link::new(*source, commit, Operation::Squash)),
        );
        clues.squashed.clone_from(&self.squashed);
        clues.after_merge = self.has_merge_message && self.picked.is_none();
        if let Some(rebase) = State::find(repo) {
            self.add_rebase_clues(repo, &rebase, commit, &mut clues)?;
        }
        if clues.after_merge && clues.squashed.is_empty() {
            clues.branches = repo.branch_tips()?;
        }
        Ok(clues)
    }

    /// Links a commit made while a rebase is stopped to its source. The pairs that git reports at
    /// the end name the wrong commit after a stop.
    fn add_rebase_clues(
        &self,
        repo: &Repo,
        rebase: &State,
        commit: CommitId,
        clues: &mut Clues,
    ) -> Result<()> {
        let Some(source) = rebase.stopped_at() else {
            return rebase.record(Step::Stopped { at: None });
        };
        let is_new = |copy: CommitId| {
            repo.commit(commit)
                .is_ok_and(|commit| commit.parents.contains(&copy))
        };
        let is_first = !rebase
            .steps()
            .iter()
            .any(|step| matches!(step, Step::Stopped { at } if *at == Some(source)));
        // The first commit at a stop resolves the rebase's conflict, and does not end a
        // `cherry-pick -n`.
        clues.after_merge &= !is_first;
        let copy = match (rebase.to_amend(), rebase.folding(repo)) {
            // Folding it in is an amend, which post-rewrite reports. Until then, the lines of the
            // amended commit must not pass for those of an older one that was abandoned.
            (Some(into), Some(_)) if !is_new(into) => {
                clues.abandoned.insert(0, (into, commit));
                return Ok(());
            }
            (Some(copy), None) => Some(copy),
            _ => (is_first && self.picked.is_none()).then_some(commit),
        };

        clues.links.splice(
            ..0,
            copy.map(|copy| Link::new(source, copy, Operation::Rebase)),
        );
        clues.abandoned.extend(
            repo.commit(source)?
                .parents
                .first()
                .map(|parent| (source, *parent)),
        );
        rebase.record(Step::Stopped { at: Some(source) })
    }
}

/// Tells whether `git rebase --continue` itself is making the commit.
fn continues_rebase(env: &Env) -> bool {
    env.get("GIT_REFLOG_ACTION")
        .is_some_and(|action| action.ends_with("(continue)"))
}
