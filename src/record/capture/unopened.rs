//! Runs `git ultragit commit` in a repository that libgit2 cannot open.
//!
//! Git still makes the commit. The reason goes into the queue as an ordinary job, which waits there
//! until a version of Ultragit can open the repository.

use std::path::PathBuf;

use super::commit::Call;
use super::reason_from;
use crate::error::Result;
use crate::git::{UnopenedRepo, UserCommit};
use crate::note::ReasonInput;
use crate::store::config::{Config, Key};
use crate::store::queue::{Clues, Event, Job};
use crate::sys::env::Env;
use crate::sys::{files, process};

/// What became of the reason.
pub enum Kept {
    /// No reason was given.
    Nothing,
    /// The reason is in this job file.
    In(PathBuf),
    /// No commit was made for the reason.
    Dropped,
}

/// Runs `git commit`. Returns git's exit code, and where the reason is or why it could not be
/// saved.
pub fn commit(
    repo: &UnopenedRepo,
    call: &Call<'_>,
    given: ReasonInput,
    env: &Env,
) -> Result<(u8, Result<Kept>)> {
    let reason = given.merge_keeping_both(reason_from(env)).checked()?;
    let before = repo.head();
    let status = UserCommit::new(call.arguments).supervise()?;
    // An amend that changes nothing can give the same commit again.
    let is_amended = call.amends && status.success() && !call.is_dry_run;
    // A signal can come after the commit is made, while post-commit runs.
    let may_have_committed = status.code().is_none_or(|code| code == 0);
    let commit = repo
        .first_commit_since(before)
        .filter(|_| may_have_committed)
        .or(before.filter(|_| is_amended));
    let kept = match commit {
        _ if reason.is_empty() => Ok(Kept::Nothing),
        None => Ok(Kept::Dropped),
        Some(commit) => {
            let event = Event::Commit {
                commit,
                reason: Some(reason),
                clues: Clues::default(),
            };
            let path = repo.shared_state(&format!("queue/{}.json", env.unique_name()));
            files::write_json(&path, &Job::new(&settings(repo), event)).map(|()| Kept::In(path))
        }
    };
    Ok((process::exit_code(status), kept))
}

/// Returns the settings for the job. They allow no model, because the settings that keep files from
/// a model cannot be read here.
fn settings(repo: &UnopenedRepo) -> Config {
    let mut config = Config::default();
    config.keep_local();
    if let Some(name) = repo.config_value(&Key::NotesRef.git_name()) {
        // The default stands in for a broken value, as it does in a hook.
        let _ = config.set(Key::NotesRef, &name);
    }
    config
}
